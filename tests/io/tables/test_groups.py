"""Rows are numbered alike whether they come in long stretches or in any order."""

import numpy as np
import pandas as pd
import pytest

from benchlens.io import groups


@pytest.mark.parametrize("stretch", [1, 3, 50])
def test_groups_are_numbered_by_first_appearance(stretch):
    rng = np.random.default_rng(stretch)
    rows = pd.DataFrame(
        {
            "label": pd.Categorical(rng.choice(["b", "a", None], 200)),
            "text": rng.choice(["x", "y"], 200),
            "count": rng.integers(-1, 2, 200),
            "measured": rng.choice([0.5, np.nan], 200),
        }
    )
    rows = rows.loc[rows.index.repeat(stretch)]
    texts = [repr(row) for row in rows.to_numpy().tolist()]
    distinct = list(dict.fromkeys(texts))

    ids = groups.ids_of(rows, list(rows))
    assert ids.tolist() == [distinct.index(text) for text in texts]
    assert groups.first_rows(ids).tolist() == [texts.index(text) for text in distinct]
