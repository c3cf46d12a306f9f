"""The second pass: drawing and encoding, a few frames at a time."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

import av
import numpy as np

from signreenactor.cores import prefetched
from signreenactor.media.subtitles import Cue
from signreenactor.media.video import VideoReader, VideoWriter
from signreenactor.motion.clip import Motion, Part
from signreenactor.pipeline.animation import Animated
from signreenactor.pipeline.edits import ROUNDING, Cut
from signreenactor.pipeline.own_results import SHOWS_SOURCE, SYNTHETIC
from signreenactor.pipeline.subtitling import Subtitles
from signreenactor.progress import Progress
from signreenactor.rendering.debug import PANELS, side_by_side
from signreenactor.rendering.label import Label, card
from signreenactor.rendering.scene import Scene
from signreenactor.rendering.signer import Signer

Pictures = Generator[np.ndarray, None, None]
REDACTED = "Redacted"


def warm_up(signer: Signer) -> None:
    """Draw the signer at rest, so that the first real frame has nothing to load."""
    width, height = signer.proportions.picture.astype(int).tolist()
    points, evidence = signer.proportions.rest_points[None], np.ones((1, len(Part)), np.uint8)
    next(signer.render(Motion(points, evidence, np.zeros(1), (width, height))))


def draw(
    signer: Signer,
    motion: Motion,
    scene: Scene,
    cut: Cut,
    labelled: bool,
    cues: Sequence[Cue],
    progress: Progress,
) -> Pictures:
    """The result's frames, uint8 RGB."""
    label = Label(motion, scene.camera) if labelled else None
    subtitles = Subtitles(cues, scene.camera.size) if cues else None
    hidden, redacted = cut.hidden(motion.times), card(REDACTED, scene.camera.size)
    with prefetched(signer.render(motion, scene)) as drawn:
        for frame, picture in enumerate(progress(drawn, "Drawing", len(motion))):
            if hidden[frame]:
                yield redacted.copy()  # with no label, whose place would tell where the hands are
                continue
            if subtitles:
                picture = subtitles.draw(picture, cut.start + motion.times[frame])
            yield label.draw(picture, frame) if label else picture


def write_video(
    path: Path,
    motion: Motion,
    size: tuple[int, int],
    cut: Cut,
    pictures: Pictures,
    sound: Iterable[av.AudioFrame] | None,
) -> None:
    durations = np.diff(motion.times, append=cut.duration)
    with closing(pictures), VideoWriter(path, size, motion.rate, SYNTHETIC, sound) as video:
        for frame, picture in enumerate(pictures):
            video.write(motion.times[frame], picture, durations[frame])


def write_debug(
    path: Path, source: Path | None, animation: Animated, cut: Cut, output: Path
) -> None:
    """Reads the source and the finished output again, so that the main path never sees both."""
    motion, repaired = animation.motion, animation.repaired
    assert repaired is not None
    width, height = motion.size
    hidden, durations = cut.hidden(motion.times), np.diff(motion.times, append=cut.duration)
    with ExitStack() as stack:
        video = stack.enter_context(
            VideoWriter(path, (width * len(PANELS), height), motion.rate, SHOWS_SOURCE)
        )
        frames = stack.enter_context(_upright(source)) if source else ()
        originals = (rgb for seconds, rgb in frames if seconds > cut.start - ROUNDING)
        for frame, (seconds, picture) in enumerate(stack.enter_context(VideoReader(output))):
            original, one = next(originals, None), slice(frame, frame + 1)
            panels = (
                np.tile(card(REDACTED, motion.size), (1, len(PANELS), 1))
                if hidden[frame]
                else side_by_side(original, repaired[one], motion[one], picture)
            )
            video.write(seconds, panels, durations[frame])


def _upright(source: Path) -> VideoReader:
    from signreenactor.tracking import orientation  # late, since a .pose needs no tracker

    return orientation.TurnedReader(source, orientation.upright_turns(source))
