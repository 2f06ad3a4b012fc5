"""Algorithms that a logger left unnamed, told apart by the folders that hold their logs."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import TypeAlias

from benchlens.core.errors import listing
from benchlens.core.labels import natural
from benchlens.core.notes import Note
from benchlens.io.naming.bookkeeping import folder_without_bookkeeping
from benchlens.io.naming.members import Member

Folder: TypeAlias = tuple[str, ...]

_ARCHIVE_ENDING = re.compile(r"(\.tar)?\.(zip|tar|tgz|tbz2|txz|gz|bz2|xz)$", re.IGNORECASE)
# A logger numbers its folder if the name is taken. COCO counts from -001, and ioh from -1.
_COCO_NUMBER = re.compile(r"-0\d{2,3}$")
_IOH_NUMBER = re.compile(r"-\d{1,3}$")


def name_after_folders(members: list[Member], in_use: Collection[str]) -> list[Note]:
    """Name runs that share a default name, if they are several algorithms or the name is blank."""
    logged_name = members[0].name.strip()
    stems = _stems({member.folder for member in members})
    problems: dict[Folder, set[object]] = defaultdict(set)
    for member in members:
        problems[stems[member.folder]].add(member.problem)
    telling = _telling_parts(problems, list(problems), depth=0)
    if logged_name and len(set(telling.values())) == 1:
        return []

    names = _names(telling, in_use)
    for member in members:
        member.name = names[stems[member.folder]]
    cause = f"have the logger's default name {logged_name}" if logged_name else "name no algorithm"
    message = (
        f"logs that {cause} are named after their folders: {listing(natural(names.values()))}; "
        "rename or merge them with --rename OLD=NEW (rename= in Python)"
    )
    return [Note("named-after-folders", message)]


def pooled_folders(members: list[Member], is_unnamed: bool) -> list[Note]:
    """Name the folders that are taken for one algorithm's, where they could be several's."""
    folders = {member.folder for member in members}
    if len(folders) == 1:
        return []
    overlaps = _overlaps(members)
    if not is_unnamed:
        stems = _stems(folders) if overlaps else {}
        overlaps = [overlap for overlap in overlaps if len({stems[folder] for folder in overlap}) > 1]
    elif len(set(_stems(folders).values())) > 1:
        overlaps = [folders]
    # With no name to go by, even a logger's own numbering can hide another algorithm, so any overlap counts.
    unlike = set().union(*overlaps)
    if not unlike:
        return []
    ends = _distinct_ends(unlike)
    message = (
        f"the runs in the folders {listing(natural(map(_as_text, ends)), 4)} are taken for one algorithm's, "
        f"{members[0].name}; if they are several, name them after their folders with "
        f"--names '{_pattern(ends)}' (names= in Python)"
    )
    return [Note("pooled-folders", message)]


def _overlaps(members: list[Member]) -> list[set[Folder]]:
    """For each instance that has runs in several folders, those folders."""
    by_instance: dict[object, set[Folder]] = defaultdict(set)
    for member in members:
        by_instance[member.instance].add(member.folder)
    return [folders for folders in by_instance.values() if len(folders) > 1]


def _distinct_ends(folders: Collection[Folder]) -> list[Folder]:
    """The folders' paths, from the first part in which they differ."""
    shortest = min(len(folder) for folder in folders)
    common = 0
    while common < shortest - 1 and len({folder[common] for folder in folders}) == 1:
        common += 1
    return [folder[common:] for folder in folders]


def _pattern(ends: list[Folder]) -> str:
    """The pattern that takes the algorithm from the first part of these paths."""
    depths = {len(end) for end in ends}
    return "{algorithm}" + ("/*" * depths.pop() if len(depths) == 1 else "/**")


def _as_text(parts: Iterable[str]) -> str:
    """A path as a label. A file's name can hold bytes that are no text."""
    return "/".join(parts).encode(errors="replace").decode()


def _stems(folders: Collection[Folder]) -> dict[Folder, Folder]:
    """Each folder's path without what marks a batch, so that the batches of one algorithm share it."""
    existing = {folder[:end] for folder in folders for end in range(1, len(folder) + 1)}
    stems = {}
    for folder in folders:
        parts: list[str] = []
        for depth, whole_name in enumerate(folder):
            name = _ARCHIVE_ENDING.sub("", whole_name)
            unnumbered = _IOH_NUMBER.sub("", name)
            if (*folder[:depth], unnumbered) in existing:  # or else it can be a setting, as in DE-50
                name = unnumbered
            name = folder_without_bookkeeping(_COCO_NUMBER.sub("", name))
            if name and parts[-1:] != [name]:  # an archive often holds a folder of its own name
                parts.append(name)
        stems[folder] = tuple(parts)
    return stems


def _telling_parts(
    problems: dict[Folder, set[object]], stems: list[Folder], depth: int
) -> dict[Folder, Folder]:
    """The parts of each path, from a depth on, that tell its algorithm from the others.

    Folders that share no problem divide the problems among them, as ``sphere`` and ``rastrigin`` do.
    """
    if all(len(stem) <= depth for stem in stems):
        return dict.fromkeys(stems, ())
    branches: dict[Folder, list[Folder]] = defaultdict(list)
    for stem in stems:
        branches[stem[depth : depth + 1]].append(stem)
    in_branches = [set().union(*(problems[stem] for stem in branch)) for branch in branches.values()]
    share_a_problem = len(set().union(*in_branches)) < sum(len(in_branch) for in_branch in in_branches)
    if not share_a_problem:
        return _telling_parts(problems, stems, depth + 1)
    telling = {}
    for part, branch in branches.items():
        for stem, later_parts in _telling_parts(problems, branch, depth + 1).items():
            telling[stem] = (*part, *later_parts)
    return telling


def _names(telling: dict[Folder, Folder], in_use: Collection[str]) -> dict[Folder, str]:
    """A name for each path. Where no part tells it from the others, it is the nearest folder's."""
    untold = [stem for stem, parts in telling.items() if not parts]
    nearest = [parts[0] for parts in zip(*untold, strict=False) if len(set(parts)) == 1][-1:]
    names = {}
    for stem, parts in telling.items():
        name = _as_text(parts or nearest) or "unnamed"
        names[stem] = f"{name} (folder)" if name in in_use else name
    return names
