"""The review report. It never names the source, so it can be shared with the video."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from signreenactor.motion.clip import Animation, Evidence, Motion, Part

PART_NAMES = {Part.RIGHT_HAND: "right hand", Part.LEFT_HAND: "left hand", Part.FACE: "face"}
DOUBT_NAMES = ("tongue", "cheeks")
DOUBTFUL = 0.5  # of `Motion.part_doubts`
JOINED_WITHIN = 0.2  # seconds; a viewer takes closer guesses as one
NOTHING_GUESSED = "No hand or face had to be guessed. Still watch it once before you share it."


@dataclass(frozen=True, order=True)
class Span:
    """Seconds of the output in which a part was guessed. Left and right are the new signer's."""

    start: float
    end: float
    part: str

    def __str__(self) -> str:
        return f"{clock(self.start)} to {clock(self.end)} {self.part}"


@dataclass(frozen=True)
class Report:
    """duration  in seconds
    spans     where a hand or the face was guessed, in order of time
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
        """How long at least one part is guessed."""
        total = reached = 0.0
        for span in self.spans:
            total += max(span.end - max(span.start, reached), 0)
            reached = max(reached, span.end)
        return total

    @property
    def headline(self) -> str:
        if not self.spans:
            return NOTHING_GUESSED
        moments = "this moment" if len(self.spans) == 1 else f"these {len(self.spans)} moments"
        return (
            f"Check {moments} before you share. We could not see a hand or the face, and guessed."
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


def guessed_spans(motion: Motion, end: float) -> tuple[Span, ...]:
    """From repaired motion whose last frame stops showing at `end`."""
    edges = np.append(motion.times, end).round(3).tolist()
    doubts = motion.part_doubts
    if doubts is None:
        doubts = motion.evidence == Evidence.GUESSED
    flags = {name: doubts[:, part] >= DOUBTFUL for part, name in PART_NAMES.items()}
    if isinstance(motion, Animation):
        flags.update(zip(DOUBT_NAMES, motion.doubts.T, strict=True))
    spans: list[Span] = []
    for name, flagged in flags.items():
        changes = np.flatnonzero(np.diff(flagged, prepend=False, append=False))
        for first, after in changes.reshape(-1, 2):
            joins = spans and spans[-1].part == name
            joins = joins and edges[first] - spans[-1].end < JOINED_WITHIN
            spans.append(Span(spans.pop().start if joins else edges[first], edges[after], name))
    return tuple(sorted(spans))


def clock(seconds: float) -> str:
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"
