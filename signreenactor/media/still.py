"""Read a photo as a viewer shows it."""

from pathlib import Path

import numpy as np
from pi_heif import register_heif_opener
from PIL import Image, ImageOps

from signreenactor.errors import InputError
from signreenactor.media.files import open_input
from signreenactor.media.limits import MAX_STILL_PIXELS

FORMATS = ("JPEG", "PNG", "WEBP", "HEIF")

register_heif_opener()


def read_still(path: Path) -> np.ndarray:
    """uint8 RGB, turned by its EXIF. What is transparent is white, and no tag comes along."""
    with open_input(path) as file:
        try:
            image = Image.open(file, formats=FORMATS)
            if image.width * image.height > MAX_STILL_PIXELS:
                raise Image.DecompressionBombError
            upright = ImageOps.exif_transpose(image)
        except Image.DecompressionBombError as error:
            raise InputError(
                f"{path}: is over the limit of {MAX_STILL_PIXELS // 10**6} megapixels; "
                "export it smaller"
            ) from error
        except (OSError, ValueError, EOFError) as error:
            raise InputError(
                f"{path}: not a JPEG, PNG, WebP or HEIC picture, or damaged"
            ) from error
    if upright.mode.startswith("I"):  # 16-bit grey, which Pillow would clip
        upright = Image.fromarray((np.array(upright) >> 8).astype(np.uint8))
    white = Image.new("RGBA", upright.size, "white")
    return np.array(Image.alpha_composite(white, upright.convert("RGBA")).convert("RGB"))
