"""Rebuild the README's picture: the example video beside its reenactment by each built-in."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from signreenactor import reenact, targets
from signreenactor.media.video import VideoReader
from signreenactor.pipeline import EXAMPLE

FILE = Path(__file__).parents[1] / "docs" / "example.jpg"
FRAME = 54


def still(video: Path) -> np.ndarray:
    with VideoReader(video) as frames:
        return [rgb for _, rgb in frames][FRAME]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        results = [reenact(EXAMPLE, t.name, Path(folder, f"{t.name}.mp4")).path for t in targets()]
        Image.fromarray(np.hstack([still(v) for v in [EXAMPLE, *results]])).save(FILE, quality=90)


if __name__ == "__main__":
    main()
