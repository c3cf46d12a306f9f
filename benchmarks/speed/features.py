"""What is timed, as a Python call and as a command. Imports wait, to count in a cold start."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import signreenactor

NO_TIME = 0.001  # minutes, so that training does only what it must
TOWARD = "synthetic-2"


@dataclass(frozen=True)
class Sample:
    """Inputs of one length, and the trained target if there is one."""

    folder: Path
    frames: int
    rate: int
    target: Path | None

    video = property(lambda self: self.folder / "input.mp4")
    pose = property(lambda self: self.folder / "input.pose")
    mocap = property(lambda self: self.folder / "input.trc")
    model = property(lambda self: self.folder.parent / "model")
    results = property(lambda self: self.folder / "results")


class Feature(NamedTuple):
    """`needs` is for `samples.provide`. A yardstick has no command."""

    title: str
    call: Callable[[Sample], object]
    command: Callable[[Sample], list] | None = None
    needs: str = ""
    trained: bool = False


def _reenacting(kind: str, trained: bool) -> Feature:
    def arguments(sample: Sample) -> tuple[Path, Path | str, Path]:
        return getattr(sample, kind), sample.target if trained else "navy", sample.results

    def command(sample: Sample) -> list:
        source, target, output = arguments(sample)
        return ["reenact", source, "-t", target, "-o", output]

    title = f"{'Video' if kind == 'video' else '`.pose`'} to video, "
    title += "trained target" if trained else "built-in"
    return Feature(title, lambda s: signreenactor.reenact(*arguments(s)), command, kind, trained)


def _holistic(sample: Sample) -> None:
    from benchmarks.holistic import results

    for _ in results(sample.video):
        pass


def _decode(sample: Sample) -> None:
    from signreenactor.media.video import VideoReader

    with VideoReader(sample.video) as video:
        for _ in video:
            pass


@cache
def _paper_sized() -> object:
    """Untrained, which costs the same."""
    import numpy as np

    from signreenactor.rendering.head2head.generator import SIZE, Generator, Layout
    from signreenactor.rendering.head2head.model import Head2Head
    from signreenactor.target.store import open_target

    plate = np.zeros((SIZE, SIZE, 3), np.uint8)
    return Head2Head.of(Generator(Layout()), plate, open_target().proportions, "")


def _head2head(sample: Sample) -> None:
    signreenactor.reenact(sample.pose, _paper_sized(), sample.results)


def _head2head_in_float32(sample: Sample) -> None:
    with patch("signreenactor.rendering.device.has_bfloat16", return_value=False):
        _head2head(sample)


FEATURES = {
    "holistic": Feature("Stock Holistic, tracking only", _holistic),
    "decode": Feature("Decoding only", _decode),
    "track": Feature(
        "`track`",
        lambda s: signreenactor.track(s.video, s.pose, overwrite=True),
        lambda s: ["track", s.video, "-o", s.pose, "--overwrite"],
    ),
    "video": _reenacting("video", trained=False),
    "video-trained": _reenacting("video", trained=True),
    "pose": _reenacting("pose", trained=False),
    "pose-trained": _reenacting("pose", trained=True),
    "identity": Feature(
        "`identity apply`",
        lambda s: signreenactor.identity.apply(s.mocap, s.model, s.results / "a.trc", TOWARD),
        lambda s: [
            *("identity", "apply", s.mocap, "-m", s.model),
            *("-o", s.results / "a.trc", "--toward", TOWARD),
        ],
        "model",
    ),
    "check": Feature(
        "`check`", lambda s: signreenactor.check(s.video), lambda s: ["check", s.video]
    ),
    "train": Feature(
        "`train`, with no time to learn",
        lambda s: signreenactor.train(s.video, s.results / "target", minutes=NO_TIME),
        lambda s: ["train", s.video, "-o", s.results / "target", "--minutes", NO_TIME],
        "tracks",
    ),
    "evaluate": Feature(
        "`evaluate`",
        lambda s: signreenactor.evaluate(s.target, s.video, output=s.results / "a.png"),
        lambda s: ["evaluate", s.target, s.video, "-o", s.results / "a.png"],
        "tracks",
        trained=True,
    ),
}
PAPER = {
    "head2head": Feature("`head2head`, as shipped", _head2head),
    "head2head-float32": Feature("`head2head`, in float32 as in the paper", _head2head_in_float32),
}


def call_feature(request: tuple[str, Sample], tell: object) -> None:
    name, sample = request
    (FEATURES | PAPER)[name].call(sample)
