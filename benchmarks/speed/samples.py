"""The inputs, at each length."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

from benchmarks.speed.features import Sample
from signreenactor import identity, track, train
from signreenactor.footage.chunks import track_footage
from signreenactor.identity.synthetic import synthetic_clip
from signreenactor.media.mocap import Recording, trc, write_mocap
from signreenactor.media.pose import read_pose, write_pose
from signreenactor.media.video import VideoReader
from signreenactor.progress import silent
from tests.photographer import photograph
from tests.video_forms import encode

PAPER_FRAMES, CLIP_SECONDS, HD = 20, 3, (1920, 1080)


def sample_of(
    videos: Sequence[Path],
    seconds: float,
    target: Path | None,
    folder: Path,
    blurred: Sequence[Path] = (),
) -> Sample:
    """Its videos are these one after another, again and again, at the first one's size and rate."""
    with VideoReader(videos[0]) as first:
        rate = round(1 / first.timeline.step)
    folder.mkdir()
    sample = Sample(folder, round(seconds * rate), rate, target, tuple(videos), tuple(blurred))
    provide(sample, "video")
    return sample


def provide(sample: Sample, need: str) -> None:
    """Make what a feature starts from, unless an earlier row has left it."""
    if need == "tracks":
        track_footage(sample.video, silent)
    elif not (path := getattr(sample, need)).exists():
        MAKERS[need](sample, path)


def _write(sample: Sample, path: Path, pictures: Iterator[np.ndarray], frames: int = 0) -> None:
    encode(path, islice(pictures, frames or sample.frames), rate=sample.rate, options={"crf": "23"})


def _as_from_a_phone(sample: Sample, path: Path) -> None:
    """Enlarged, with a sensor's noise, which is most of what decoding costs."""
    noises = cycle(np.random.default_rng(0).normal(0, 3, (7, *HD[::-1], 3)).astype(np.int8))
    pictures = (cv2.add(p, next(noises), dtype=cv2.CV_8U) for p in _pictures(sample.footage, HD))
    _write(sample, path, pictures)


def _conversation(sample: Sample, path: Path) -> None:
    left, right = _pictures(sample.footage), _pictures(sample.footage[::-1], _size(sample.footage))
    _write(sample, path, (np.hstack([a, b[:, ::-1]]) for a, b in zip(left, right, strict=True)))


def _clips(sample: Sample, path: Path) -> None:
    path.mkdir()
    pictures, length = _pictures(sample.footage), CLIP_SECONDS * sample.rate
    for start in range(0, sample.frames, length):
        _write(sample, path / f"{start}.mp4", pictures, min(length, sample.frames - start))


def _mocap(sample: Sample, path: Path) -> None:
    clip = synthetic_clip(0, 20, seconds=sample.frames / sample.rate, rate=250)
    write_mocap(path, Recording(clip, partial(trc.write, clip)), clip.points.round(2))


def _photo_target(sample: Sample, path: Path) -> None:
    provide(sample, "photo")
    train(sample.photo, path, generated=True, progress=False)


MAKERS = {
    "video": lambda sample, path: _write(sample, path, _pictures(sample.footage)),
    "blurred": lambda sample, path: _write(sample, path, _pictures(sample.blurred_footage)),
    "hd": _as_from_a_phone,
    "conversation": _conversation,
    "clips": _clips,
    "pose": lambda sample, path: track(sample.video, path, progress=False),
    "mocap": _mocap,
    "model": lambda _, path: identity.fit(identity.example(path.with_name("corpus")), path),
    "photo": lambda _, path: Image.fromarray(photograph("sky", face=400)).save(path),
    "photo_target": _photo_target,
}


def paper_samples(sample: Sample, folder: Path) -> list[Sample]:
    """Two frames to warm up with, and those that are timed."""
    provide(sample, "pose")
    motion = read_pose(sample.pose)
    samples = [Sample(folder / str(n), n, sample.rate, None) for n in (2, PAPER_FRAMES)]
    for part in samples:
        write_pose(part.pose, motion[: part.frames], overwrite=True)
    return samples


def _size(videos: Sequence[Path]) -> tuple[int, ...]:
    with VideoReader(videos[0]) as first:
        return tuple(side // 2 * 2 for side in first.size)


def _pictures(videos: Sequence[Path], size: tuple[int, ...] = ()) -> Iterator[np.ndarray]:
    size = size or _size(videos)
    for path in cycle(videos):
        with VideoReader(path) as video:
            for _, picture in video:
                fits = video.size == size
                yield picture if fits else np.array(ImageOps.pad(Image.fromarray(picture), size))
