"""Folders, archives and compressed files, flattened into files. They are unpacked into a temporary folder."""

import bz2
import filecmp
import gzip
import lzma
import os
import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath, PurePosixPath
from typing import Any, Literal, TypeAlias

from benchlens.core.errors import InputError
from benchlens.core.labels import natural
from benchlens.core.notes import Note
from benchlens.core.store import REPORT_MANIFEST
from benchlens.io.sources import MAX_FILE_BYTES, Source
from benchlens.io.workbooks import ENDINGS as WORKBOOK_ENDINGS
from benchlens.io.workbooks import holds_workbook

MAX_BYTES = 16 * 2**30  # unpacked, over all the archives of one source
MAX_MEMBERS = 500_000
MAX_ARCHIVE_DEPTH = 8
MAX_FOLDER_DEPTH = 100

ArchiveKind: TypeAlias = Literal[
    "zip", "tar", "gzip", "bzip2", "xz"
]  # the last three hold one file, or a tar

_OPENERS: dict[ArchiveKind, Callable[[Path], Any]] = {"gzip": gzip.open, "bzip2": bz2.open, "xz": lzma.open}
_COMPRESSED_ENDINGS = (".gz", ".bz2", ".xz")
_TAR_ENDINGS = (".tar", ".tgz", ".tbz2", ".txz")
_ARCHIVE_ENDINGS = (".zip", *_TAR_ENDINGS, *_COMPRESSED_ENDINGS)
_CONSOLE_OUTPUT = re.compile(r"\.(out|err|log)(\.\d+)?\.(gz|bz2|xz)$", re.IGNORECASE)  # slurm-1.out.gz
_BLOCK_BYTES = 2**20
_UNUSED_ENDINGS = (".rdat", ".mdat")  # COCO's records of restarts, which nothing reads
_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
_GZIP_START = b"\x1f\x8b"
_XZ_START = b"\xfd7zXZ"
_DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "__MACOSX" or name.endswith(_UNUSED_ENDINGS)


def _is_zip_archive(source: Source) -> bool:
    """Whether a file is a zip archive, even a damaged one, and not a workbook."""
    try:
        with zipfile.ZipFile(source.path) as archive:
            return not holds_workbook(archive)
    except _DAMAGE:
        is_called_workbook = source.path.suffix.lower() in WORKBOOK_ENDINGS
        return source.head(4) in _ZIP_STARTS and not is_called_workbook


def _archive_kind(source: Source) -> ArchiveKind | None:
    head = source.head()
    if head.startswith(b"PK"):
        return "zip" if _is_zip_archive(source) else None
    if head.startswith(_GZIP_START):
        return "gzip"
    if head.startswith(b"BZh") and head[4:10] == b"1AY&SY":
        return "bzip2"
    if head.startswith(_XZ_START):
        return "xz"
    return "tar" if head[257:262] == b"ustar" else None


def _plain_name(compressed: Path) -> str:
    return compressed.stem if compressed.suffix.lower() in _COMPRESSED_ENDINGS else compressed.name


def _holds_tar(source: Source, kind: ArchiveKind) -> bool:
    """Whether a file is a tar archive, or is named as one: a damaged one must not pass for a stray file."""
    is_called_tar = _plain_name(source.path).lower().endswith(_TAR_ENDINGS)
    return kind == "tar" or is_called_tar or tarfile.is_tarfile(source.path)


def is_archive(source: Source) -> bool:
    """Whether a file is a zip or tar archive. A workbook is neither, nor is one compressed file."""
    kind = _archive_kind(source)
    try:
        return kind is not None and (kind == "zip" or _holds_tar(source, kind))
    except _DAMAGE:
        return True  # unpacking it names the damage


def _has_plain_copy(compressed: Source, plain: Source) -> bool:
    """Whether what a file unpacked to lies beside it as well, as after ``gzip --keep``."""
    copy = compressed.path.with_name(plain.path.name)
    return copy.is_file() and filecmp.cmp(copy, plain.path, shallow=False)


class _Damaged(InputError):
    """An archive that cannot be unpacked."""


class _TooLarge(InputError):
    """An archive that unpacks to more than the limits."""


def _too_deep(folder: Source) -> InputError:
    return InputError(f"{folder}: nested deeper than the limit of {MAX_FOLDER_DEPTH} folders")


def _member_path(folder: Source, name: str) -> str:
    """A member's name as a relative path, with the forward slashes that archives from Windows can lack."""
    path = name.replace("\\", "/").lstrip("/")
    parts = PurePosixPath(path).parts
    if ".." in parts or PurePath(path).drive:  # zipfile would drop these parts without a word
        raise InputError(f"{folder}: the member {name} points outside the archive")
    if len(parts) > MAX_FOLDER_DEPTH:
        raise _too_deep(folder)
    return path


class Unpacker:
    """Lists the files of one source, within the limits above, and adds to ``notes`` what it leaves out.

    With ``skip_damaged``, a damaged archive inside the source is one of the things that it leaves out.
    """

    def __init__(self, scratch: Path, notes: list[Note], skip_damaged: bool = False) -> None:
        self._scratch = scratch
        self._notes = notes
        self._skip_damaged = skip_damaged
        self._archives = 0
        self._bytes = 0
        self._members = 0
        self._visited: set[str] = set()  # as text, since making a Path for each of thousands is slow

    def files(self, source: Source, archive_depth: int = 0) -> Iterator[Source]:
        """Every file in a folder or an archive, in the order of their names, or else the file itself.

        A compressed file is shown under its own name, and its ``path`` has that name without the suffix.
        """
        if source.path.is_dir():
            yield from self._walk(source, os.path.realpath(source.path), archive_depth)
        elif not source.path.is_file():
            raise InputError(f"{source}: no such file or folder")
        elif kind := _archive_kind(source):
            if archive_depth >= MAX_ARCHIVE_DEPTH:
                raise InputError(
                    f"{source}: archives are nested deeper than the limit of {MAX_ARCHIVE_DEPTH}"
                )
            unpacked = self._unpack(source, kind)
            is_inside_source = bool(self._visited)
            if not (is_inside_source and unpacked.path.is_file() and _has_plain_copy(source, unpacked)):
                yield from self.files(unpacked, archive_depth + 1)
        else:
            yield source

    def _walk(
        self, folder: Source, real_path: str, archive_depth: int, folder_depth: int = 0
    ) -> Iterator[Source]:
        if folder_depth > MAX_FOLDER_DEPTH:
            raise _too_deep(folder)
        if real_path in self._visited:  # reached again through a link
            return
        self._visited.add(real_path)
        entries = {entry.name: entry for entry in os.scandir(folder.path)}
        if folder_depth > 0 and REPORT_MANIFEST in entries:  # a report holds a copy of its sources
            return
        names = [name for name in entries if not _is_clutter(name)]
        for name in natural(names):  # a logger's run-2 comes before its run-10
            entry = entries[name]
            child = Source(folder.path / name, f"{folder.shown.rstrip('/')}/{name}")
            if entry.is_dir():
                real_child = os.path.realpath(entry) if entry.is_symlink() else real_path + os.sep + name
                yield from self._walk(child, real_child, archive_depth, folder_depth + 1)
            elif name.lower().endswith(_ARCHIVE_ENDINGS):
                yield from self._nested(child, archive_depth)
            elif entry.is_file():
                yield child

    def _nested(self, archive: Source, archive_depth: int) -> list[Source]:
        """The files of an archive that lies inside the source, which can do without it."""
        bytes_before = self._bytes
        try:
            return list(self.files(archive, archive_depth))
        except (_Damaged, _TooLarge) as error:
            is_damaged = isinstance(error, _Damaged)
            if _CONSOLE_OUTPUT.search(archive.path.name) or (is_damaged and self._skip_damaged):
                self._notes.append(Note("damaged-file", f"{error}; it is not read"))
                self._bytes = bytes_before
                return []
            if is_damaged:
                remedy = "go on without it with --skip-damaged (skip_damaged= in Python)"
                raise InputError(f"{error}; {remedy}") from error
            raise

    def _unpack(self, source: Source, kind: ArchiveKind) -> Source:
        """The folder with an archive's members, or the one file that was compressed."""
        self._archives += 1
        folder = Source(self._scratch / str(self._archives), source.shown)
        folder.path.mkdir()
        try:
            if kind == "zip":
                self._unzip(source, folder)
            elif _holds_tar(source, kind):
                self._untar(source, folder)
            else:
                return self._decompress(source, kind, folder)
        except InputError:
            shutil.rmtree(folder.path)
            raise
        except _DAMAGE as error:
            shutil.rmtree(folder.path)
            cause, _, _ = str(error).partition(":\n")  # tarfile goes on to list each method that it tried
            raise _Damaged(
                f"{source}: the archive is truncated or damaged, or cannot be opened ({cause})"
            ) from error
        return folder

    def _admit(self, folder: Source, size: int) -> None:
        """Count a member towards the limits, before it is written."""
        self._bytes += size
        self._members += 1
        self._check_limits(folder, size)

    def _check_limits(self, archive: Source, member_size: int) -> None:
        if member_size > MAX_FILE_BYTES or self._bytes > MAX_BYTES or self._members > MAX_MEMBERS:
            raise _TooLarge(
                f"{archive}: unpacks to more than the limits of {MAX_BYTES / 2**30:g} GB in all, "
                f"{MAX_FILE_BYTES / 2**30:g} GB a file and {MAX_MEMBERS:,} files; "
                "unpack it yourself, and give the parts that you need"
            )

    def _decompress(self, source: Source, kind: ArchiveKind, folder: Source) -> Source:
        plain = Source(folder.path / _plain_name(source.path), source.shown)
        self._admit(source, 0)  # its size is known only once it is written
        with _OPENERS[kind](source.path) as compressed, plain.path.open("wb") as file:
            while block := compressed.read(_BLOCK_BYTES):
                self._bytes += len(block)
                self._check_limits(source, file.tell() + len(block))
                file.write(block)
        return plain

    def _unzip(self, source: Source, folder: Source) -> None:
        with zipfile.ZipFile(source.path) as archive:
            for member in archive.infolist():
                self._admit(folder, member.file_size)
            for member in archive.infolist():
                if member.filename.endswith(("/", "\\", *_UNUSED_ENDINGS)):
                    continue
                member.filename = _member_path(folder, member.filename)
                archive.extract(member, folder.path)

    def _untar(self, source: Source, folder: Source) -> None:
        with tarfile.open(source.path) as archive:
            archive.extraction_filter = getattr(tarfile, "data_filter", None)  # Debian 12's Python lacks it
            for member in archive:
                self._admit(folder, member.size)
                if member.isdir() or member.name.endswith(_UNUSED_ENDINGS):
                    continue
                if member.isfile():
                    member.name = _member_path(folder, member.name)
                    archive.extract(member, folder.path, set_attrs=False)
                else:
                    message = f"{folder}: {member.name} is a link, and is not read"
                    self._notes.append(Note("link-not-read", message))
            archive.fileobj.read(2**20)  # reaching the end makes gzip verify its checksum
