"""Marker labels without the subjects' names that capture software puts before them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

RIG_NAMESPACE = re.compile(r"mixamorig\d*", re.IGNORECASE)  # animation tools look for it
AXIAL = re.compile(r"head|hip|pelvis|back|spine|chest|neck|c7|asi", re.IGNORECASE)
NOT_A_SUBJECT = re.compile(r"l|r|left|right|m|mkr|marker|joint|unlabell?ed", re.IGNORECASE)


def anonymous_labels(labels: Iterable[str]) -> tuple[str, ...]:
    """Unique labels. A subject's prefix is dropped, or numbered where it tells people apart."""
    labels = [label.strip() for label in labels]
    subjects = _underscored_subjects([label for label in labels if ":" not in label])
    pairs = [_split(label, subjects) for label in labels]
    owners = list(dict.fromkeys(owner for owner, _ in pairs))
    clashes = len({name for _, name in pairs}) < len(set(pairs))
    return _numbered(
        f"subject{owners.index(owner) + 1}_{name}" if clashes else name for owner, name in pairs
    )


def _split(label: str, subjects: set[str]) -> tuple[str, str]:
    owner, _, name = label.rpartition(":")
    if RIG_NAMESPACE.fullmatch(namespace := owner.rpartition(":")[2]):
        return owner, f"{namespace}:{name}"
    for subject in subjects:
        if not owner and label.startswith(subject):
            return subject, label.removeprefix(subject)
    return owner, name


def _underscored_subjects(labels: list[str]) -> set[str]:
    """Prefixes such as "Ann_" and "Ann_Lee_": those before a whole body's worth of markers."""
    rests = defaultdict(list)
    for label in labels:
        first, _, rest = label.partition("_")
        if rest and not rest.isdigit() and not NOT_A_SUBJECT.fullmatch(first):
            rests[f"{first}_"].append(rest)
    subjects = set()
    for prefix, names in rests.items():
        if len(names) == len(labels) or (len(names) >= 6 and any(map(AXIAL.search, names))):
            longer = {prefix + more for more in _underscored_subjects(names)}
            subjects |= longer or {prefix}
    return subjects


def _numbered(names: Iterable[str]) -> tuple[str, ...]:
    uses: Counter[str] = Counter()
    unique: dict[str, None] = {}
    for name in names:
        name = candidate = name or "marker"
        while candidate in unique:
            uses[name] += 1
            candidate = f"{name}_{uses[name] + 1}"
        unique[candidate] = None
    return tuple(unique)
