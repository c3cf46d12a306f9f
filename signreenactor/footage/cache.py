"""The training cache: cropped frames, their mattes and landmarks. It needs no video library."""

import json
from pathlib import Path

import cv2
import numpy as np
from safetensors import SafetensorError, safe_open

from signreenactor.errors import InputError
from signreenactor.motion.clip import Motion

SIZE, LARGEST = 512, 1080  # pixels across a target's own picture, and at most a stored one
INDEX, PLATE = "training-cache.json", "plate.png"
_MOTION = ("points", "evidence", "times", "size", "cuts", "readings")


def motion_arrays(motion: Motion) -> dict[str, np.ndarray]:
    return {name: np.ascontiguousarray(getattr(motion, name)) for name in _MOTION}


def motion_from(arrays: dict[str, np.ndarray]) -> Motion:
    size, cuts = (tuple(arrays[name].astype(int).tolist()) for name in ("size", "cuts"))
    return Motion(
        arrays["points"], arrays["evidence"], arrays["times"], size, cuts, (), arrays["readings"]
    )


class Frames:
    """Cropped chunks, one after another. Pictures stay on disk until they are asked for.

    motion  the landmarks in the 512 px crop, with a cut between chunks
    """

    def __init__(self, files: list[Path]) -> None:
        self._files = files
        chunks = [self._landmarks(file) for file in files]
        self._starts = np.cumsum([0, *map(len, chunks)])
        steps = np.concatenate([np.diff(t.times, prepend=t.times[0] - 1 / t.rate) for t in chunks])
        cuts = [
            int(start + shot.start)
            for start, chunk in zip(self._starts, chunks, strict=False)
            for shot in chunk.shots()
        ]
        self.motion = Motion(
            np.concatenate([chunk.points for chunk in chunks]),
            np.concatenate([chunk.evidence for chunk in chunks]),
            np.cumsum(steps),
            (SIZE, SIZE),
            tuple(cuts[1:]),
            readings=np.concatenate([chunk.arrays()["readings"] for chunk in chunks]),
        )

    def __len__(self) -> int:
        return len(self.motion)

    def picture(self, frame: int) -> np.ndarray:
        """uint8 (512, 512, 3) RGB."""
        return scaled(self.detailed_picture(frame), SIZE)

    def detailed_picture(self, frame: int) -> np.ndarray:
        """The same square, with as many pixels as were filmed."""
        return _decoded(self._bytes("pictures", frame))

    def matte(self, frame: int) -> np.ndarray:
        """float32 (512, 512): 1 on the actor and 0 off them, with edges a few pixels uncertain."""
        small = np.asarray(cv2.imdecode(self._bytes("mattes", frame), cv2.IMREAD_GRAYSCALE))
        return cv2.resize(small * np.float32(1 / 255), (SIZE, SIZE))

    def _bytes(self, kind: str, frame: int) -> np.ndarray:
        chunk = int(np.searchsorted(self._starts, frame, "right")) - 1
        with safe_open(self._files[chunk], "np") as file:
            start, stop = file.get_tensor(f"{kind}_edges")[frame - self._starts[chunk] :][:2]
            return file.get_slice(kind)[int(start) : int(stop)]

    @staticmethod
    def _landmarks(path: Path) -> Motion:
        with safe_open(path, "np") as file:
            return motion_from({name: file.get_tensor(name) for name in _MOTION})


class Cache(Frames):
    """A folder that `footage.preparation.prepare` wrote.

    plate   uint8 RGB: the background with nobody in it
    digest  the footage's SHA-256
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            index = json.loads((folder / INDEX).read_bytes())
            super().__init__([folder / name for name in index["takes"]])
            self.digest: str = index["digest"]
            self.plate = _decoded(np.fromfile(folder / PLATE, np.uint8))
        except (OSError, SafetensorError, KeyError, ValueError, cv2.error) as error:
            raise InputError(
                f"{folder}: the cache is damaged or outdated; delete it, and train again"
            ) from error


def packed(kind: str, encoded: list[np.ndarray]) -> dict[str, np.ndarray]:
    """The arrays that hold a chunk's JPEG `pictures` or `mattes`."""
    return {kind: np.concatenate(encoded), f"{kind}_edges": np.cumsum([0, *map(len, encoded)])}


def scaled(square: np.ndarray, side: int) -> np.ndarray:
    method = cv2.INTER_AREA if len(square) > 1.5 * side else cv2.INTER_CUBIC
    return cv2.resize(square, (side, side), interpolation=method)


def _decoded(data: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(cv2.imdecode(data, cv2.IMREAD_COLOR), cv2.COLOR_BGR2RGB)  # type: ignore[arg-type]
