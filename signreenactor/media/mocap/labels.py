"""Marker labels without the subjects' names that capture software puts in them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from signreenactor.errors import InputError
from signreenactor.motion.marker_sets import is_anatomical
from signreenactor.motion.markers import Markers

RIG_NAMESPACE = re.compile(r"mixamorig\d*", re.IGNORECASE)  # animation tools look for it
SUBJECT = re.compile(r"subject\d+_")  # what stands for a name, where a file has several people
NOT_A_SUBJECT = re.compile(
    r"(l|r|left|right|m|mkr|marker|joint|unlabell?ed|upper|lower|front|top|mid|med|lat|in|out"
    r"|end|(end_)?tip|roll|twist|base|face|site)?[\d\W_]*",
    re.IGNORECASE,
)
UNLABELLED = re.compile(r"(\*|#|m|u|marker|unlabell?ed|unnamed|new)?[\W_]*\d*", re.IGNORECASE)
SEPARATORS = "_-. |"
BOUNDARY = re.compile(r"(?<=[_\-. |])(?![_\-. |])|(?<=[^\W_A-Z])(?=[A-Z])")
FEWEST_MARKERS = 3  # that share a word before it counts as a subject's name


def anonymous_labels(labels: Iterable[str], subjects: Iterable[str] = ()) -> tuple[str, ...]:
    """Unique labels. A subject's name is dropped, or numbered where it tells people apart."""
    labels = [label.strip() for label in labels]
    known = subject_names(labels, subjects)
    pairs = [_split(label, known) for label in labels]
    if unreadable := [name for _, name in pairs if "\N{REPLACEMENT CHARACTER}" in name]:
        raise InputError(f"the label {unreadable[0]!r} is not UTF-8 text; save the file as UTF-8")
    bodies = Counter(owner for owner, name in pairs if owner and is_anatomical(name))
    clashes = len({name for _, name in pairs}) < len(set(pairs))
    if not clashes and sum(count > FEWEST_MARKERS for count in bodies.values()) < 2:
        pairs = [("", name) for _, name in pairs]
    owners = list(dict.fromkeys(owner for owner, _ in pairs))
    return _numbered(
        f"subject{owners.index(owner) + 1}_{name or 'marker'}" if len(owners) > 1 else name
        for owner, name in pairs
    )


def people(markers: Markers) -> dict[str, np.ndarray]:
    """Each subject's markers, by the prefix of their labels."""
    owners = [found[0] if (found := SUBJECT.match(name)) else "" for name in markers.names]
    return {owner: np.flatnonzero(np.array(owners) == owner) for owner in dict.fromkeys(owners)}


def subject_names(labels: Iterable[str], given: Iterable[str] = ()) -> tuple[str, ...]:
    """Longest first: those `given`, what comes before a colon, and what several labels share
    before or after their anatomical part.
    """
    labels = [label.strip() for label in labels]
    plain = [label for label in labels if ":" not in label and not UNLABELLED.fullmatch(label)]
    found = {label.partition(":")[0] for label in labels if ":" in label} | _shared_words(plain)
    names = {name.strip(SEPARATORS + ":") for name in (*found, *given)} - {""}
    names = {name for name in names if not RIG_NAMESPACE.fullmatch(name)}
    return tuple(sorted(names, key=lambda name: (-len(name), name)))


def _split(label: str, subjects: tuple[str, ...]) -> tuple[str, str]:
    """The label's owner, and the rest. Motive's root bone is only its subject's name again."""
    owner, _, name = label.rpartition(":")
    namespace = owner.rpartition(":")[2]
    for subject in subjects:
        for word in (subject, *(w for w in re.split(r"[\W_]+", subject) if len(w) > 2)):
            alone = rf"(?<![^\W\d_])(?i:{re.escape(word)})s?(?![a-z])|(?<=[A-Z]){re.escape(word)}$"
            if not is_anatomical(name) and (rest := re.sub(alone, "", name)) != name:
                owner, name = owner or subject, re.sub("__+", "_", rest).strip(SEPARATORS) or "Hips"
    return owner, f"{namespace}:{name}" if RIG_NAMESPACE.fullmatch(namespace) else name


def _shared_words(labels: list[str]) -> set[str]:
    """Such as "Ann_Lee": beside several anatomical labels, or before nearly all of any kind."""
    beside: Counter[str] = Counter()
    for label in labels:
        cuts = [] if is_anatomical(label) else [cut.end() for cut in BOUNDARY.finditer(label)]
        words = [label[:cut] for cut in cuts if is_anatomical(label[cut:])]
        words += [label[cut:] for cut in reversed(cuts) if is_anatomical(label[:cut])]
        beside.update(word.strip(SEPARATORS) for word in words[:1])
    least = min(FEWEST_MARKERS, len(labels))
    words = [word for word, count in beside.items() if count >= least]
    return {word for word in words or _prefixes(labels) if _may_be_a_name(word)}


def _prefixes(labels: list[str]) -> set[str]:
    """Underscored ones that most labels have, or whose labels all occur under another too."""
    rests = defaultdict(list)
    for label in labels:
        first, _, rest = label.partition("_")
        if rest and not rest.isdigit() and _may_be_a_name(first):
            rests[first].append(rest)
    found = set()
    for prefix, names in rests.items():
        twinned = len(names) >= 6 and sum(set(names) == set(each) for each in rests.values()) > 1
        if twinned or len(names) > max(0.6 * len(labels), 1):
            found |= {f"{prefix}_{more}" for more in _prefixes(names)} or {prefix}
    return found


def _may_be_a_name(word: str) -> bool:
    return not NOT_A_SUBJECT.fullmatch(word) and not is_anatomical(word)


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
