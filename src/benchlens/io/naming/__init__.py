"""Which runs of the logs are one algorithm's, and what it is called.

A log's name for its algorithm can be a logger's default, or be shared by several configurations.
``folders`` tells the first kind apart, and ``attributes`` the second.
"""

from collections import defaultdict
from collections.abc import Collection

from benchlens.core.notes import Note
from benchlens.io.formats.log import Log
from benchlens.io.naming import attributes, folders
from benchlens.io.naming.members import Member
from benchlens.io.options import Options

_DEFAULT_NAMES = ("", "ALG", "algorithm_name")  # of COCO and of ioh


def algorithm_names(
    logs: list[Log], taken: Collection[str], options: Options, notes: list[Note]
) -> list[list[str]]:
    """The algorithm's name for each run of each log. Other sources' algorithms have the names ``taken``."""
    members = [[Member(entry, log.folder, entry.run.algorithm) for entry in log.entries] for log in logs]
    everyone = [member for in_log in members for member in in_log]
    roles_in_pattern = options.names.roles if options.names else []
    user_names_them = "algorithm" in (*options.stated, *roles_in_pattern)

    if not user_names_them:
        by_name = _by_name(everyone)
        in_use = {*taken, *by_name}
        for name, namesakes in by_name.items():
            if name.strip() in _DEFAULT_NAMES:
                notes += folders.name_after_folders(namesakes, in_use)
                in_use.update(member.name for member in namesakes)
    for namesakes in _by_name(everyone).values():
        notes += attributes.tell_apart(namesakes, options.ignore, may_split=not user_names_them)
    if not user_names_them:
        for namesakes in _by_name(everyone).values():
            is_unnamed = namesakes[0].entry.run.algorithm.strip() in _DEFAULT_NAMES
            notes += folders.pooled_folders(namesakes, is_unnamed)
    return [[member.name for member in in_log] for in_log in members]


def _by_name(members: list[Member]) -> dict[str, list[Member]]:
    groups = defaultdict(list)
    for member in members:
        groups[member.name].append(member)
    return groups
