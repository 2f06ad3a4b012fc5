"""A wide table holds one measure. Columns such as MAE and RMSE, or DE_error and DE_time, hold several."""

from collections import defaultdict

from benchlens.core.errors import listing
from benchlens.io import words
from benchlens.io.dividing import flags
from benchlens.io.formats.table.context import Table


def of_one_measure(table: Table, results: list[str], across: str) -> list[str]:
    """The columns of results, without those such as DE_time beside DE. Any other mixture is refused."""
    _object_to_bare_measures(table, results, across)
    by_subject: dict[str, dict[str | None, str]] = defaultdict(dict)
    for name in results:
        subject, measure = words.split_measure(name)
        by_subject[subject][measure] = name

    describing = set()
    for found in by_subject.values():
        if None in found:
            describing |= {name for measure, name in found.items() if measure}
        elif len(found) > 1:
            first = next(iter(found))
            others = [name for name in results if words.split_measure(name)[1] not in (first, None)]
            raise table.undecided(
                f"{listing(found.values())} are unlike measures, and not two {across}s; keep one, as with "
                f"{flags('--ignore', others)} (ignore= in Python)"
            )
    return [name for name in results if name not in describing]


def _object_to_bare_measures(table: Table, results: list[str], across: str) -> None:
    measures = [name for name in results if words.is_measure(name)]
    if len(measures) < max(2, len(results) / 2):
        return
    doubt = f"{listing(measures)} look like measures, and not like {across}s"
    choice = flags("--column", [f"value={measures[0]}"])
    if table.options.layout is not None:
        table.remark("guessed-column", f"{doubt}, but are read as such")
    elif across == "function":
        raise table.undecided(
            f"{doubt}; choose one, as with {choice} (columns= in Python), "
            "or read them as functions with --layout values (layout= in Python)"
        )
    else:
        raise table.undecided(
            f"{doubt}; choose one and name the algorithm, as with {choice} --set algorithm=NAME "
            "(columns= and set= in Python)"
        )
