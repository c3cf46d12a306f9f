"""A few frames of a result, soon, for an editor."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from signreenactor.cores import lone_blas
from signreenactor.editing import Edits
from signreenactor.editing.timeline import Timeline
from signreenactor.media.subtitles import Cue
from signreenactor.motion.performance import Performance
from signreenactor.pipeline.assembly import Assembler, Assembly
from signreenactor.pipeline.capture import Capture
from signreenactor.pipeline.cast import Targets
from signreenactor.pipeline.options import Options
from signreenactor.pipeline.reporting import report_of
from signreenactor.pipeline.second_pass import Actor, draw, side_by_side_points
from signreenactor.pipeline.task import Clip
from signreenactor.pipeline.texts import read_texts
from signreenactor.progress import silent
from signreenactor.retargeting import retarget
from signreenactor.review.report import Report

MARGIN = 1.0  # seconds on either side of a span: further than retargeting smooths


class Draft(NamedTuple):
    """An edited result, yet to be drawn."""

    assembly: Assembly
    cues: Sequence[Cue]

    @property
    def performances(self) -> dict[str | None, Performance]:
        return self.assembly.performances

    @property
    def timeline(self) -> Timeline:
        return self.assembly.timeline

    @property
    def hidden(self) -> np.ndarray:
        return self.assembly.hidden

    def report(self) -> Report:
        """Without the cautions, or what depends on the targets."""
        return report_of(list(self.performances.values()), self.assembly.duration)


class Preview:
    """`options` are `render`'s. The cameras are set once, before any edit. Threads may share it."""

    @lone_blas
    def __init__(self, capture: Capture, target: Targets | None = None, **options: Any) -> None:
        self._options = chosen = Options.parse(target, **options)
        self._assemble = Assembler(capture, chosen.disguise, chosen.trim, chosen.redact)
        self.signers = chosen.cast.signers(capture.sides)
        pairs = zip(self._assemble().performances.values(), self.signers, strict=True)
        motions = [retarget(performance, signer.proportions) for performance, signer in pairs]
        self.scenes = chosen.staging.scenes(motions, self.signers)

    @lone_blas
    def edit(self, edits: Edits | None = None) -> Draft:
        options = self._options
        texts = read_texts(Clip(Path()), (), options.redact, options.subtitles, edits)
        return Draft(self._assemble(edits), texts.cues)

    @lone_blas
    def frames(self, draft: Draft, frames: slice) -> list[np.ndarray]:
        """A run of the result's frames, as uint8 RGB."""
        hidden, starts = draft.hidden[frames], draft.timeline.starts[frames]
        if not len(hidden):
            return []
        actors = self._actors(draft, frames)
        return list(draw(actors, hidden, self._options.label, draft.cues, starts, silent))

    @lone_blas
    def points(self, draft: Draft, frame: int) -> np.ndarray:
        """(people, 529, 2): where the targets' landmarks are in one frame's picture."""
        seen = side_by_side_points(self._actors(draft, slice(frame, frame + 1)))
        return np.array([motion.points[0, :, :2] for motion in seen])

    def _actors(self, draft: Draft, frames: slice) -> list[Actor]:
        first, stop, _ = frames.indices(len(draft.timeline))
        actors = []
        for performance, signer, scene in zip(
            draft.performances.values(), self.signers, self.scenes, strict=True
        ):
            margin = round(MARGIN * performance.rate)
            start = max(first - margin, 0)
            motion = retarget(performance[start : stop + margin], signer.proportions)
            actors.append(Actor(signer, motion[first - start : stop - start], scene))
        return actors
