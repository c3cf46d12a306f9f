"""Hairstyles that keep clear of the face. Lengths are head millimetres, and bearings degrees."""

from typing import NamedTuple

Line = tuple[list[float], list[float]]  # heights, at bearings from the nose


class Style(NamedTuple):
    hairline: Line
    volume: tuple[float, float]  # at the sides, and on top
    rise: float  # how far behind the hairline most of the volume is reached
    strand: float  # a hair's length; if it is coiled, the size of a coil
    # Where it is combed, as (outward, down, back): on top, and at the sides. None for coils.
    combing: tuple[tuple[float, float, float], ...] | None = None
    parting: float = 0  # to the left of centre; "outward" is away from it
    parted: bool = False  # whether the scalp shows there
    lumps: float = 0.7
    thinning: tuple[float, float] = (0, 0)  # how much scalp shows at the sides, and on top
    bun: float = 0
    outline: Line | None = None  # of hair that hangs below the hairline


_LONG = (
    [0, 10, 25, 42, 56, 68, 80, 92, 108, 125, 180],
    [-70, -68, -60, -44, -24, -6, 2, -4, 4, 50, 70],
)
_NAPE = [72, 80, 86, 104, 122, 180], [12, 12, -16, -16, 34, 58]


def _short(bearings: list[float], heights: list[float]) -> Line:
    return bearings + _NAPE[0], heights + _NAPE[1]


_BOB = [0, 10, 25, 42, 54, 62, 68, 76, 100, 180], [-70, -68, -60, -44, -24, 10, 70, 92, 96, 84]
_ROUND = [0, 20, 38, 52, 64, 76, 86, 104, 122, 180], [-70, -68, -59, -40, -17, 2, -8, -8, 36, 60]
_SQUARE = _short([0, 22, 40, 48, 56, 66], [-68, -68, -65, -58, -36, -20])
_PEAKED = _short([0, 15, 34, 46, 56, 66], [-64, -65, -66, -56, -34, -18])
_RECEDED = _short([0, 14, 32, 44, 56, 66], [-72, -74, -79, -68, -38, -18])
_SIDEWAYS, _FALLING = ((1, 0.4, 0.4), (1, 0.4, 0.7)), ((1, 0.55, 0.15), (0.6, 1, 0.05))
_BACK = (0.7, -0.45, 0.7), (0.3, 0.8, 0.7)

STYLES = {
    "tied": Style(_LONG, (12, 15), 10, 150, _SIDEWAYS, parting=14, parted=True, lumps=1.2, bun=42),
    "bob": Style(
        _LONG, (16, 15), 10, 150, _FALLING, parting=-20, parted=True, lumps=1.3, outline=_BOB
    ),
    "swept": Style(_PEAKED, (6, 16), 8, 55, _BACK, parting=44, lumps=1.6, thinning=(0.15, 0)),
    "receding": Style(_RECEDED, (6, 9), 9, 38, _BACK, parting=48, thinning=(0.16, 0.1)),
    "cropped": Style(_SQUARE, (2.5, 8), 9, 1.5, lumps=0.35, thinning=(0.5, 0)),
    "afro": Style(_ROUND, (25, 28), 12, 2.6, lumps=1.1),
}
