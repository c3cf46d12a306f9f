"""Loose hairs that soften the shell's outline: narrow ribbons that face the camera."""

import numpy as np
from scipy.interpolate import LinearNDInterpolator

from baking import hair, studio
from baking.body import Body
from baking.patterns import blend, line
from baking.strands import trace
from baking.surface import Surface, Texels
from signreenactor.motion.alignment import unit
from signreenactor.motion.curves import smoothstep

SWATCH = 48  # texels across the colours that the wisps choose from
COILS, COMBED = 560, 220  # how many there are


def make_wisps(body: Body) -> Surface:
    style, random, shell = hair.style_of(body), body.random("wisps"), hair.sheets(body)[0]
    at, normals = shell.vertices, shell.normals
    # Most go where the outline will be.
    chance = shell.areas * line(normals[:, 2] + 0.1, 0.55 if style.combing else 0.4)
    chance *= smoothstep(hair.inside_outline(style, at), 4, 14) * (hair.thinning(style, at) < 0.14)
    count = COMBED if style.combing else COILS
    roots = shell.uvs[random.choice(len(at), count, p=chance / chance.sum())]
    roots += random.normal(0, 0.025, roots.shape)
    on_shell = LinearNDInterpolator(shell.uvs, np.hstack([at, normals]))
    if style.combing:
        lengths = min(style.strand / 2, 50) * random.uniform(0.6, 1.2, count)
        places = trace(style, hair.scalp_map(body), roots, lengths)[::3]
        t = np.linspace(0, 1, len(places))[:, None, None]
        spines, out = np.split(on_shell(places + t**2 * random.normal(0, 0.03, roots.shape)), 2, -1)
        loose, lands = (
            random.exponential(1, (count, 1)).clip(0, 3),
            random.uniform(1.6, 3, (count, 1)),
        )
        spines += out * (0.6 + loose) * np.sin(lands * t) * lengths[:, None] ** 0.5 / 6
        widths = random.uniform(0.35, 0.8, (count, 1))
    else:
        t = np.linspace(0, 1, 3)[:, None, None]
        spines, out = np.split(on_shell(roots)[None], 2, -1)
        lean, curl = np.cross(out, random.normal(0, 0.8, (2, count, 3)))
        size = style.strand * random.uniform(0.4, 1.15, (count, 1))
        spines = spines + size * (np.sin(2.2 * t) * out + 1.5 * t * lean + t**2 * curl)
        widths = random.uniform(0.5, 1, (count, 1))
    sideways = unit(np.cross(np.gradient(spines, axis=0), 0.7 * out + studio.CAMERA))
    sideways *= widths * np.sqrt(t * (1 - t))
    whole = np.isfinite(sideways).all((0, 2)) & (hair.inside_outline(style, spines[-1]) > 0)
    points, triangles = _ribbons(spines[:, whole], sideways[:, whole])
    colours = random.uniform(0, SWATCH, whole.sum()).repeat(len(triangles) // whole.sum())
    uvs = np.outer(colours, [1, 0])[:, None] + [[0, 0], [2, 0], [0, 2]]
    return hair.in_metres(body, Surface(points, triangles, uvs, shell.origins[[0] * len(points)]))


def _ribbons(spines: np.ndarray, sideways: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Vertices and triangles for (stations, n, 3) lines, pointed at both ends."""
    last, count = len(spines) - 1, spines.shape[1]
    points = np.concatenate([(spines - sideways)[:-1], (spines + sideways)[1:]]).swapaxes(0, 1)
    left, right = np.r_[:last, 2 * last - 1], np.r_[0, last : 2 * last]
    strip = np.r_[
        np.c_[left[:-2], right[1:-1], left[1:-1]], np.c_[left[1:-1], right[1:-1], right[2:]]
    ]
    return points.reshape(-1, 3), (strip + 2 * last * np.arange(count)[:, None, None]).reshape(
        -1, 3
    )


def paint_wisps(body: Body, texels: Texels) -> np.ndarray:
    look, share = body.character, texels.uv[:, 0] / SWATCH
    colour = blend(
        np.outer(0.8 + 0.6 * share, look.hair), hair.GREY, look.greying * (0.6 + 0.8 * share)
    )
    return np.column_stack([colour, np.zeros(len(share))])
