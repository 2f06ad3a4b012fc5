"""Roles that are taken from a file's path, by a pattern such as ``{algorithm}_{function}.csv``."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from benchlens.core.errors import InputError

_PIECES = re.compile(r"(\{\w*\}|\*\*/|\*\*|\*)")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*"}


class NamePattern:
    """``{role}`` and ``*`` stand for a part of one name, and ``**`` for any number of folders."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._pieces = _PIECES.split(text.replace("\\", "/").removeprefix("./"))
        self.roles = [piece[1:-1] for piece in self._pieces[1::2] if piece not in _WILDCARDS]
        if not self.roles or len(set(self.roles)) < len(self.roles) or not all(map(str.isalpha, self.roles)):
            raise InputError(
                f"the pattern {text!r} must name one role or more, each once, as in "
                "{algorithm}_{function}_{dimension}.txt or {algorithm}/**"
            )
        self._longest_first = self._compiled("+")
        self._shortest_first = self._compiled("+?")

    def _compiled(self, repeat: str) -> re.Pattern[str]:
        parts = []
        for position, piece in enumerate(self._pieces):
            if position % 2 == 0:
                parts.append(re.escape(piece))
            elif piece in _WILDCARDS:
                parts.append(_WILDCARDS[piece])
            elif piece == "{dimension}":
                parts.append("(?<![0-9])(?P<dimension>[0-9]{1,9})(?![0-9])")
            else:
                parts.append(f"(?P<{piece[1:-1]}>[^/]{repeat})")
        return re.compile("".join(parts))

    @property
    def ending(self) -> str:
        """The suffix that the pattern asks of a file, in lower case; blank if it asks for none."""
        return PurePosixPath("name" + self._pieces[-1]).suffix.lower()

    def match(self, above: Sequence[str], inside: Sequence[str]) -> dict[str, str] | None:
        """The roles in a path, or None if it does not fit.

        The path's parts are those ``above`` the source's content, and those ``inside`` it. Where a name can
        be split in several ways, the earlier role takes more: ``L_SHADE_1`` is L_SHADE on function 1.
        """
        found = self._search(self._longest_first, above, inside)
        return found.groupdict() if found else None

    def other_match(self, above: Sequence[str], inside: Sequence[str]) -> dict[str, str] | None:
        """A second way to split the same path, if there is one."""
        found = self._search(self._shortest_first, above, inside)
        if found is None or found.groupdict() == self.match(above, inside):
            return None
        return found.groupdict()

    def _search(
        self, expression: re.Pattern[str], above: Sequence[str], inside: Sequence[str]
    ) -> re.Match[str] | None:
        # With ** the pattern starts at the top of the source, and climbs above it only if it must.
        # Without, it has a fixed number of parts, and describes the end of the path.
        parts = [*above, *inside]
        first_start = len(above) if "**" in self.text else len(parts) - 1
        for start in range(first_start, -1, -1):
            if found := expression.fullmatch("/".join(parts[start:])):
                return found
        return None
