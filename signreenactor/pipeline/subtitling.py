"""Subtitles drawn into the result's frames, where every player and every site shows them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import regex
from PIL import Image, ImageDraw, ImageFont, features

from signreenactor.errors import InputError
from signreenactor.media.files import naming
from signreenactor.media.subtitles import Cue, read_subtitles
from signreenactor.pipeline.edits import ROUNDING, Interval
from signreenactor.pseudonyms import Pseudonyms, Replacement
from signreenactor.review.report import clock

TEXT_HEIGHT = 0.042  # of the picture's shorter side
LINE_WIDTH = 0.92  # of its width
BOTTOM_MARGIN = 0.06  # of its height, which clears the label
OUTLINE = 0.12  # of the text's height; a plate would hide more of the hands
USUAL_FONT = "DejaVu Sans"  # comes with matplotlib
UNSHAPED = r"[\p{Latin}\p{Greek}\p{Cyrillic}\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\P{L}]*"


def read_cues(
    path: Path, pseudonyms: Pseudonyms, redacted: Sequence[Interval]
) -> tuple[list[Cue], list[Replacement]]:
    """In the source's time, without listed names or any cue that overlaps a redaction."""
    cues, replacements = [], []
    for cue in read_subtitles(path):
        if not any(cue.start < end and start < cue.end for start, end in redacted):
            cues.append(cue._replace(text=pseudonyms.in_text(cue.text)))
            if cues[-1].text != cue.text:
                where = f"{path.name}: {clock(cue.start)}"
                replacements.append(Replacement(cue.text, cues[-1].text, where))
    with naming(path):
        _font_file(_characters(cues))
    return cues, replacements


class Subtitles:
    def __init__(self, cues: Sequence[Cue], size: tuple[int, int]) -> None:
        self._cues, self._size = cues, size
        height = round(TEXT_HEIGHT * min(size))
        self._font = ImageFont.truetype(_font_file(_characters(cues)), height)
        self._lettering = lru_cache(1)(self._letter)

    def draw(self, picture: np.ndarray, seconds: float) -> np.ndarray:
        """`picture`, or a copy with the cues that show at that time of the source."""
        showing = [cue.text for cue in self._cues if cue.start <= seconds + ROUNDING < cue.end]
        if not showing:
            return picture
        image, lettering = Image.fromarray(picture), self._lettering("\n".join(showing))
        image.paste(lettering, mask=lettering)
        return np.array(image)

    def _letter(self, text: str) -> Image.Image:
        width, height = self._size
        layer = Image.new("RGBA", self._size)
        ImageDraw.Draw(layer).multiline_text(
            (width / 2, height * (1 - BOTTOM_MARGIN)),
            "\n".join(line for given in text.splitlines() for line in self._wrapped(given)),
            "white",
            self._font,
            anchor="md",
            align="center",
            spacing=0,
            stroke_width=round(OUTLINE * self._font.size),
            stroke_fill="black",
        )
        return layer

    def _wrapped(self, text: str) -> Iterator[str]:
        """At spaces or, within what is too long for a line, between any two characters."""

        def fits(line: str) -> bool:
            return self._font.getlength(line.rstrip()) <= LINE_WIDTH * self._size[0]

        line = ""
        for word in regex.findall(r"\S+\s*", text):
            for piece in [word] if fits(word) else regex.findall(r"\X", word):
                if line and not fits(line + piece):
                    yield line.rstrip()
                    line = ""
                line += piece
        yield line.rstrip()


def _characters(cues: Sequence[Cue]) -> frozenset[str]:
    return frozenset(c for cue in cues for c in regex.findall(r"[^\s\p{DI}]", cue.text))


@lru_cache(8)
def _font_file(characters: frozenset[str]) -> str:
    """The plainest installed font that has them all."""
    from matplotlib import font_manager  # slow to import

    if not features.check("raqm") and not regex.fullmatch(UNSHAPED, "".join(characters)):
        raise InputError("its script needs the FriBiDi library to be drawn; install that")
    fewest = characters
    for font in sorted(
        (font for font in font_manager.fontManager.ttflist if "Last Resort" not in font.name),
        key=lambda f: (f.name != USUAL_FONT, f.style != "normal", f.weight != 400, f.fname),
    ):
        glyphs = font_manager.get_font(font.fname).get_charmap()
        if not (missing := frozenset(c for c in characters if ord(c) not in glyphs)):
            return font.fname
        fewest = min(fewest, missing, key=len)
    raise InputError(
        f"no one font here has all of its characters, such as {min(fewest)}; remove those, or "
        "install a font that has them, such as Noto, and clear matplotlib's font cache"
    )
