"""When each annotation happens, in milliseconds, and blanking those in given spans."""

from graphlib import TopologicalSorter
from xml.etree.ElementTree import Element

Span = tuple[int, int]
LATEST = 2**53
CARRY_TEXT = ("CVE_REF", "EXT_REF", "SVG_REF")


def tier_spans(root: Element, tiers: list[Element]) -> list[Span]:
    if not tiers:
        return []
    spans = _spans(root)
    return sorted({spans[entry] for tier in tiers for entry in tier.iterfind("ANNOTATION/*")})


def blank(root: Element, redacted: list[Span]) -> None:
    """Empty every annotation that overlaps a span, and drop vocabulary that only they used."""
    if not redacted:
        return
    gone, kept = set(), set()
    for annotation, (start, end) in _spans(root).items():
        words = {annotation.findtext("ANNOTATION_VALUE"), annotation.get("CVE_REF")} - {None, ""}
        if not any((start < e and s < end) or (start, end) == (s, e) for s, e in redacted):
            kept |= words
            continue
        gone |= words
        for value in annotation:
            value.text = None
        for attribute in CARRY_TEXT:
            annotation.attrib.pop(attribute, None)
    for vocabulary in root.iter("CONTROLLED_VOCABULARY"):
        for entry in vocabulary.findall("CV_ENTRY") + vocabulary.findall("CV_ENTRY_ML"):
            words = {entry.get("CVE_ID"), *entry.itertext()}
            if words & gone and not words & kept:
                vocabulary.remove(entry)


def _spans(root: Element) -> dict[Element, Span]:
    """One without times of its own gets the narrowest span that must contain it."""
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
