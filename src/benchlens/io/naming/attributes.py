"""Configurations that share a name, told apart by the attributes that were logged with them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from benchlens.core.errors import listing
from benchlens.core.labels import natural
from benchlens.core.notes import Note
from benchlens.io.formats.log import INFO
from benchlens.io.naming.bookkeeping import is_bookkeeping, without_bookkeeping
from benchlens.io.naming.members import Member


def tell_apart(members: list[Member], ignore: Collection[str], may_split: bool) -> list[Note]:
    """Add to the name of runs that share one what differs between their configurations."""
    shared_name = members[0].name
    varying = _varying(members, ignore)
    dividing = [name for name, values in varying.items() if _divides(members, name, values)]
    telling: list[str] = []
    # Fewest values first: a population size that follows from the variant then adds nothing to the name.
    for attribute in sorted(varying, key=lambda name: (len(set(varying[name])), name == INFO, name)):
        if may_split and _divides(members, attribute, varying[attribute]):
            telling.append(attribute)
            for member, value in zip(members, varying[attribute], strict=True):
                member.name = _extended(member.name, shared_name, attribute, value)

    notes = []
    if telling:
        flags = " ".join(f"--ignore {attribute}" for attribute in natural([*telling, *dividing]))
        message = (
            f"the logs of {shared_name} differ in {listing(telling)}, and are read as "
            f"{listing(natural(member.name for member in members))}; rename them with --rename OLD=NEW, "
            f"or merge them with {flags} (rename= and ignore= in Python)"
        )
        notes.append(Note("split-by-attributes", message))
    if pooled := [attribute for attribute, values in varying.items() if _is_pooled(members, values)]:
        message = (
            f"runs of {shared_name} differ in {listing(pooled)}, and are read as one algorithm's; "
            f"keep one value with --where {pooled[0]}=VALUE, or pool them without this note with "
            f"--ignore {pooled[0]} (where= and ignore= in Python)"
        )
        notes.append(Note("pooled-attributes", message))
    return notes


def _varying(members: list[Member], ignore: Collection[str]) -> dict[str, list[str]]:
    """Each member's value of the attributes that can describe a configuration, and differ."""
    ignored = {name.casefold() for name in ignore}
    names = {name for member in members for name in (*member.entry.attributes, *member.entry.run_attributes)}
    varying = {}
    for name in sorted(names):
        if name.casefold() in ignored or is_bookkeeping(name):
            continue
        values = [without_bookkeeping(member.entry.attribute(name) or "") for member in members]
        if len(set(values)) > 1:
            varying[name] = values
    return varying


def _divides(members: list[Member], attribute: str, values: Sequence[str]) -> bool:
    """Whether an attribute's values stand for different algorithms.

    They must meet on a problem, since one algorithm's budget or population can follow from the dimension.
    Free text can also say which instances a batch has, so its values must meet on an instance.
    """
    if any(attribute in member.entry.run_attributes for member in members):
        return _is_designed(members, values)
    seen: dict[object, str] = {}
    for member, value in zip(members, values, strict=True):
        meeting_place = member.instance if attribute == INFO else member.problem
        if seen.setdefault((member.name, meeting_place), value) != value:
            return True
    return False


def _is_designed(members: list[Member], values: Sequence[str]) -> bool:
    """Whether a run's own attribute is a setting, and not an outcome such as its number of restarts.

    Every value of a setting is tried more than once, and equally often on each instance.
    """
    plans: dict[str, dict[str, Counter[object]]] = defaultdict(lambda: defaultdict(Counter))
    for member, value in zip(members, values, strict=True):
        plans[member.name][value][member.instance] += 1
    divided = [list(by_value.values()) for by_value in plans.values() if len(by_value) > 1]
    for first, *others in divided:
        if first.total() < 2 or any(other != first for other in others):
            return False
    return bool(divided)


def _extended(name: str, shared_name: str, attribute: str, value: str) -> str:
    """``ES`` becomes ``ES (mu: 5)``, and then ``ES (mu: 5, sigma: 2)``."""
    if not value:
        return name
    detail = value if attribute == INFO else f"{attribute}: {value}"
    detail = " ".join(detail.replace("=", ": ").split())  # --rename OLD=NEW ends the old name at a =
    return f"{name} ({detail})" if name == shared_name else f"{name.removesuffix(')')}, {detail})"


def _is_pooled(members: list[Member], values: Sequence[str]) -> bool:
    """Whether runs that still share a name have different values."""
    seen: dict[str, str] = {}
    pairs = zip(members, values, strict=True)
    return any(seen.setdefault(member.name, value) != value for member, value in pairs if value)
