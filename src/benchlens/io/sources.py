"""A file to read, with the name that messages give it."""

import os
from dataclasses import dataclass
from pathlib import Path, PurePath, PurePosixPath

from benchlens.core.errors import InputError
from benchlens.core.files import StrPath

MAX_FILE_BYTES = 2 * 2**30


@dataclass(frozen=True)
class Source:
    """A file, and what to call it in messages: inside an archive, its path through the archive."""

    path: Path
    shown: str

    @classmethod
    def given(cls, path: StrPath) -> "Source":
        """A path from the user, which messages show as it was typed."""
        return cls(Path(path).expanduser(), os.fspath(path))

    def __str__(self) -> str:
        return self.shown

    def read(self) -> bytes:
        """The whole file."""
        try:
            with self.path.open("rb", buffering=0) as file:
                if os.fstat(file.fileno()).st_size <= MAX_FILE_BYTES:
                    return file.readall()
        except (OSError, ValueError) as error:
            raise InputError(f"{self}: cannot be read ({getattr(error, 'strerror', error)})") from error
        raise InputError(
            f"{self}: larger than the limit of {MAX_FILE_BYTES / 2**30:g} GB for one file; "
            "split it into several, which can be read together"
        )

    def head(self, size: int = 512) -> bytes:
        """The first bytes of the file."""
        with self.path.open("rb", buffering=0) as file:
            return file.read(size)

    def beside(self, relative: str, line: int | None = None) -> "Source":
        """The data file that this index names on a line. It must lie in or below the index's folder."""
        relative = relative.strip()
        name = PurePosixPath(relative.replace("\\", "/"))
        has_drive = ":" in name.as_posix()[:2]
        if name.is_absolute() or has_drive or ".." in name.parts:
            # A path on the machine that wrote the log: only the file and its own folder still hold.
            name = PurePosixPath(*[part for part in name.parts[-2:] if part not in ("..", "/")])
        path = self.path.parent / name
        if not os.path.isfile(path):  # noqa: PTH113 - unlike pathlib, it takes any name without raising
            place = f"{self}, line {line}" if line else str(self)
            raise InputError(f"{place}: refers to {relative[:200]}, which is missing")
        folder_shown = self.shown.removesuffix(PurePath(self.shown).name)
        return Source(path, f"{folder_shown}{name}")
