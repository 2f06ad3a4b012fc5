"""ioh's index. It looks like JSON, but ioh escapes nothing in its strings, and writes ``nan`` and ``inf``."""

import json
import re
from typing import Any

_TEXT = r"(?P<text>.{0,10000}?)"
_NEXT_FIELD = r'\s*,\s*"(?:experiment_attributes|run_attributes|attributes|scenarios)"'
# A string can hold quotes, so its end is known only by what ioh writes after it.
_STRINGS = [
    re.compile(rf'(?P<before>{before}:\s*)"{_TEXT}"(?={after})', re.DOTALL)
    for before, after in [
        ('"function_name"', r'\s*,\s*"maximization"'),
        (r'"algorithm":\s*\{\s*"name"', r'\s*,\s*"info":'),
        (r',\s*"info"', rf"\s*\}}{_NEXT_FIELD}"),
        ('"path"', r'\s*,\s*"runs"'),
    ]
]
_ATTRIBUTES = re.compile(rf'"experiment_attributes":\s*\[.{{0,100000}}?\](?={_NEXT_FIELD})', re.DOTALL)
_ATTRIBUTE = re.compile(rf'(?P<before>\{{\s*"[^"]*":\s*)"{_TEXT}"(?=\s*\}}\s*(?:,\s*\{{|\]\Z))', re.DOTALL)
_STRING_OR_WORD = re.compile(r'"(?:[^"\\]|\\.)*"|-?\bnan\b(?:\(\w*\))?|\binf\b|\bNone\b')
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f]")


def parse(text: str) -> Any:
    """The content of an index. One that is damaged raises ``json.JSONDecodeError``."""
    if "\\" not in text:  # JSON would take the name \beta for a backspace and "eta"
        try:
            return json.loads(text)
        except json.JSONDecodeError:
            pass
    for string in _STRINGS:
        text = string.sub(_escaped, text)
    text = _ATTRIBUTES.sub(lambda attributes: _ATTRIBUTE.sub(_escaped, attributes[0]), text)
    return json.loads(_STRING_OR_WORD.sub(_as_json_spells_it, text))


def _escaped(field: re.Match[str]) -> str:
    """A field with its string escaped, unless it is already: ``ioh.Experiment`` rewrites indexes as JSON."""
    try:
        is_escaped = not _CONTROL_CHARACTER.search(json.loads(f'"{field["text"]}"'))
    except json.JSONDecodeError:
        is_escaped = False
    return field[0] if is_escaped else field["before"] + json.dumps(field["text"])


def _as_json_spells_it(found: re.Match[str]) -> str:
    if found[0].startswith('"'):
        return found[0]
    return "Infinity" if found[0] == "inf" else "NaN"
