"""What was read."""

from benchlens.analysis import Analysis
from benchlens.core.notes import ASSUMED_DIRECTION, UNEQUAL_BUDGETS, Note
from benchlens.report.section import Section
from benchlens.report.wording import counted, words

_HEADINGS = {
    "fewest_runs": "fewest runs in a cell",
    "missing_functions": "missing functions",
    "longest_run": "longest run",
    "dimensions": "dimensions in the data",
}


def write(analysis: Analysis) -> Section:
    section = Section("What was read")
    for note in analysis.notes:
        if note.code == ASSUMED_DIRECTION:  # first, since every other finding turns on it
            section.finding(f"Check the direction. {note.message}.")
    inventory = analysis.inventory
    extent = (
        f"{counted(inventory.runs, 'run')} of {counted(len(inventory.by_algorithm), 'algorithm')} "
        f"on {counted(inventory.functions, 'function')}"
    )
    if analysis.study.dimension:
        extent += f" in dimension {analysis.study.dimension}"
    section.finding(f"The analysis covers {extent}.")

    table = inventory.by_algorithm.copy()
    for name in table.columns.intersection(["missing_functions", "dimensions"]):
        table[name] = [words(items, most=12) for items in table[name]]
    table = table.rename(columns=_HEADINGS).reset_index()
    section.table("inventory", table, "What each algorithm has in this dimension.")

    if inventory.empty_cells:
        section.finding(
            f"{inventory.empty_cells} of the {inventory.cells} pairs of algorithm and function have no runs. "
            "They are left out, and never counted as failures."
        )
    if inventory.elsewhere:
        section.finding(
            f"No runs in this dimension, and so no part in the analysis: {words(inventory.elsewhere)}."
        )
    for note in analysis.notes:
        if note.code == UNEQUAL_BUDGETS:
            section.finding(f"Mind the {note.message}.")
    return section


def other_notes(analysis: Analysis) -> list[Note]:
    """The notes that are not findings of this section. The page lists them below the findings."""
    return [note for note in analysis.notes if note.code not in (ASSUMED_DIRECTION, UNEQUAL_BUDGETS)]
