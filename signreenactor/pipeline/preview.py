"""A few frames of a result, soon, for an editor."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from signreenactor.cores import lone_blas
from signreenactor.pipeline.animation import animations, cut_of, shown
from signreenactor.pipeline.capture import Capture
from signreenactor.pipeline.cast import Targets
from signreenactor.pipeline.edits import WHOLE, Interval
from signreenactor.pipeline.options import Options
from signreenactor.pipeline.second_pass import Actor, draw
from signreenactor.progress import silent
from signreenactor.retargeting import retarget

MARGIN = 1.0  # seconds on either side of a span: further than retargeting smooths


class Preview:
    """`options` are `render`'s. The cameras are set once, for `capture` as it is given."""

    @lone_blas
    def __init__(self, capture: Capture, target: Targets | None = None, **options: Any) -> None:
        self._options = chosen = Options.parse(target, **options)
        self._signers = chosen.cast.signers(len(capture.performances))
        targets = [signer.proportions for signer in self._signers]
        made = animations(
            capture, cut_of(capture), targets, strength=chosen.disguise, method="contact"
        )
        self.scenes = chosen.staging.scenes([one.motion for one in made], self._signers)

    @lone_blas
    def frames(
        self,
        capture: Capture,
        frames: slice,
        trim: Interval = WHOLE,
        redacted: Sequence[Interval] = (),
    ) -> list[np.ndarray]:
        """Pictures of a run of a capture's frames, less those that are trimmed away."""
        cut, times = cut_of(capture, trim, redacted), capture.performances[0].times
        first, stop, _ = frames.indices(len(times))
        first, stop = np.clip([first, stop], cut.frames.start, cut.frames.stop) - cut.frames.start
        if first >= stop:
            return []
        actors = []
        for one, signer, scene in zip(
            capture.performances, self._signers, self.scenes, strict=True
        ):
            performance = shown(one, cut, self._options.disguise)
            margin = round(MARGIN * performance.rate)
            start = max(first - margin, 0)
            motion = retarget(performance[start : stop + margin], signer.proportions)
            actors.append(Actor(signer, motion[first - start : stop - start], scene))
        hidden = cut.hidden(performance.times)[first:stop]
        return list(draw(actors, hidden, self._options.label, None, silent))
