"""Whether higher or lower is better. Lower is the default, and a table that suggests otherwise is told so."""

from benchlens.core.notes import ASSUMED_DIRECTION
from benchlens.io import words
from benchlens.io.formats.table.context import Table
from benchlens.io.formats.table.roles import measures_of_classifiers


def minimised_despite(doubt: str) -> str:
    """The message that says which way was taken, and asks."""
    return (
        f"lower is taken as better, but {doubt}; give --maximize if higher is better, or --minimize to "
        "confirm (maximize= in Python)"
    )


def say_minimised(table: Table, doubt: str) -> None:
    table.remark(ASSUMED_DIRECTION, minimised_despite(doubt))


def note_assumed_direction(table: Table, result_columns: list[str]) -> None:
    """Add a note if nobody gave the direction, and something in the table suggests the other one."""
    if table.options.maximize is not None or "maximize" in table.roles or table.is_study:
        return
    if doubt := _doubt(table, result_columns):
        say_minimised(table, doubt)


def _doubt(table: Table, result_columns: list[str]) -> str | None:
    """The clue that lies closest to the values decides: their name, then an indicator's, then the file's."""
    sheet = table.sheet
    # In a wide table the names are those of algorithms or functions, unless all share the word.
    if all(map(words.suggests_higher, result_columns)):
        return f"the name {result_columns[0]} suggests that higher is"
    if all(map(words.suggests_lower, result_columns)):
        return None
    measures = _names_of_measures(table)
    beside_recall = bool(measures_of_classifiers(table))
    for name in measures:
        if words.is_higher_measure(name) or (words.squashed(name) == "precision" and beside_recall):
            return f"the name {name} suggests that higher is"
    if any(map(words.suggests_lower, measures)):
        return None
    for name in [sheet.caption, sheet.title, table.stem]:
        if words.suggests_higher(name):
            return f"the name {name[:80]} suggests that higher is"
    if sheet.has_percent(result_columns):
        return "percentages are often rates of success"
    return None


def _names_of_measures(table: Table) -> list[str]:
    """The name of a long table's values, and the labels in a column that says what they measure."""
    names = [table.roles[role] for role in ("value", "mean") if role in table.roles]
    for column in table.sheet.columns:
        if words.is_indicator(column):
            names += table.sheet.coded(column).unique().tolist()
    return names
