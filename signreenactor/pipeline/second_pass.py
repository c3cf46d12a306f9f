"""The second pass: drawing and encoding, a few frames at a time."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np

from signreenactor.cores import prefetched
from signreenactor.media.subtitles import Cue
from signreenactor.media.video import VideoReader, VideoWriter
from signreenactor.motion.clip import Motion, Part
from signreenactor.pipeline.animation import Animated
from signreenactor.pipeline.assembly import Assembly
from signreenactor.pipeline.edits import ROUNDING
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


class Actor(NamedTuple):
    """A target, with its movement and its part of the picture."""

    signer: Signer
    motion: Motion
    scene: Scene


def picture_size(actors: Sequence[Actor]) -> tuple[int, int]:
    width, height = actors[0].scene.camera.size
    return len(actors) * width, height


def side_by_side_points(actors: Sequence[Actor]) -> list[Motion]:
    """Each one's movement, in the pixels of the whole picture."""
    size, seen = picture_size(actors), []
    for index, (_, motion, scene) in enumerate(actors):
        points = scene.camera.project(motion.points)
        points[..., 0] += index * scene.camera.size[0]
        seen.append(replace(motion, points=points, size=size))
    return seen


def draw(
    actors: Sequence[Actor],
    hidden: np.ndarray,
    labelled: bool,
    cues: Sequence[Cue],
    starts: np.ndarray,
    progress: Progress,
) -> Pictures:
    """The result's frames, uint8 RGB. `starts` are their times in the source."""
    redacted = card(REDACTED, picture_size(actors))
    subtitles = Subtitles(cues, picture_size(actors)) if cues else None
    labels = [Label(motion, scene.camera) for _, motion, scene in actors if labelled]
    renderings = [signer.render(motion, scene) for signer, motion, scene in actors]
    with prefetched(zip(*renderings, strict=True)) as drawn:
        for frame, parts in enumerate(progress(drawn, "Drawing", len(hidden))):
            if hidden[frame]:
                yield redacted.copy()  # with no label, whose place would tell where the hands are
                continue
            if labels:
                parts = tuple(
                    one.draw(part, frame) for one, part in zip(labels, parts, strict=True)
                )
            picture = parts[0] if len(parts) == 1 else np.hstack(parts)
            yield subtitles.draw(picture, starts[frame]) if subtitles else picture


def write_video(
    path: Path,
    actors: Sequence[Actor],
    duration: float,
    pictures: Pictures,
    sound: Iterable[av.AudioFrame] | None,
) -> None:
    motion, size = actors[0].motion, picture_size(actors)
    durations = np.diff(motion.times, append=duration)
    with closing(pictures), VideoWriter(path, size, motion.rate, SYNTHETIC, sound) as video:
        for frame, picture in enumerate(pictures):
            video.write(motion.times[frame], picture, durations[frame])


def write_debug(
    path: Path,
    source: Path | None,
    animations: Sequence[Animated],
    assembly: Assembly,
    output: Path,
) -> None:
    """A row for each signer.

    Reads the source and the finished output again, so that the main path never sees both.
    """
    first, count = animations[0].motion, len(animations)
    side = first.size[0]
    hidden, durations = assembly.hidden, np.diff(first.times, append=assembly.duration)

    def row(
        one: Animated, frame: int, original: np.ndarray | None, drawn: np.ndarray
    ) -> np.ndarray:
        assert one.repaired is not None
        if hidden[frame]:
            return np.tile(card(REDACTED, (side, side)), (1, len(PANELS), 1))
        now = slice(frame, frame + 1)
        panels = side_by_side(original, one.repaired[now], one.motion[now], drawn)
        return cv2.resize(panels, (side * len(PANELS), side))

    with ExitStack() as stack:
        video = stack.enter_context(
            VideoWriter(path, (side * len(PANELS), side * count), first.rate, SHOWS_SOURCE)
        )
        frames = stack.enter_context(_upright(source)) if source else ()
        originals = (rgb for seconds, rgb in frames if seconds > assembly.cut.start - ROUNDING)
        for frame, (seconds, picture) in enumerate(stack.enter_context(VideoReader(output))):
            original, parts = next(originals, None), np.array_split(picture, count, 1)
            rows = [
                row(one, frame, original, part) for one, part in zip(animations, parts, strict=True)
            ]
            video.write(seconds, np.vstack(rows), durations[frame])


def _upright(source: Path) -> VideoReader:
    from signreenactor.tracking import orientation  # late, since a .pose needs no tracker

    return orientation.TurnedReader(source, orientation.upright_turns(source))
