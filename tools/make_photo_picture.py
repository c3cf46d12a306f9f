"""Rebuild the picture in docs/photo.md: a built-in's portrait, and the signer made from it."""

import tempfile
from pathlib import Path

import numpy as np
from make_readme_picture import still
from PIL import Image

from signreenactor import reenact, train
from signreenactor.pipeline import EXAMPLE
from signreenactor.target.store import BUILT_IN

FILE = Path(__file__).parents[1] / "docs" / "photo.jpg"
PHOTO = BUILT_IN / "wine" / "portrait.png"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        signer = train(PHOTO, Path(folder, "signer"), generated=True).path
        frame = still(reenact(EXAMPLE, signer, Path(folder, "result.mp4")).path)
        pictures = [np.array(Image.open(file)) for file in (PHOTO, signer / "portrait.png")]
        Image.fromarray(np.hstack([*pictures, frame])).save(FILE, quality=90)


if __name__ == "__main__":
    main()
