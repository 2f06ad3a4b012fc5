"""The words that say which part of an experiment something is, and nothing about the algorithm."""

import re
from functools import lru_cache

_REPEATS = "seed|rng|run|rep|repeat|repetition|replicate|replication|trial"
_PARTS = "batch|chunk|shard|part|job|task|worker|node|process|pid"
_PROBLEMS = "instance|inst|iid|function|func|fun|fid|problem|dimension|dim"
_TIMES = "date|time|timestamp|datetime|runtime|walltime|duration|elapsed|seconds"
_MACHINES = "host|hostname|machine|uuid"
# Words that can stand beside those, as in random_seed, run_id or slurm_array_task_id.
_FILLER = re.compile(
    "random|state|numpy|np|slurm|array|current|start|end|at|wall|cpu|id|idx|index|number|num|no|nr|n|of|name"
)

_TELLING_WORD = re.compile(
    rf"(random)?({_REPEATS}|{_PARTS}|{_PROBLEMS}|{_TIMES}|{_MACHINES})(s|es|id)?|randomstate|created|started"
)
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")

_NUMBERS = r"\d+(?:[ _]?(?:of|to|t|-|/|\.\.)[ _]?\d+)?(?!\.?\d)"
_DAY = r"20[1-9]\d[-_/.]?(?:0[1-9]|1[0-2])[-_/.]?(?:0[1-9]|[12]\d|3[01])"
_DATE = _DAY + r"(?:[T _-]?\d\d[-_:h]?\d\d(?:[-_:m]?\d\d(?:\.\d+)?)?)?"
_CLOCK_TIME = r"(?:[a-z]{3} [a-z]{3} +\d\d? )?\d\d:\d\d:\d\d(?:\.\d+)?(?: 20\d\d)?"
_NUMBERED_PART = rf"(?:random[ _]?)?(?:{_REPEATS}|{_PARTS}|{_PROBLEMS})(?:s|es|[ _]?id)?[\s_=:#-]*{_NUMBERS}"
_IN_TEXT = re.compile(
    rf"(?<![a-z])(?:{_NUMBERED_PART})|(?<![\d.])(?:{_DATE}|{_CLOCK_TIME})(?!\d)|at 0x[0-9a-f]+", re.IGNORECASE
)
# In a folder's name, f3, d10, 10D and i2 are a function, dimensions and an instance.
_IN_FOLDER = re.compile(rf"(?<![A-Za-z0-9])(?:[fdi]{_NUMBERS}|\d+-?[dD]|tmp-\d+)(?![A-Za-z0-9])")
_SEPARATORS = " ,;_-"


@lru_cache(maxsize=1024)
def is_bookkeeping(attribute: str) -> bool:
    """Whether an attribute's name says that it is a seed, a batch, a time or the like."""
    words = [word.lower() for word in _WORDS.findall(attribute)]
    if _TELLING_WORD.fullmatch("".join(words)):
        return True
    others = [word for word in words if not _TELLING_WORD.fullmatch(word)]
    return len(others) < len(words) and all(_FILLER.fullmatch(word) for word in others)


@lru_cache(maxsize=1024)
def without_bookkeeping(text: str) -> str:
    """A text without its seeds, batches and dates: ``sigma=2, seed=7`` becomes ``sigma=2``."""
    return _without(_IN_TEXT, text)


def folder_without_bookkeeping(name: str) -> str:
    """Likewise a folder's name: ``DE_f3_batch001of4`` becomes ``DE``."""
    return _without(_IN_FOLDER, without_bookkeeping(name))


def _without(pattern: re.Pattern[str], text: str) -> str:
    pieces = pattern.split(text)
    if len(pieces) == 1:
        return text
    first, *later = [piece.rstrip(_SEPARATORS) for piece in pieces]
    return "".join([first, *later]).lstrip(_SEPARATORS)
