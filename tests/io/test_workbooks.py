"""The cells of .xlsx, .xls and .ods workbooks. ``workbooks/offset.xls`` was written with xlwt."""

import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from benchlens import InputError, read
from benchlens.io import workbooks
from benchlens.io.sources import Source
from benchlens.io.workbooks import read_workbook

FILES = Path(__file__).with_name("workbooks")
HEADER = ["algorithm", "function", "run", "value"]
ODS_NAMESPACES = {
    **{name: f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0" for name in ("office", "table", "text")},
    "calcext": "urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0",
}


def rows_of(path):
    [sheet] = read_workbook(Source.given(path))
    return sheet.rows


def write_xlsx(path, rows, formats=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell, number_format in (formats or {}).items():
        book.active[cell].number_format = number_format
    book.save(path)
    return path


def edit(path, *replacements):
    """Change the XML of a workbook, to store what openpyxl cannot write."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    for old, new in replacements:
        assert any(old in text for text in members.values())
        members = {name: text.replace(old, new) for name, text in members.items()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return path


def ods_cell(value):
    if isinstance(value, str) and value.startswith("<"):
        return value
    if isinstance(value, str):
        return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
    return f'<table:table-cell office:value-type="float" office:value="{value}"/>'


def ods_row(cells, repeated=1):
    inside = "".join(map(ods_cell, cells))
    return f'<table:table-row table:number-rows-repeated="{repeated}">{inside}</table:table-row>'


def ods_blanks(count):
    return f'<table:table-cell table:number-columns-repeated="{count}"/>'


def write_ods(path, **sheets):
    namespaces = " ".join(f'xmlns:{name}="{address}"' for name, address in ODS_NAMESPACES.items())
    tables = "".join(
        f'<table:table table:name="{title}">{"".join(rows)}</table:table>' for title, rows in sheets.items()
    )
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml", f"<office:document-content {namespaces}>{body}</office:document-content>"
        )
    return path


@pytest.mark.parametrize("name", ["stale-dimension", "a1-dimension", "formatted-corner"])
def test_the_declared_range_is_not_trusted(name):
    path = FILES / f"{name}.xlsx"
    assert rows_of(path) == [(1, HEADER), (2, ["A", "f1", 1, 0.5]), (3, ["B", "f1", 1, 0.2])]
    assert read(path).algorithms == ["A", "B"]


def test_a_value_in_the_far_corner_takes_one_row_of_memory(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(HEADER)
    book.active["XFD1048576"] = "stray"
    book.save(tmp_path / "far.xlsx")
    tracemalloc.start()
    rows = rows_of(tmp_path / "far.xlsx")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert rows == [(1, HEADER), (2**20, [None] * (2**14 - 1) + ["stray"])]
    assert peak < 20 * 2**20


def test_percent_cells_are_text():
    assert [cells for _, cells in rows_of(FILES / "percent.xlsx")] == [
        ["function", "CMA-ES", "DE"],
        ["f1", "80%", "40%"],
        ["f2", "100%", "20%"],
        ["f3", "60%", "0%"],
    ]


@pytest.mark.parametrize(
    ("value", "number_format", "cell"),
    [
        (0.07, "0%", "7%"),
        (0.123456789, "0.0%", "12.3456789%"),
        (-1e-9, "0.00%;[Red]-0.00%", "-0.0000001%"),
        (12, "0%", "1200%"),
        (80, '0"%"', 80),
        (80, "0\\%", 80),
        (0.5, "0.00_%", 0.5),
        ("n/a", "0%", "n/a"),
        (True, "0%", True),
    ],
)
def test_only_a_format_that_scales_a_number_makes_a_percentage(tmp_path, value, number_format, cell):
    assert rows_of(write_xlsx(tmp_path / "a.xlsx", [[value]], {"A1": number_format})) == [(1, [cell])]


def test_errors_and_uncalculated_formulas_are_visible(tmp_path):
    [(_, cells)] = rows_of(write_xlsx(tmp_path / "a.xlsx", [["#DIV/0!", "=1+1"]]))
    assert cells == ["#DIV/0!", "#B1 is not calculated: open and save the workbook"]


def test_an_uncalculated_value_is_refused_until_it_is_stored(tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", [HEADER, ["A", "f1", 1, 3], ["A", "f1", 2, "=1+1"]])
    with pytest.raises(InputError, match=r"row 3.*D3 is not calculated: open and save"):
        read(path)
    edit(path, ("<f>1+1</f><v />", "<f>1+1</f><v>2</v>"))
    assert read(path).table.best.tolist() == [3, 2]


def test_stored_results_are_read_like_other_cells(tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", [["=1/2", "=T(1)", "=1/0", "=1-1"]], {"A1": "0%"})
    edit(
        path,
        ("<f>1/2</f><v />", "<f>1/2</f><v>0.5</v>"),
        ('r="B1"', 'r="B1" t="str"'),
        ('r="C1"><f>1/0</f><v />', 'r="C1" t="e"><f>1/0</f><v>#DIV/0!</v>'),
        ("<f>1-1</f><v />", "<f>1-1</f><v>0</v>"),
    )
    assert rows_of(path) == [(1, ["50%", None, "#DIV/0!", 0])]


def test_zeros_that_await_calculation_are_no_results(tmp_path):
    path = edit(write_xlsx(tmp_path / "a.xlsx", [["=1-1"]]), ("<v />", "<v>0</v>"))
    assert rows_of(path) == [(1, ["#A1 is not calculated: open and save the workbook"])]
    assert rows_of(edit(path, ('fullCalcOnLoad="1"', ""))) == [(1, [0])]


def test_a_hidden_sheet_is_returned(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([1])
    hidden = book.create_sheet("hidden")
    hidden.append([2])
    hidden.sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    assert read_workbook(Source.given(tmp_path / "a.xlsx")) == [("Sheet", [(1, [1])]), ("hidden", [(1, [2])])]


def test_xls_cells_keep_their_places():
    assert rows_of(FILES / "offset.xls")[:3] == [
        (3, [None, "function", "A", "B"]),
        (4, [None, "f1", 0.8, 0.4]),
        (5, [None, "f2", 1, 0.2]),
    ]


def test_ods_is_a_workbook_named_or_in_a_folder(tmp_path):
    filler = ods_row([ods_blanks(16384)], repeated=1_000_000)
    rows = [ods_row(HEADER), ods_row(["A", "f1", 1, 0.5]), ods_row(["B", "f1", 1, 0.2]), filler]
    path = write_ods(tmp_path / "results.ods", results=rows)
    assert read(path).table.best.tolist() == [0.5, 0.2]
    assert read(tmp_path).table.best.tolist() == [0.5, 0.2]


def test_ods_percentages_errors_and_formulas_are_text(tmp_path):
    percent = (
        '<table:table-cell office:value-type="percentage" office:value="0.07" '
        'table:number-columns-repeated="2"><text:p>7%</text:p></table:table-cell>'
    )
    error = (
        '<table:table-cell table:formula="of:=1/0" office:value-type="string" office:string-value="" '
        'calcext:value-type="error"><text:p>#DIV/0!</text:p></table:table-cell>'
    )
    formula = '<table:table-cell table:formula="of:=1+1"/>'
    path = write_ods(
        tmp_path / "a.ods",
        first=[
            ods_row([ods_blanks(1)], 2),
            ods_row([ods_blanks(2), percent, 3], 2),
            ods_row([error, formula]),
        ],
        empty=[],
        last=[ods_row([0.07])],
    )
    twice = [None, None, "7%", "7%", 3]
    failed = ["#DIV/0!", "#B5 is not calculated: open and save the workbook"]
    assert read_workbook(Source.given(path)) == [
        ("first", [(3, twice), (4, twice), (5, failed)]),
        ("empty", []),
        ("last", [(1, [0.07])]),
    ]


def test_a_value_in_the_far_corner_of_an_ods_sheet_is_refused(tmp_path):
    rows = [ods_row(HEADER), ods_row([ods_blanks(1)], 2**20 - 2), ods_row([ods_blanks(2**14 - 1), 1])]
    with pytest.raises(InputError, match=r"limit of 100,000,000 cells; delete any stray values"):
        rows_of(write_ods(tmp_path / "far.ods", results=rows))


@pytest.mark.parametrize(("limit", "value"), [("MAX_CELLS", 11), ("MAX_UNPACKED_BYTES", 1000)])
def test_a_workbook_beyond_a_limit_is_refused(monkeypatch, limit, value):
    monkeypatch.setattr(workbooks, limit, value)
    with pytest.raises(InputError, match=r"more than the limit.*as CSV"):
        rows_of(FILES / "stale-dimension.xlsx")


@pytest.mark.parametrize("name", ["percent.xlsx", "offset.xls"])
def test_a_damaged_workbook_gives_cells_or_a_clear_error(tmp_path, name):
    whole = (FILES / name).read_bytes()
    rng = np.random.default_rng(0)
    refused = 0
    for at in rng.integers(8, len(whole), 100):
        (tmp_path / name).write_bytes(whole[:at] + rng.bytes(4) + whole[at + rng.choice([4, 9999]) :])
        try:
            read_workbook(Source.given(tmp_path / name))
        except InputError as error:
            refused += 1
            assert name in str(error)
    assert refused
