"""Small pictures inside the page's own text, so that they leave no file on the server."""

from base64 import b64encode
from contextlib import suppress
from html import escape
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from signreenactor.target.contents import PORTRAIT

THUMBNAIL, LARGEST_PORTRAIT = 256, 4096  # pixels
Box = tuple[float, float, float, float]


def data_url(picture: Image.Image, longest_side: int) -> str:
    picture.thumbnail((longest_side, longest_side))
    picture.convert("RGB").save(small := BytesIO(), "JPEG", quality=88)
    return f"data:image/jpeg;base64,{b64encode(small.getvalue()).decode()}"


def frame_url(rgb: np.ndarray, longest_side: int, box: Box | None = None) -> str:
    """Of the whole frame, or of its left, top, right and bottom."""
    picture = Image.fromarray(rgb)
    return data_url(picture.crop(box) if box else picture, longest_side)


def portrait_url(folder: Path) -> str:
    """Empty if the target, which may be a stranger's, has no picture that we can show."""
    unreadable = suppress(OSError, SyntaxError, ValueError, Image.DecompressionBombError)
    with unreadable, Image.open(folder / PORTRAIT, formats=["PNG"]) as portrait:
        if max(portrait.size) <= LARGEST_PORTRAIT:
            return data_url(portrait, THUMBNAIL)
    return ""


def image(url: str, description: str) -> str:
    return f'<img src="{url}" alt="{escape(description)}">'
