"""Hair that keeps clear of the face: parted and tied back, or cropped."""

import numpy as np

from baking import makehuman
from baking.body import Body
from baking.patterns import noise, sample, spot
from baking.surface import Surface
from signreenactor.motion.curves import smoothstep

# The hairline's height at each bearing from the nose, in degrees and head millimetres.
HAIRLINES = {
    "tied": (
        [0, 10, 25, 42, 56, 68, 80, 92, 108, 125, 180],
        [-70, -68, -60, -44, -24, -6, 2, -4, 4, 50, 70],
    ),
    "cropped": (
        [0, 22, 40, 48, 56, 66, 72, 80, 86, 104, 122, 180],
        [-68, -68, -65, -58, -36, -20, 12, 12, -16, -16, 34, 58],
    ),
}
SKULL_CENTRE = np.array([0, -22, 68])
PARTING = 14  # millimetres to the left of centre


def above_hairline(body: Body, points: np.ndarray) -> np.ndarray:
    """Millimetres; negative on bare skin."""
    x, y, z = body.on_head(points).T
    if body.character.hairstyle == "tied":
        x = x - PARTING * smoothstep(y, -20, -70)
    bearing = np.degrees(np.arctan2(abs(x), SKULL_CENTRE[2] - z))
    return np.interp(bearing, *HAIRLINES[body.character.hairstyle]) - y


def _strands(body: Body, points: np.ndarray) -> np.ndarray:
    """(n, 3): millimetres across the strands and along them, and the side of the parting."""
    at = body.on_head(points)
    side = np.sign(at[:, 0] - PARTING)
    # Each strand runs from the parting to behind the ear, like a meridian to its pole.
    _, y, z = (at - [0, 18, 96]).T
    along = abs(at[:, 0] - PARTING)
    across = np.arctan2(-z, -y + 0.12 * along) * 110
    return np.column_stack([across + 1.2 * noise(at, 45), along + 0.7 * at[:, 1], side * 40])


def make_hair(body: Body) -> Surface:
    skin = body.skin
    scalp = skin.touching(
        (above_hairline(body, skin.vertices) > -4) & (body.share(skin, "head") > 0.4)
    )
    scalp = scalp.only(~on_ear(scalp.corner_uvs.mean(1))).subdivided()
    at, inside = body.on_head(scalp.vertices), above_hairline(body, scalp.vertices)
    if body.character.hairstyle == "tied":
        strands = _strands(body, scalp.vertices)
        groove = 1 - 0.55 * np.exp(-abs(at[:, 0] - PARTING) / 9) * smoothstep(at[:, 2], 110, 60)
        volume = (8 + 7 * smoothstep(at[:, 1], 10, -70)) * groove + 0.7 * noise(
            strands, [16, 150, 9]
        )
        thickness = volume * (1 - np.exp(-np.maximum(inside, 0) / 13)) + 42 * spot(
            at, [0, 12, 160], 36
        )
    else:
        volume = 2 + 8 * smoothstep(at[:, 1], -35, -85) + 0.35 * noise(at, 7)
        thickness = volume * (1 - np.exp(-np.maximum(inside, 0) / 9))
    thickness -= 2 * smoothstep(inside, 3, -3)
    return scalp.moved(scalp.vertices + scalp.normals * (thickness * body.millimetre)[:, None])


def uncovered(body: Body, skin: Surface) -> Surface:
    """Without the scalp that lies well under the hair."""
    deep = (above_hairline(body, skin.vertices) > 12) & (body.share(skin, "head") > 0.4)
    return skin.only(~deep[skin.triangles].all(1) | on_ear(skin.corner_uvs.mean(1)))


def on_ear(uv: np.ndarray) -> np.ndarray:
    return sample(makehuman.mask("ears", 1024), uv) > 0.5


def hair_cover(body: Body, points: np.ndarray) -> np.ndarray:
    """How much of the skin the hair hides, from 0 to 1."""
    at, inside = body.on_head(points), above_hairline(body, points)
    if body.character.hairstyle == "tied":
        wisps = 1.3 * noise(_strands(body, points), [1.6, 50, 9])
        parting = np.exp(-np.square((at[:, 0] - PARTING) / 1.1)) * smoothstep(at[:, 2], 70, 10)
        return smoothstep(inside + wisps, -5, 4) * (1 - 0.55 * parting)
    fade = 0.62 + 0.38 * smoothstep(at[:, 1], 5, -50)
    return smoothstep(inside + 1.1 * noise(at, 1.8), -3.5, 3.5) * fade


def hair_colour(body: Body, points: np.ndarray) -> np.ndarray:
    """(n, 4) with gloss."""
    if body.character.hairstyle == "tied":
        strands = _strands(body, points)
        streaks = sum(
            weight * noise(strands, [width, 160, 9])
            for width, weight in ((1.8, 0.16), (4.5, 0.13), (14, 0.08))
        )
        roots = 0.75 + 0.25 * smoothstep(abs(body.on_head(points)[:, 0] - PARTING), 0, 25)
        shade, gloss = np.exp(streaks) * roots, 0.4 * np.exp(2.5 * streaks)
    else:
        curls = noise(body.on_head(points), 2.6)
        shade, gloss = np.exp(0.22 * curls), 0.1 * np.exp(0.7 * curls)
    return np.column_stack([np.outer(shade, body.character.hair), gloss.clip(0, 1)])
