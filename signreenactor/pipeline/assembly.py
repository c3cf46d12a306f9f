"""From a capture to the performances of a result: cut, disguised and edited."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from signreenactor.disguise import disguise
from signreenactor.editing import Edits, apply
from signreenactor.editing.edits import Remove, Trim
from signreenactor.editing.timeline import Timeline
from signreenactor.media.files import naming
from signreenactor.media.pose.reader import IN_MEMORY
from signreenactor.motion.performance import Performance
from signreenactor.pipeline.capture import Capture
from signreenactor.pipeline.concealment import held, reflected, without_echoes
from signreenactor.pipeline.edits import WHOLE, Cut, Interval, check_intervals, cut_to

NO_EDITS = Edits("")


@dataclass(frozen=True)
class Assembly:
    """performances  by their side in the source, from the result's left, on the result's clock
    timeline      the source's time for each frame
    hidden        (frames,) bool: the frames that are redacted
    cut           as it was before any edit changed the length
    """

    performances: dict[str | None, Performance]
    timeline: Timeline
    hidden: np.ndarray
    cut: Cut

    @property
    def duration(self) -> float:
        return self.timeline.duration if self.timeline.retimed else self.cut.duration


class Assembler:
    """Assembles one capture, as often as its edits change. `strength` is the disguise's."""

    def __init__(
        self,
        capture: Capture,
        strength: float,
        trim: Interval = WHOLE,
        redacted: Sequence[Interval] = (),
    ) -> None:
        with naming(capture.source or IN_MEMORY):
            check_intervals(trim, redacted, capture.whole)
        self._capture, self._trim, self._redacted = capture, trim, list(redacted)
        self._disguise = partial(disguise, strength=strength)
        self._latest: tuple[bytes, list[Performance]] = b"", []

    def __call__(self, edits: Edits | None = None) -> Assembly:
        capture, edits = self._capture, edits or NO_EDITS
        times, redacted = capture.performances[0].times, self._redacted + edits.redacted
        with naming(capture.source or IN_MEMORY):
            cut = cut_to(times, capture.end, self._trim, redacted)
        whole = Timeline.of(times, 0, capture.end)
        unseen = _during(whole, redacted) | _dropped(whole, edits)
        unseen[: cut.frames.start] = unseen[cut.frames.stop :] = True
        frames, shown = self._latest
        if frames != unseen.tobytes():
            shown = [self._shown(one, cut, unseen) for one in capture.performances]
            self._latest = unseen.tobytes(), shown
        people = dict(zip(capture.sides, shown, strict=True))
        edited = apply(people, edits, cut.start, cut.duration, capture.mirror, self._disguise)
        return Assembly(*edited, _during(edited.timeline, redacted), cut)

    def _shown(self, performance: Performance, cut: Cut, unseen: np.ndarray) -> Performance:
        """Cut and disguised, with no trace of the frames that are not to be seen."""
        kept, visible = cut.of(without_echoes(performance, unseen)), ~unseen[cut.frames]
        if visible.all() or not visible.any():
            return self._disguise(kept)
        return held(self._disguise(reflected(kept, visible)), visible)


def _during(timeline: Timeline, intervals: Sequence[Interval]) -> np.ndarray:
    flags = np.zeros(len(timeline), bool)
    for interval in intervals:
        flags[timeline.frames(*interval)] = True
    return flags


def _dropped(timeline: Timeline, edits: Edits) -> np.ndarray:
    flags = np.zeros(len(timeline), bool)
    for step in edits.steps:
        if isinstance(step, Remove | Trim):
            flags |= _during(timeline, [(step.start, step.end)]) ^ isinstance(step, Trim)
    return flags
