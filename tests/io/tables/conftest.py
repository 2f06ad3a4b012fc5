import warnings

import pytest

from benchlens import DataWarning, read


@pytest.fixture
def saved(tmp_path):
    """Write a file, whose rows may be separated by " / "."""

    def save(text, name="table.csv", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes((text.replace(" / ", "\n") + "\n").encode(encoding))
        return path

    return save


@pytest.fixture
def quietly():
    """Read without warnings. The result's notes hold them all the same."""

    def read_quietly(*sources, **keywords):
        with warnings.catch_warnings(action="ignore", category=DataWarning):
            return read(*sources, **keywords)

    return read_quietly


@pytest.fixture
def said():
    """The messages of a result's notes with some code, as one text."""
    return lambda data, code: " ".join(note.message for note in data.notes if note.code == code)


@pytest.fixture
def finals():
    """(algorithm, function) → the runs' final values, in rising order."""

    def by_cell(runs):
        table = runs.table.assign(function=runs.identity.function)
        return table.groupby(["algorithm", "function"]).best.apply(sorted).to_dict()

    return by_cell
