"""When each annotation happens, and blanking or dropping annotations by their times."""

from collections.abc import Callable, Iterable
from graphlib import TopologicalSorter
from xml.etree.ElementTree import Element

Interval = tuple[int, int]  # milliseconds on the annotations' clock
LATEST = 2**53
CARRY_TEXT = ("CVE_REF", "EXT_REF", "SVG_REF")
LINK_ENDS = ("REF1", "REF2", "REFS")


def tier_intervals(root: Element, tiers: list[Element]) -> list[Interval]:
    intervals = _intervals(root)
    return sorted({intervals[entry] for tier in tiers for entry in tier.iterfind("ANNOTATION/*")})


def blank(root: Element, redacted: list[Interval]) -> None:
    """Empty every annotation that overlaps one of these."""
    _erase(
        root,
        {
            annotation
            for annotation, (start, end) in _intervals(root).items()
            if any((start < e and s < end) or s <= start <= end <= e for s, e in redacted)
        },
    )


def drop_outside(root: Element, *kept: Interval) -> int:
    """Remove the annotations that lie wholly outside, and their time slots. Returns how many."""
    outside = {
        annotation
        for annotation, (start, end) in _intervals(root).items()
        if all(start >= last or (start < first and end <= first) for first, last in kept)
    }
    _erase(root, outside)
    for tier in root.iter("TIER"):
        tier[:] = [wrapper for wrapper in tier if outside.isdisjoint(wrapper)]
    slots = "TIME_SLOT_REF1", "TIME_SLOT_REF2"
    unused = _references(outside, *slots) - _references(root.iter(), *slots)
    for order in root.iter("TIME_ORDER"):
        order[:] = [slot for slot in order if slot.get("TIME_SLOT_ID") not in unused]
    return len(outside)


def move_times(root: Element, moved: Callable[[int], int]) -> None:
    for slot in root.iter("TIME_SLOT"):
        if slot.get("TIME_VALUE"):
            slot.set("TIME_VALUE", str(moved(int(slot.attrib["TIME_VALUE"]))))


def _erase(root: Element, annotations: set[Element]) -> None:
    """Empty them, and remove the links, vocabulary and references that only they used."""
    others = [entry for entry in root.iterfind("TIER/ANNOTATION/*") if entry not in annotations]
    gone, kept = _words(annotations), _words(others)
    external = _references(root.iter(), "EXT_REF")
    for vocabulary in root.iter("CONTROLLED_VOCABULARY"):
        for entry in vocabulary.findall("CV_ENTRY") + vocabulary.findall("CV_ENTRY_ML"):
            words = {entry.get("CVE_ID"), *entry.itertext()}
            if words & gone and not words & kept:
                vocabulary.remove(entry)
    ends = _references(annotations, "ANNOTATION_ID")
    for links in root.iter("REF_LINK_SET"):
        while broken := [link for link in links if ends & _references([link], *LINK_ENDS)]:
            ends |= _references(broken, "REF_LINK_ID")
            links[:] = [link for link in links if link not in broken]
    for annotation in annotations:
        for value in annotation:
            value.text = None
        for attribute in CARRY_TEXT:
            annotation.attrib.pop(attribute, None)
    external -= _references(root.iter(), "EXT_REF")
    root[:] = [element for element in root if element.get("EXT_REF_ID") not in external]


def _words(annotations: Iterable[Element]) -> set[str | None]:
    used = ((entry.findtext("ANNOTATION_VALUE"), entry.get("CVE_REF")) for entry in annotations)
    return {word for pair in used for word in pair if word}


def _references(elements: Iterable[Element], *attributes: str) -> set[str]:
    return {name for e in elements for key in attributes for name in e.get(key, "").split()}


def _intervals(root: Element) -> dict[Element, Interval]:
    """One without times of its own gets the narrowest interval that must contain it."""
    aligned = {
        entry: (entry.attrib["TIME_SLOT_REF1"], entry.attrib["TIME_SLOT_REF2"])
        for entry in root.iter("ALIGNABLE_ANNOTATION")
    }
    times = {
        slot.attrib["TIME_SLOT_ID"]: int(slot.attrib["TIME_VALUE"])
        for slot in root.iter("TIME_SLOT")
        if slot.get("TIME_VALUE")
    }
    before = {end: start for start, end in aligned.values() if start != end}
    after = {start: end for start, end in aligned.values() if start != end}
    by_id = {
        entry.attrib["ANNOTATION_ID"]: (
            _nearest_time(start, before, times, default=0),
            _nearest_time(end, after, times, default=LATEST),
        )
        for entry, (start, end) in aligned.items()
    }
    parents = {
        entry.attrib["ANNOTATION_ID"]: [entry.attrib["ANNOTATION_REF"]]
        for entry in root.iter("REF_ANNOTATION")
    }
    for child in TopologicalSorter(parents).static_order():
        if child in parents:
            by_id[child] = by_id[parents[child][0]]
    return {e: by_id[e.attrib["ANNOTATION_ID"]] for e in root.iterfind("TIER/ANNOTATION/*")}


def _nearest_time(slot: str, neighbour: dict[str, str], times: dict[str, int], default: int) -> int:
    for _ in range(len(neighbour) + 1):
        if slot in times or slot not in neighbour:
            break
        slot = neighbour[slot]
    return times.get(slot, default)
