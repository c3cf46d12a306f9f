"""A texture as two JPEG files, which format 3 may store in its place."""

import io

import numpy as np
from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile

from signreenactor.rendering.formats import Arrays

COLOUR, FINISH = "texture_colour", "texture_finish"  # the second is gloss above, creases below
QUALITIES = 93, 85
MOST_TEXELS = 4096**2


def encoded(arrays: Arrays) -> Arrays:
    texture, files = arrays["texture"], {}
    planes = texture[..., :3], np.vstack([texture[..., 3], texture[..., 4]])
    for name, plane, quality in zip((COLOUR, FINISH), planes, QUALITIES, strict=True):
        file = io.BytesIO()
        Image.fromarray(plane).save(file, "JPEG", quality=quality, subsampling=0, optimize=True)
        files[name] = np.frombuffer(file.getvalue(), np.uint8)
    return {name: array for name, array in arrays.items() if name != "texture"} | files


def decoded(arrays: Arrays) -> Arrays:
    """Raises OSError, SyntaxError or ValueError if the files are not a texture's."""
    if "texture" in arrays or not arrays.keys() >= {COLOUR, FINISH}:
        return arrays
    rest = dict(arrays)
    colour, finish = _read(rest.pop(COLOUR), "RGB", 1), _read(rest.pop(FINISH), "L", 2)
    if finish.shape != (2 * len(colour), colour.shape[1]):
        raise ValueError("the texture's two files are not of one size")
    return rest | {"texture": np.dstack([colour, *np.vsplit(finish, 2)])}


def _read(file: np.ndarray, mode: str, planes: int) -> np.ndarray:
    # Not `Image.open`, which answers a vast size with a warning or an error of its own.
    with JpegImageFile(io.BytesIO(file.tobytes())) as image:
        if image.mode != mode or image.width * image.height > planes * MOST_TEXELS:
            raise ValueError("the texture is too large, or has the wrong channels")
        return np.asarray(image)
