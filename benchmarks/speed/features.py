"""What is timed, as a Python call and as a command. Imports wait, to count in a cold start."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import signreenactor

NO_TIME = 0.001  # minutes, so that training does only what it must
TOWARD = "synthetic-2"


@dataclass(frozen=True)
class Sample:
    """Inputs of one length, the footage that they are made from, and any trained target."""

    folder: Path
    frames: int
    rate: int
    target: Path | None
    footage: tuple[Path, ...] = ()
    blurred_footage: tuple[Path, ...] = ()

    video = property(lambda self: self.folder / "input.mp4")
    blurred = property(lambda self: self.folder / "blurred.mp4")
    hd = property(lambda self: self.folder / "1080p.mp4")
    conversation = property(lambda self: self.folder / "conversation.mp4")
    clips = property(lambda self: self.folder / "clips")
    pose = property(lambda self: self.folder / "input.pose")
    mocap = property(lambda self: self.folder / "input.trc")
    model = property(lambda self: self.folder.parent / "model")
    photo = property(lambda self: self.folder.parent / "photo.png")
    photo_target = property(lambda self: self.folder.parent / "photo-target")
    results = property(lambda self: self.folder / "results")


class Feature(NamedTuple):
    """A yardstick has no command.

    needs  what `samples.provide` must make, or the run be given: attributes of a `Sample`
    goal   a yardstick's name, and how many times as fast this is meant to be
    """

    title: str
    call: Callable[[Sample], object]
    command: Callable[[Sample], list] | None = None
    needs: tuple[str, ...] = ()
    goal: tuple[str, float] | None = None


class Reenacting(NamedTuple):
    """`source` and `target` are attributes of a `Sample`."""

    title: str
    source: str
    target: str | None = None
    goal: tuple[str, float] | None = None
    size: str | None = None

    def feature(self) -> Feature:
        # Joined clips may pass for two people who take turns.
        options = {"person": None if self.source == "conversation" else "one", "size": self.size}
        options = {name: value for name, value in options.items() if value}
        flags = [word for name, value in options.items() for word in (f"--{name}", value)]

        def arguments(sample: Sample) -> tuple[Path, Path | str, Path]:
            target = getattr(sample, self.target) if self.target else "navy"
            return getattr(sample, self.source), target, sample.results

        def command(sample: Sample) -> list:
            source, target, output = arguments(sample)
            return ["reenact", source, "-t", target, "-o", output, *flags]

        def call(sample: Sample) -> None:
            signreenactor.reenact(*arguments(sample), **options)

        needs = tuple(filter(None, (self.source, self.target)))
        return Feature(self.title, call, command, needs, self.goal)


REENACTING = {
    "video": Reenacting("Clear video, built-in", "video", None, ("holistic", 2)),
    "video-trained": Reenacting("Clear video, trained", "video", "target", ("holistic", 1.5)),
    "video-photo": Reenacting("Clear video, one photo", "video", "photo_target", ("holistic", 1.5)),
    "blurred": Reenacting("Blurred video, built-in", "blurred", None, ("holistic-blurred", 1.5)),
    "1080p": Reenacting("1080p in and out", "hd", None, ("holistic-1080p", 1), "1920x1080"),
    "conversation": Reenacting("Two signers side by side", "conversation"),
    "folder": Reenacting("A folder of 3 s clips", "clips"),
    "mocap": Reenacting("Motion capture to video", "mocap"),
    "pose-trained": Reenacting("`.pose` to video, trained", "pose", "target"),
    "pose": Reenacting("`.pose` to video, built-in", "pose", None, ("head2head", 100)),
}


def _holistic(source: str, title: str) -> Feature:
    def call(sample: Sample) -> None:
        from benchmarks.holistic import results

        deque(results(getattr(sample, source)), maxlen=0)

    return Feature(f"Stock Holistic, tracking {title}", call, needs=(source,))


def _reenacting(*names: str) -> dict[str, Feature]:
    return {name: REENACTING[name].feature() for name in names}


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


# Each yardstick is timed just before what is held against it, since a machine's pace drifts.
FEATURES = {
    "holistic": _holistic("video", "clear video"),
    **_reenacting("video", "video-trained", "video-photo"),
    "holistic-blurred": _holistic("blurred", "blurred video"),
    **_reenacting("blurred"),
    "holistic-1080p": _holistic("hd", "1080p"),
    **_reenacting("1080p", "conversation", "folder", "mocap", "pose-trained", "pose"),
    "render": Feature(
        "`render` of a `.pose`",
        lambda s: deque(signreenactor.render(s.pose), maxlen=0),
        needs=("pose",),
    ),
    "track": Feature(
        "`track`",
        lambda s: signreenactor.track(s.video, s.results),
        lambda s: ["track", s.video, "-o", s.results],
        ("video",),
    ),
    "photo": Feature(
        "`train` from a photo",
        lambda s: signreenactor.train(s.photo, s.results / "target", generated=True),
        lambda s: ["train", s.photo, "-o", s.results / "target", "--generated"],
        ("photo",),
    ),
    "identity": Feature(
        "`identity apply`",
        lambda s: signreenactor.identity.apply(s.mocap, s.model, s.results / "a.trc", TOWARD),
        lambda s: [
            *("identity", "apply", s.mocap, "-m", s.model),
            *("-o", s.results / "a.trc", "--toward", TOWARD),
        ],
        ("mocap", "model"),
    ),
    "check": Feature(
        "`check`", lambda s: signreenactor.check(s.video), lambda s: ["check", s.video], ("video",)
    ),
    "train": Feature(
        "`train`, with no time to learn",
        lambda s: signreenactor.train(s.video, s.results / "target", minutes=NO_TIME),
        lambda s: ["train", s.video, "-o", s.results / "target", "--minutes", NO_TIME],
        ("tracks",),
    ),
    "evaluate": Feature(
        "`evaluate`",
        lambda s: signreenactor.evaluate(s.target, s.video, output=s.results / "a.png"),
        lambda s: ["evaluate", s.target, s.video, "-o", s.results / "a.png"],
        ("tracks", "target"),
    ),
}
PAPER = {"head2head": Feature("`head2head`", _head2head)}
NOT_BY_FRAME = ("identity", "photo")


def call_feature(request: tuple[str, Sample], tell: object) -> None:
    name, sample = request
    (FEATURES | PAPER)[name].call(sample)
