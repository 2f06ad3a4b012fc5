"""Labels that are likely to mean something else than they say. Each check returns notes."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from benchlens.core.errors import listing
from benchlens.core.labels import natural
from benchlens.core.notes import Note
from benchlens.core.runs import Runs
from benchlens.io.formats.protocol import Results


def _functions(data: Results) -> list[str]:
    return (data.identity if isinstance(data, Runs) else data.table).function.unique().tolist()


def _plainest(label: str) -> str:
    """A label without case, full-width forms, spaces, invisible characters or a full stop at its end."""
    folded = unicodedata.normalize("NFKC", label).casefold()
    visible = "".join(character for character in folded if character.isprintable())
    return visible.replace(" ", "").removesuffix(".")


def _alike(labels: Iterable[str]) -> list[list[str]]:
    """The groups of labels that a reader would take for one."""
    groups = defaultdict(list)
    for label in labels:
        groups[_plainest(label)].append(label)
    return sorted(natural(group) for group in groups.values() if len(group) > 1)


def _quoted(groups: list[list[str]]) -> str:
    return listing((" and ".join(map(repr, group)) for group in groups), 4)


def similar_names(data: Results) -> list[Note]:
    """Find the algorithms and the functions whose names are typed in several ways."""
    notes = []
    if groups := _alike(data.algorithms):
        kept, other, *_ = groups[0]
        message = (
            f"the algorithms {_quoted(groups)} differ only in how they are typed, and are kept apart; "
            f"merge them with --rename '{other}={kept}' (rename= in Python)"
        )
        notes.append(Note("similar-names", message))
    if groups := _alike(_functions(data)):
        message = (
            f"the functions {_quoted(groups)} differ only in how they are typed, and are kept apart; "
            "if they are one, spell them alike in the files"
        )
        notes.append(Note("similar-names", message))
    return notes


def partly_in_full(data: Results) -> list[Note]:
    """Find the functions that have a suite in some sources and none in others."""
    labels = set(_functions(data))
    pairs = []
    for label in labels:
        suite, slash, name = label.partition("/")
        if suite and slash:
            pairs += [[label, bare] for bare in (name, f"/{name}") if bare in labels]
    if not pairs:
        return []
    pairs.sort()
    suite, _, name = pairs[0][0].partition("/")
    if isinstance(data, Runs) and pairs[0][1] != name:
        remedy = f"give --set suite={suite} (set= in Python)"
    else:
        remedy = "label them alike in the files, or count the runs again from one call of read"
    message = (
        f"the functions {_quoted(pairs)} are kept apart, since only one of each pair names its suite; "
        f"if they are the same, {remedy}"
    )
    return [Note("suite-in-some-labels", message)]


def different_instances(runs: Runs, gaps_count: bool) -> list[Note]:
    """Find the problems on which the algorithms did not run the same instances.

    Unless ``gaps_count``, an algorithm that only lacks some of another's instances is not named.
    """
    identity = runs.identity
    if identity.instance.nunique() == 1:
        return []
    problem = ["function", "dimension"]
    ran = identity.loc[identity.instance != "unknown", ["algorithm", *problem, "instance"]].drop_duplicates()
    of_all = ran.groupby(problem).instance.nunique()
    of_each = ran.groupby([*problem, "algorithm"]).size().groupby(problem)
    differs = (of_each.min() if gaps_count else of_each.max()) < of_all
    if not differs.any():
        return []

    function, dimension = differs.idxmax()
    first = ran[(ran.function == function) & (ran.dimension == dimension)]
    by_instances = {tuple(natural(own)): name for name, own in first.groupby("algorithm").instance}
    examples = [f"{name} ran {listing(own, 5)}" for own, name in by_instances.items()]
    where = f"function {function} in dimension {dimension}" if dimension else f"function {function}"
    message = (
        f"the algorithms ran different instances on {differs.sum():,} of {len(differs):,} problems, so part "
        f"of a difference can be the instances' (on {where}, {'; '.join(examples[:3])}); "
        "keep any that they share with --where instance=I, once for each (where= in Python)"
    )
    return [Note("different-instances", message)]
