"""The second pass: drawing and encoding, a few frames at a time."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import av
import numpy as np

from signreenactor.media.video import VideoReader, VideoWriter
from signreenactor.motion.clip import Motion, Part
from signreenactor.rendering.debug import PANELS, side_by_side
from signreenactor.rendering.label import Label, card
from signreenactor.rendering.signer import Signer

SYNTHETIC = {
    "comment": "Synthetic video made by signreenactor. The signer shown did not sign this.",
}
SHOWS_SOURCE = {"comment": "Shows the source signer. Do not share it as anonymised."}


def warm_up(signer: Signer) -> None:
    """Draw the signer at rest, so that the first real frame has nothing to load."""
    width, height = signer.proportions.picture.astype(int).tolist()
    points, evidence = signer.proportions.rest_points[None], np.ones((1, len(Part)), np.uint8)
    next(signer.render(Motion(points, evidence, np.zeros(1), (width, height))))


class Film:
    """The output's frames: retargeted motion, when it ends, and the seconds to blank."""

    def __init__(self, motion: Motion, end: float, blanked: Sequence[tuple[float, float]]) -> None:
        self.motion = motion
        self.durations = np.diff(motion.times, append=end)
        self.blank = np.zeros(len(motion), bool)
        for start, stop in blanked:
            self.blank |= (motion.times < stop) & (motion.times + self.durations > start + 1e-6)

    def finish(self, pictures: Iterable[np.ndarray], labelled: bool) -> Iterator[np.ndarray]:
        label = Label(self.motion) if labelled else None
        redacted = card("Redacted", self.motion.size)
        for frame, picture in enumerate(pictures):
            if self.blank[frame]:
                yield redacted  # without the label, whose place would tell where the hands are
            else:
                yield label.draw(picture, frame) if label else picture

    def write(
        self, path: Path, pictures: Iterable[np.ndarray], sound: Iterable[av.AudioFrame] | None
    ) -> None:
        with VideoWriter(path, self.motion.size, self.motion.rate, SYNTHETIC, sound) as video:
            for frame, picture in enumerate(pictures):
                video.write(self.motion.times[frame], picture, self.durations[frame])

    def write_debug(self, path: Path, source: Path | None, repaired: Motion, output: Path) -> None:
        """Reads the source and the finished output again, so that the main path never sees both."""
        width, height = self.motion.size
        with ExitStack() as stack:
            video = stack.enter_context(
                VideoWriter(path, (width * len(PANELS), height), self.motion.rate, SHOWS_SOURCE)
            )
            originals = iter(stack.enter_context(VideoReader(source))) if source else None
            for frame, (seconds, picture) in enumerate(stack.enter_context(VideoReader(output))):
                original, one = next(originals)[1] if originals else None, slice(frame, frame + 1)
                panels = (
                    np.tile(picture, (1, len(PANELS), 1))
                    if self.blank[frame]
                    else side_by_side(original, repaired[one], self.motion[one], picture)
                )
                video.write(seconds, panels, self.durations[frame])
