"""What was signed, without who signed it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from signreenactor.errors import InputError
from signreenactor.motion.clip import Clip

FORMAT = 1


@dataclass(frozen=True)
class Performance(Clip):
    """Every array has frames first, and pairs are (left, right).

    Angles are radians. Lengths are shoulder widths, right and down, unless said otherwise. Trunk
    and head are given against the signer's own resting posture.
    """

    times: np.ndarray
    evidence: np.ndarray
    cuts: tuple[int, ...]
    notes: tuple[str, ...]
    seed: int  # of every random choice that is made for this clip
    part_doubts: np.ndarray  # (4,) from 0 to 1: how likely each `Part` is to be wrong

    trunk_angles: np.ndarray  # (2,) turn and roll
    sway: np.ndarray  # (2,) of the chest
    head_angles: np.ndarray  # (3,) a rotation vector: nod, turn and tilt
    neck: np.ndarray  # (2,) how far the head's pivot has moved against the chest
    upper_arms: np.ndarray  # (2, 2) each elbow from its shoulder

    actions: np.ndarray  # (A,) see `motion.actions`; gaze is among them
    doubts: np.ndarray  # (2,) bool: a tongue, or cheeks, too uncertain to be among the actions

    hand_angles: np.ndarray  # (2, 5, 7) and
    hand_turns: np.ndarray  # (2, 3, 3), as `hand.posed_hands` takes them
    hand_places: np.ndarray  # (2, 2) each `hand.leading_point`, from between the shoulders
    hand_nearness: np.ndarray  # (2,) the log of its size against its size at the body

    # A hand at the face: which of its points lie where against which of `landmarks.FACE_GUIDES`.
    face_contact: np.ndarray  # (2,) from 0 to 1
    face_contact_points: np.ndarray  # (2, 21) weights
    face_contact_guides: np.ndarray  # (2, G) weights
    face_contact_offset: np.ndarray  # (2, 2) face heights

    # Hands that meet: which of their points, and how the left's lie against the right's.
    hand_contact: np.ndarray  # () from 0 to 1
    hand_contact_points: np.ndarray  # (2, 21) weights
    hand_contact_offset: np.ndarray  # (2,) palm lengths
    left_in_front: np.ndarray  # () bool

    def save(self, path: Path) -> None:
        """As safetensors, with nothing lost."""
        rest = {
            "format": FORMAT,
            "cuts": list(map(int, self.cuts)),
            "notes": self.notes,
            "seed": self.seed,
        }
        arrays = {name: np.ascontiguousarray(array) for name, array in self.arrays().items()}
        save_file(arrays, path, {"performance": json.dumps(rest)})

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with safe_open(path, "np") as file:
                rest = json.loads(file.metadata()["performance"])
                if rest["format"] > FORMAT:
                    raise InputError(f"{path}: is in a newer format; upgrade signreenactor")
                arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            return cls(
                cuts=tuple(rest["cuts"]), notes=tuple(rest["notes"]), seed=rest["seed"], **arrays
            )
        except (OSError, SafetensorError, KeyError, TypeError, json.JSONDecodeError) as error:
            raise InputError(f"{path}: not a saved performance, or damaged") from error
