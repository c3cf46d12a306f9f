"""The review report. It never names the source, so it can be shared with the video."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from signreenactor.motion.clip import Animation, Evidence, Motion, Part
from signreenactor.motion.performance import Performance

PART_NAMES = {Part.RIGHT_HAND: "right hand", Part.LEFT_HAND: "left hand", Part.FACE: "face"}
DOUBT_NAMES = ("tongue", "cheeks")
DOUBTFUL = 0.5  # of `Motion.part_doubts`
# In seconds: a viewer takes closer doubts as one, and cannot judge less than a sign.
JOINED_WITHIN, SHORTEST_SIGN = 0.25, 0.4
NOTHING_DOUBTED = "Nothing looks wrong to us. Still watch it once before you share it."


@dataclass(frozen=True, order=True)
class Span:
    """Seconds of the output in which a part may be wrong. Its left and right are the new signer's.

    person  "left" or "right": the half of the picture, if two people sign
    doubt   from `DOUBTFUL` to 1
    """

    start: float
    end: float
    part: str
    person: str = ""
    doubt: float = field(default=1.0, compare=False)

    @property
    def subject(self) -> str:
        return f"{self.part}, signer on the {self.person}" if self.person else self.part

    def __str__(self) -> str:
        return f"{clock(self.start)} to {clock(self.end)} {self.subject}"


@dataclass(frozen=True)
class Report:
    """duration  in seconds
    spans     where a hand or the face is probably wrong, worst first
    notes     other things that may have changed the signing
    cautions  things kept from the source that may identify someone
    """

    duration: float
    spans: tuple[Span, ...] = ()
    notes: tuple[str, ...] = ()
    cautions: tuple[str, ...] = ()

    @property
    def needs_review(self) -> bool:
        return bool(self.spans or self.notes)

    @property
    def guessed_seconds(self) -> float:
        """How long at least one part is in doubt."""
        total = reached = 0.0
        for span in sorted(self.spans):
            total += max(span.end - max(span.start, reached), 0)
            reached = max(reached, span.end)
        return total

    @property
    def headline(self) -> str:
        if not self.spans:
            return NOTHING_DOUBTED
        if len(self.spans) == 1:
            return "Check this moment before you share. The sign may be wrong."
        return (
            f"Check these {len(self.spans)} moments before you share. "
            "The signs may be wrong. The worst is first."
        )

    def text(self, most_spans: int | None = None) -> str:
        spans = [f"  {span}" for span in self.spans[:most_spans]]
        if len(spans) < len(self.spans):
            spans.append(f"  and {len(self.spans) - len(spans)} more")
        return "\n".join([self.headline, *spans, *self.notes, *self.cautions])

    def __str__(self) -> str:
        return self.text()

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Self:
        """The inverse of `dataclasses.asdict`."""
        spans = tuple(Span(**span) for span in fields["spans"])
        return cls(fields["duration"], spans, tuple(fields["notes"]), tuple(fields["cautions"]))


def guessed_spans(clip: Motion | Performance, end: float) -> tuple[Span, ...]:
    """What is probably wrong, worst first, in a repaired clip whose last frame stops at `end`."""
    edges = np.append(clip.times, end)
    doubts = clip.evidence == Evidence.GUESSED if clip.part_doubts is None else clip.part_doubts
    doubts = doubts * (clip.evidence != Evidence.RESTING)
    series = {name: doubts[:, part] for part, name in PART_NAMES.items()}
    if isinstance(clip, Animation | Performance):
        series.update(zip(DOUBT_NAMES, DOUBTFUL * clip.doubts.T, strict=True))
    return worst_first(span for name, own in series.items() for span in _moments(name, own, edges))


def worst_first(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Of two that are as doubtful, the longer."""
    return tuple(sorted(spans, key=lambda s: (-s.doubt, round(s.start - s.end, 2), s)))


def _moments(part: str, doubts: np.ndarray, edges: np.ndarray) -> list[Span]:
    found: list[tuple[float, float, float]] = []
    changes = np.flatnonzero(np.diff(doubts >= DOUBTFUL, prepend=False, append=False))
    for first, after in changes.reshape(-1, 2):
        start, end, doubt = edges[first], edges[after], doubts[first:after].max()
        if found and _sign_long(start, end, edges)[0] - found[-1][1] < JOINED_WITHIN:
            start, _, earlier = found.pop()
            doubt = max(doubt, earlier)
        found.append((*_sign_long(start, end, edges), doubt))
    return [
        Span(round(float(start), 3), round(float(end), 3), part, doubt=round(float(doubt), 2))
        for start, end, doubt in found
    ]


def _sign_long(start: float, end: float, edges: np.ndarray) -> tuple[float, float]:
    if end - start >= SHORTEST_SIGN:
        return start, end
    start = max(min((start + end - SHORTEST_SIGN) / 2, edges[-1] - SHORTEST_SIGN), edges[0])
    return start, min(start + SHORTEST_SIGN, edges[-1])


def clock(seconds: float) -> str:
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"
