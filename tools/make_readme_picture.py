"""Rebuild the README's picture: the example video beside its reenactment by each built-in."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from signreenactor import reenact, targets
from signreenactor.media.video import VideoReader
from signreenactor.pipeline import EXAMPLE

FILE = Path(__file__).parents[1] / "docs" / "example.jpg"
FRAME, CROP = 54, slice(0, 470)


def still(video: Path) -> np.ndarray:
    with VideoReader(video) as frames:
        return [rgb for _, rgb in frames][FRAME]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        results = [reenact(EXAMPLE, t.name, Path(folder, f"{t.name}.mp4")).path for t in targets()]
        source, *drawn = (still(video)[:, CROP] for video in [EXAMPLE, *results])
    rows = np.vstack([np.hstack(drawn[:3]), np.hstack(drawn[3:])])
    beside = np.pad(source, ((len(source) // 2,) * 2, (0, 24), (0, 0)), constant_values=255)
    Image.fromarray(np.hstack([beside, rows])).save(FILE, quality=88)


if __name__ == "__main__":
    main()
