"""The picture that a user asks for: its size, its background and the colour of the top."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import joblib
import numpy as np
from PIL import Image, ImageColor, ImageOps

from signreenactor.errors import InputError
from signreenactor.media.files import Location
from signreenactor.media.still import read_still
from signreenactor.motion.clip import Motion
from signreenactor.rendering.framing import frame
from signreenactor.rendering.scene import Colour, Scene
from signreenactor.rendering.signer import Signer

Size = int | str | tuple[int, int]
SMALLEST_SIDE, LARGEST = 128, (1080, 1920)
SIZE = re.compile(r"(\d{1,9})\s*(?:[x×*,]\s*(\d{1,9})\s*(?:px)?|(px)|(p))?", re.IGNORECASE)
COLOURS = 'a name such as "teal", or a code such as "#336699"'
CANNOT_CHANGE = {
    "background": "this signer's background is part of the picture that its network draws",
    "top": "only a built-in signer's top can be given another colour",
}


@dataclass(frozen=True)
class Staging:
    """What is None is the target's own."""

    size: tuple[int, int] | None = None
    background: Colour | Path | None = None
    top: Colour | None = None

    @classmethod
    def parse(
        cls, size: Size | None, background: Colour | Location | None, top: Colour | str | None
    ) -> Self:
        if top is not None and _colour(top) is None:
            raise InputError(f"--top {top}: not a colour; give {COLOURS}")
        return cls(None if size is None else _size(size), _background(background), _colour(top))

    def check(self, signer: Signer) -> None:
        for option, reason in CANNOT_CHANGE.items():
            if getattr(self, option) is not None and option not in signer.changes:
                raise InputError(f"{reason}; leave out --{option}")

    def fingerprint(self) -> str:
        """Changes with a background picture's content, and not with its name."""
        return joblib.hash((self.size, self._pixels, self.top))

    def scenes(self, motions: Sequence[Motion], signers: Sequence[Signer]) -> list[Scene]:
        """Equal parts of the picture, from the left."""
        count, pixels = len(signers), self._pixels
        own_width, own_height = max(signer.proportions.size for signer in signers)
        width, height = self.size or (count * own_width, own_height)
        backgrounds: Sequence[np.ndarray | None] = [None] * count
        if pixels is not None:
            whole = np.array(ImageOps.fit(Image.fromarray(pixels), (width, height)))
            backgrounds = list(map(np.ascontiguousarray, np.hsplit(whole, count)))
        return [
            Scene(frame(motion, signer, (width // count, height)), background, self.top)
            for motion, signer, background in zip(motions, signers, backgrounds, strict=True)
        ]

    @cached_property
    def _pixels(self) -> np.ndarray | None:
        if isinstance(self.background, Path):
            return read_still(self.background)
        return None if self.background is None else np.array([[self.background]], np.uint8)


def _size(size: Size) -> tuple[int, int]:
    text = "x".join(map(str, size)) if isinstance(size, tuple | list) else str(size).strip()
    if not (found := SIZE.fullmatch(text)):
        raise InputError(f"--size {size}: not a size; write it as 720, 720x1280 or 1920x1080")
    width, height = int(found[1]), int(found[2] or found[1])
    width = 2 * round(height * 8 / 9) if found[4] else width
    if min(width, height) < SMALLEST_SIDE or any(np.sort([width, height]) > LARGEST):
        raise InputError(
            f"--size {size}: give sides of at least {SMALLEST_SIDE}, within 1920x1080 or 1080x1920"
        )
    if width % 2 or height % 2:
        raise InputError(f"--size {size}: video needs an even width and height")
    return width, height


def _background(value: Colour | Location | None) -> Colour | Path | None:
    if (colour := _colour(value)) or value is None:
        return colour
    if isinstance(value, str | os.PathLike) and os.path.lexists(value):
        return Path(value)
    raise InputError(f"--background {value}: not a colour or a file; give a picture, {COLOURS}")


def _colour(value: object) -> Colour | None:
    text = f"rgb({','.join(map(str, value))})" if isinstance(value, tuple | list) else value
    if not isinstance(text, str):
        return None
    text = re.sub(r"^(?=[0-9a-fA-F]{6}$)", "#", "".join(text.split()))  # a shell drops a bare #
    try:
        red, green, blue, *_ = ImageColor.getrgb(text)
    except ValueError:
        return None
    return (red, green, blue) if max(red, green, blue) < 256 else None
