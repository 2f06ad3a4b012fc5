"""The JSON lines of py-irt."""

import json

import pytest

from benchlens import DataWarning, InputError, read

LINES = (
    '{"subject_id": "A", "responses": {"p1": 1, "p2": 1}}\n'
    '{"subject_id": "B", "responses": {"p1": 1, "p2": 0}}\n'
)


def write(path, text, encoding="utf-8"):
    path.write_text(text, encoding=encoding)
    return path


@pytest.mark.parametrize("name", ["responses.jsonlines", "responses.jsonl", "responses.json", "responses"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_subject_is_an_algorithm_and_an_item_a_function(tmp_path, name, encoding):
    counts = read(write(tmp_path / name, LINES, encoding))
    assert counts.matrix().to_dict("index") == {"A": {"p1": 1, "p2": 1}, "B": {"p1": 1, "p2": 0}}
    assert set(counts.table.runs) == {1}


def test_other_json_lines_in_a_folder_are_named_and_not_read(tmp_path):
    write(tmp_path / "responses.jsonlines", LINES)
    write(tmp_path / "events.jsonl", '{"event": "start"}\n')
    with pytest.warns(DataWarning, match=r"events\.jsonl"):
        assert read(tmp_path).algorithms == ["A", "B"]


def test_a_long_line_can_name_its_subject_last(tmp_path):
    record = {"responses": {f"item {number}": number % 4 == 0 for number in range(1000)}, "subject_id": 7}
    counts = read(write(tmp_path / "a.jsonl", json.dumps(record)))
    assert (counts.algorithms, len(counts.functions), counts.table.successes.sum()) == (["7"], 1000, 250)


def test_a_repeated_subject_has_more_runs_and_a_null_is_no_failure(tmp_path):
    more = '\n{"subject_id": "A", "responses": {"p1": 0.0, "p2": null}}'
    with pytest.warns(DataWarning):
        counts = read(write(tmp_path / "a.jsonl", LINES + more))
    assert counts.matrix("runs").loc["A"].tolist() == [2, 1]
    assert counts.matrix().loc["A"].tolist() == [1, 1]
    assert [note.code for note in counts.notes] == ["blank-values"]


def test_the_encoding_can_be_named(tmp_path):
    path = write(tmp_path / "a.jsonl", LINES.replace('"A"', '"Žluťoučký"'), "cp1250")
    assert read(path, encoding="cp1250").algorithms == ["B", "Žluťoučký"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"subject_id": "C", "respon', "is not JSON"),
        ('{"subject_id": "C"}', "lacks a subject or its responses"),
        ("[1, 0]", "lacks a subject or its responses"),
        ('{"subject_id": "C", "responses": {"p1": 0.7}}', "the response to p1 is 0.7"),
        ('{"subject_id": "C", "responses": {"p1": [1]}}', r"the response to p1 is \[1\]"),
        ('{"subject_id": "C", "responses": {"p1": 1, "p1": 0}}', "'p1' appears twice"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    with pytest.raises(InputError, match=rf"a\.jsonl, line 4: {cause}"):
        read(write(tmp_path / "a.jsonl", f"{LINES}\n{line}\n"))
