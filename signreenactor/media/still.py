"""Read a photo as a viewer shows it."""

from contextlib import suppress
from io import BytesIO
from pathlib import Path

import numpy as np
from pi_heif import register_heif_opener
from PIL import Image, ImageCms, ImageOps

from signreenactor.errors import InputError
from signreenactor.media.files import open_input
from signreenactor.media.limits import MAX_STILL_PIXELS

FORMATS = ("JPEG", "PNG", "WEBP", "HEIF")
SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".avif", ".bmp", ".tif", ".tiff")
MOVING_SUFFIXES = (".mjpeg", ".mjpg")  # videos that begin as a JPEG does
NOT_A_STILL = "not a JPEG, PNG, WebP or HEIC picture, or damaged"

register_heif_opener()


def is_still(path: Path) -> bool:
    """Whether a file is meant as a photo, by its name or its first bytes."""
    if not path.is_file() or path.suffix.lower() in MOVING_SUFFIXES:
        return False
    if path.suffix.lower() in SUFFIXES:
        return True
    with suppress(OSError, ValueError, EOFError, Image.DecompressionBombError):
        Image.open(path, formats=FORMATS).close()
        return True
    return False


def read_still(path: Path) -> np.ndarray:
    """uint8 sRGB, turned by its EXIF. What is transparent is white, and no tag comes along."""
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
        except (OSError, SyntaxError, ValueError, EOFError) as error:
            raise InputError(f"{path}: {NOT_A_STILL}") from error
    if upright.mode.startswith("I"):  # 16-bit grey, which Pillow would clip
        upright = Image.fromarray((np.array(upright) >> 8).astype(np.uint8))
    if profile := upright.info.get("icc_profile"):  # a phone's wide colours would look dull
        with suppress(ImageCms.PyCMSError):
            mode, srgb = "RGBA" if upright.mode == "RGBA" else "RGB", ImageCms.createProfile("sRGB")
            upright = (
                ImageCms.profileToProfile(upright, BytesIO(profile), srgb, outputMode=mode)
                or upright
            )
    white = Image.new("RGBA", upright.size, "white")
    return np.array(Image.alpha_composite(white, upright.convert("RGBA")).convert("RGB"))
