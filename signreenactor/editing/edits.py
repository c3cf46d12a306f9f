"""The kinds of edit. Each has a span in the source's time, and says nothing of any target."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Literal

import joblib
import numpy as np
from pose_format import Pose

from signreenactor.editing.faces import FACES
from signreenactor.editing.handshapes import HANDSHAPES
from signreenactor.errors import InputError
from signreenactor.media.files import open_input
from signreenactor.media.pose.reader import parse_pose
from signreenactor.motion.performance import Performance

Side = Literal["left", "right"]
SIDES: tuple[Side, Side] = ("left", "right")


@dataclass(frozen=True)
class Edit:
    __pydantic_config__: ClassVar = {
        "extra": "forbid",
        "allow_inf_nan": False,
        "arbitrary_types_allowed": True,
    }
    start: float
    end: float

    def __post_init__(self) -> None:
        if not 0 <= self.start < self.end:
            raise InputError("it needs a start and a later end")


@dataclass(frozen=True)
class Trim(Edit):
    """Keep only this span."""


@dataclass(frozen=True)
class Remove(Edit):
    """Take this span out, and close the gap."""


@dataclass(frozen=True)
class Redact(Edit):
    """Blank the picture, sound and text, whatever other edits put there."""


@dataclass(frozen=True, kw_only=True)
class PersonEdit(Edit):
    """`person` is the side of the source's picture on which they are, if two people sign."""

    person: Side | None = None


@dataclass(frozen=True, kw_only=True)
class HandEdit(PersonEdit):
    """`hand` is the source signer's own left or right, whether or not the result is mirrored."""

    hand: Side


@dataclass(frozen=True, kw_only=True)
class Handshape(HandEdit):
    """Hold a shape from the chart. The hand moves and turns as it did."""

    shape: str

    def __post_init__(self) -> None:
        super().__post_init__()
        _require(self.shape, HANDSHAPES, "handshape")


@dataclass(frozen=True, kw_only=True)
class Reading(HandEdit):
    """Hold a shape and an orientation: 5 × 7 joint angles and a rotation vector, in radians."""

    angles: tuple[tuple[float, ...], ...]
    turn: tuple[float, float, float]

    def __post_init__(self) -> None:
        super().__post_init__()
        if list(map(len, self.angles)) != [7] * 5 or np.abs(self.angles).max() > np.pi:
            raise InputError("its angles must be 5 rows of 7, in radians")
        if np.abs(self.turn).max() > 2 * np.pi:
            raise InputError("its turn must be a rotation vector, in radians")


@dataclass(frozen=True, kw_only=True)
class TurnOver(HandEdit):
    """Swap the palm and the back of the hand."""


@dataclass(frozen=True, kw_only=True)
class Face(PersonEdit):
    """Hold one part of the face as the chart shows it."""

    part: str
    shape: str

    def __post_init__(self) -> None:
        super().__post_init__()
        _require(self.part, FACES, "part of the face")
        _require(self.shape, FACES[self.part], f"shape of the {self.part}")


@dataclass(frozen=True, kw_only=True)
class Retake(PersonEdit):
    """Other signing in place of this span, at its own speed. It is unmirrored and undisguised."""

    take: Performance


@dataclass(frozen=True)
class Edits:
    """In the order in which they were made. `source` is a `source_id`; `name` is for messages."""

    source: str
    steps: tuple[Edit, ...] = ()
    name: str = "the edits file"

    @property
    def redacted(self) -> list[tuple[float, float]]:
        return [(step.start, step.end) for step in self.steps if isinstance(step, Redact)]

    @property
    def removed(self) -> list[tuple[float, float]]:
        """The spans that are taken out or trimmed off."""
        spans = [(step.start, step.end) for step in self.steps if isinstance(step, Remove)]
        trims = [step for step in self.steps if isinstance(step, Trim)]
        spans += [(0, step.start) for step in trims if step.start]
        return spans + [(step.end, np.inf) for step in trims]

    def check_source(self, source: Path | Pose) -> None:
        if source_id(source) != self.source:
            raise InputError(
                f"{self.name}: was made for another video; give the very file that was edited"
            )

    def fingerprint(self) -> str:
        return joblib.hash((self.source, self.steps))


def source_id(source: Path | Pose) -> str:
    """A hash of the content, which is the same for a .pose file and the `Pose` read from it."""
    if isinstance(source, Path) and source.suffix.lower() == ".pose":
        source = parse_pose(source)
    if isinstance(source, Pose):
        return hashlib.sha256(np.float32(np.ma.filled(source.body.data, 0)).tobytes()).hexdigest()
    with open_input(source) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]


def _require(name: str, names: Collection[str], what: str) -> None:
    if name not in names:
        raise InputError(f"{name!r} is no {what} (there are {', '.join(names)})")
