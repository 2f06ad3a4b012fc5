"""A file as text, in the encodings that people save it in."""

import charset_normalizer

from benchlens.core.errors import InputError
from benchlens.core.notes import Note
from benchlens.io.sources import Source

# Latin-1 stands in for Windows-1252 where a file has one of the five bytes that the latter leaves undefined.
_WESTERN = ["cp1252", "latin_1"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
_PREFERRED = ["utf_8", *_WESTERN]
_NAME_IT = "name its encoding with --encoding, such as cp1250, gbk or shift_jis (encoding= in Python)"


def _preference(match: charset_normalizer.CharsetMatch) -> int:
    return _PREFERRED.index(match.encoding) if match.encoding in _PREFERRED else len(_PREFERRED)


def read_text(source: Source, notes: list[Note], encoding: str | None = None) -> str:
    """A file's text, with plain line ends. Windows-1252 is a guess, which is added to ``notes``."""
    text = _decoded(source, encoding) if encoding else _guessed(source, notes)
    text = text.removeprefix("\N{BYTE ORDER MARK}")
    if "\r" in text:  # far quicker than a replacement that finds nothing
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.rstrip("\x1a")  # the end-of-file mark of DOS


def _decoded(source: Source, encoding: str) -> str:
    try:
        return source.read().decode(encoding)
    except UnicodeError as error:
        raise InputError(f"{source}: is not {encoding} text ({error}); give another --encoding") from None


def _guessed(source: Source, notes: list[Note]) -> str:
    # The library's defaults suit prose, and take a table of signs and numbers for garbled text. With these,
    # an encoding is ruled out only if it fails, or fills the file's start with control characters.
    matches = charset_normalizer.from_bytes(
        source.read(),
        cp_isolation=_PREFERRED + _WIDE,
        steps=1,
        chunk_size=64,
        threshold=3,
        preemptive_behaviour=False,
    )
    if not matches:
        raise InputError(f"{source}: not text, or damaged; if it is text, {_NAME_IT}")
    match = min(matches, key=_preference)
    if match.encoding in _WESTERN:
        message = f"{source}: not UTF-8, so it is read as Windows-1252; if names look garbled, {_NAME_IT}"
        notes.append(Note("guessed-encoding", message))
    return str(match)
