"""The cells of a column, as an Arrow array: text, text with a dictionary, or numbers from typed input."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from benchlens.core.labels import as_label
from benchlens.io.numerals import MISSING, DecimalMark

Cells: TypeAlias = pa.ChunkedArray

INVISIBLE = "\N{ZERO WIDTH SPACE}\N{BYTE ORDER MARK}"
_BLANKS = pa.array(sorted(MISSING | {word.upper() for word in MISSING} | {"None"}))


def as_text(value: Any) -> str:
    """One cell as text; blank if it is missing."""
    if isinstance(value, str):
        return value.strip().strip(INVISIBLE)
    is_missing = pd.isna(value)  # an array, if the cell holds a list
    if np.isscalar(is_missing) and is_missing:
        return ""
    if isinstance(value, float) and abs(value) < 1e15:
        return as_label(value)
    return str(value)


def of_text(cells: list[str] | tuple[str, ...]) -> Cells:
    return pa.chunked_array([pa.array(cells, pa.string())])


def is_typed(cells: Cells) -> bool:
    """Whether the cells were stored as numbers."""
    return pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type)


def compacted(cells: Cells) -> Cells:
    """Cells with a dictionary as one chunk, with the narrowest indices. Others stay as they are."""
    if not pa.types.is_dictionary(cells.type):
        return cells
    whole = cells.combine_chunks()
    indices = whole.indices.to_numpy().astype(np.min_scalar_type(-len(whole.dictionary) - 1))
    return pa.chunked_array([pa.DictionaryArray.from_arrays(indices, whole.dictionary, safe=False)])


def trimmed(cells: Cells) -> Cells:
    """The cells without spaces or invisible characters around them."""
    if is_typed(cells):
        return cells
    chunks = []
    for chunk in cells.chunks:
        has_dictionary = pa.types.is_dictionary(chunk.type)
        texts = pc.utf8_trim(
            pc.utf8_trim_whitespace(chunk.dictionary if has_dictionary else chunk), INVISIBLE
        )
        if has_dictionary:
            chunks.append(pa.DictionaryArray.from_arrays(chunk.indices, texts, safe=False))
        else:
            chunks.append(chunk if texts.nbytes == chunk.nbytes else texts)
    return pa.chunked_array(chunks, cells.type)


def encoded(cells: Cells) -> pa.DictionaryArray:
    """The cells as a dictionary of text. An entry can occur twice, or be unused."""
    if is_typed(cells):
        numbers = cells.combine_chunks().dictionary_encode(null_encoding="encode")
        texts = pa.array([as_text(number) for number in numbers.dictionary.to_pylist()], pa.string())
        return pa.DictionaryArray.from_arrays(numbers.indices, texts)
    coded = cells.dictionary_encode()
    return coded.chunk(0) if coded.num_chunks == 1 else coded.combine_chunks()


def plain(cells: Cells) -> Cells:
    """The cells as text, without a dictionary."""
    if is_typed(cells):
        return pa.chunked_array([encoded(cells).dictionary_decode()])
    return cells.cast(pa.string())


def categorical(cells: Cells) -> pd.Categorical:
    """The cells as text, in a byte or two each."""
    dictionary = encoded(cells)
    entries = pd.Categorical(pd.array(dictionary.dictionary, dtype="str"))
    codes = _looked_up(entries.codes, dictionary)
    return pd.Categorical.from_codes(codes, dtype=entries.dtype, validate=False)


def _looked_up(entries: np.ndarray, cells: pa.DictionaryArray) -> np.ndarray:
    """Each cell's entry. NumPy would first widen the indices to eight bytes."""
    return pa.array(entries).take(cells.indices).to_numpy()


def equal_to(cells: Cells, text: str) -> np.ndarray:
    """Mark the cells that hold a text."""
    if is_typed(cells) and not text:
        return cells.is_null(nan_is_null=True).to_numpy()
    has_dictionary = pa.types.is_dictionary(cells.type)
    is_absent = has_dictionary and all(chunk.dictionary.index(text).as_py() < 0 for chunk in cells.chunks)
    if is_typed(cells) or is_absent:
        return np.zeros(len(cells), dtype=bool)
    return pc.is_in(cells, pa.array([text])).to_numpy()


def containing(cells: Cells, signs: str) -> Iterator[tuple[int, str]]:
    """The position and text of each cell that has one of some signs. Only what is asked for is searched."""
    if is_typed(cells):
        return
    start = 0
    for chunk in cells.chunks:
        has_dictionary = pa.types.is_dictionary(chunk.type)
        texts = chunk.dictionary if has_dictionary else chunk
        found = [pc.match_substring(texts, sign).to_numpy(zero_copy_only=False) for sign in signs]
        marked = np.any(found, axis=0)
        if marked.any():
            for position in np.flatnonzero(marked[chunk.indices.to_numpy()] if has_dictionary else marked):
                yield start + int(position), chunk[position].as_py()
        start += len(chunk)


def plain_numbers(cells: Cells, decimal: DecimalMark) -> np.ndarray | None:
    """The cells as floats, if each is blank or a number without ornament; else None."""
    numbers = np.empty(len(cells))
    start = 0
    for chunk in cells.chunks:
        has_dictionary = pa.types.is_dictionary(chunk.type)
        try:
            floats = _floats(chunk.dictionary if has_dictionary else chunk, decimal)
        except pa.ArrowInvalid:
            return None
        numbers[start : start + len(chunk)] = _looked_up(floats, chunk) if has_dictionary else floats
        start += len(chunk)
    return numbers


def _floats(cells: pa.Array, decimal: DecimalMark) -> np.ndarray:
    if pa.types.is_string(cells.type):
        cells = pc.if_else(pc.is_in(cells, _BLANKS), None, cells)
        if decimal == ",":  # a point there separates thousands, and must not pass as a decimal mark
            cells = pc.replace_substring(pc.replace_substring(cells, ".", "'"), ",", ".")
    return cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
