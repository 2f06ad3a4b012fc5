"""Tables that stand one below the other, each under a title such as D=10."""

import numpy as np
import pandas as pd

from benchlens.io import words
from benchlens.io.sheet import Sheet

SECTION = "section"  # the column for titles that are not dimensions


def titles_to_column(sheet: Sheet) -> None:
    """Put the titles in a column, ``dimension`` or ``section``, where they tell apart rows with one label.

    Any other row with only a label is a function that has no results, and stays.
    """
    is_title = _has_only_a_label(sheet)
    if not is_title.any() or is_title[-1]:
        return
    labels = sheet.text(sheet.columns[0])
    titles = labels.where(is_title).ffill().fillna(sheet.caption or "first")[~is_title]
    own_labels = labels[~is_title]
    if labels[is_title].isin(own_labels).any():
        return

    dimension_of = {title: words.dimension_of(title) for title in titles.unique()}
    are_dimensions = all(dimension_of.values())
    labels_recur = (titles.groupby(own_labels.to_numpy()).nunique() > 1).any()
    name = "dimension" if are_dimensions else SECTION
    if (are_dimensions or labels_recur) and name not in sheet.columns:
        sheet.keep(~is_title)
        sheet.put(name, pd.Series(titles.map(dimension_of) if are_dimensions else titles))


def _has_only_a_label(sheet: Sheet) -> np.ndarray:
    marked = np.full(len(sheet), len(sheet.columns) > 1)
    for column in sheet.columns[1:]:
        marked &= sheet.is_blank(column)
        if not marked.any():
            break
    return marked
