"""Paint the skin of the face and hands."""

from functools import cache

import cv2
import numpy as np

from baking import hair, makehuman
from baking.body import Body
from baking.eyes import eyeball_radius, outside_opening
from baking.patterns import blend, line, noise, sample, speckle, spot
from baking.surface import Texels
from baking.wrinkles import wrinkle_lines
from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import axes, unit
from signreenactor.motion.curves import smoothstep

FLUSH = np.array([1.0, 0.84, 0.84])
# How much of each channel a pigment absorbs.
MELANIN, BLOOD = np.array([0.7, 0.95, 1.15]), np.array([0.12, 0.8, 0.7])


def paint_skin(body: Body, texels: Texels) -> np.ndarray:
    at, look = texels.position, body.character
    uneven = look.detail * (1 + 0.6 * look.age)
    melanin = 0.009 * noise(at, 0.03) + 0.008 * speckle(at, 0.008) + 0.008 * speckle(at, 0.0028)
    blood = 0.016 * speckle(at + 1, 0.018) + 0.013 * speckle(at + 1, 0.0045)
    colour = look.skin * np.exp(
        -np.outer(uneven * melanin, MELANIN) - np.outer(0.024 + uneven * blood, BLOOD)
    )
    pores = look.detail * speckle(at, 0.0014)
    paint = np.column_stack([colour * (1 + 0.011 * pores)[:, None], 0.5 + 0.085 * pores, 0 * pores])
    on_hand = abs(at[:, 0]) > body.joint("l-elbow")[0]
    for region, painter in ((on_hand, _hand), (~on_hand, _head)):
        if region.any():
            painted = painter(body, texels[region], paint[region, :3], paint[region, 3])
            paint[region, : painted.shape[1]] = painted
    return paint


def _tinted(colour: np.ndarray, tint: np.ndarray | list[float], amount: np.ndarray) -> np.ndarray:
    return blend(colour, colour * tint, amount)


def _head(body: Body, texels: Texels, colour: np.ndarray, gloss: np.ndarray) -> np.ndarray:
    look, at = body.character, body.on_head(texels.position)
    half = np.column_stack([abs(at[:, 0]), at[:, 1:]])
    lips, ears, inner = (
        sample(makehuman.mask(n, 2048), texels.uv) for n in ("lips", "ears", "inside-mouth")
    )
    mouth, front = body.mouth_height, smoothstep(at[:, 2], 50, 25)
    lines = {name: each * front for name, each in wrinkle_lines(at, mouth).items()}

    flush = 0.42 * spot(half, [40, 30, -10], [24, 20, 30]) + 0.3 * spot(
        half, [6, 30, -34], [17, 14, 22]
    )
    flush += 0.5 * ears + 0.25 * spot(half, [0, mouth + 28, -24], 17)
    colour = _tinted(colour, FLUSH, flush * (1 + 0.2 * look.detail * speckle(at, 4)))
    colour = _tinted(colour, [0.99, 0.99, 0.95], spot(half, [0, -48, -20], [55, 24, 50]))
    sockets = 0.6 * spot(half, [31, -7, -14], [19, 7, 20]) + 0.75 * spot(
        half, [19, 7, -12], [11, 8, 20]
    )
    sockets += (0.3 + 0.3 * look.age) * spot(half, [31, 11, -12], [15, 5, 20])
    colour = _tinted(colour, [0.85, 0.81, 0.83], sockets)
    colour = _tinted(colour, [0.93, 0.92, 0.92], spot(half, [24, mouth + 3, -18], [14, 16, 20]))
    oily = 0.9 * spot(half, [0, 18, -40], [12, 26, 30]) + 0.5 * spot(
        half, [0, -42, -25], [42, 22, 35]
    )
    gloss = gloss * (0.65 + oily + 0.55 * spot(half, [36, 22, -14], [18, 11, 25]))
    colour = colour * np.exp(-np.outer(look.detail * _marks(body, at), MELANIN))
    colour = colour * np.exp(-np.outer(_age_lines(body, at, lines), [0.8, 1.05, 1.1]))

    # The jaw's shadow, which keeps the chin apart from the neck whichever way the head turns.
    jawline = at[:, 1] + 0.42 * at[:, 2] - mouth
    under_jaw = (
        smoothstep(jawline, 28, 46)
        * smoothstep(at[:, 1] - mouth, 85, 38)
        * smoothstep(at[:, 2], -18, 0)
    )
    colour = _tinted(colour, [0.84, 0.8, 0.79], under_jaw * smoothstep(at[:, 2], 90, 50))

    if look.stubble:
        beard = look.stubble * _beard(half, mouth) * (1 - ears)
        colour = _tinted(colour, [0.86, 0.9, 0.94], beard)
        bristles = smoothstep(speckle(at, [0.95, 1.5, 0.95]), -0.3, 1.7) * beard
        shade = blend(np.tile(look.hair, (len(at), 1)), hair.GREY, look.greying)
        colour, gloss = (
            blend(colour, shade, 0.12 * beard + 0.62 * bristles),
            gloss * (1 - 0.7 * beard),
        )

    grooves = speckle(at, [1.3, 8, 8])
    red = np.outer(1 + 0.035 * grooves + 0.015 * speckle(at, 4), look.lips)
    red = _tinted(red, [0.92, 0.9, 0.91], smoothstep(at[:, 1], mouth + 2, mouth - 2))
    colour = blend(
        colour, red, smoothstep(lips, 0.1, 1) * (1 - 0.35 * smoothstep(half[:, 0], 14, 27))
    )
    colour = blend(colour, (104, 40, 44), inner)
    gloss = gloss + lips * (0.3 + 0.15 * grooves)

    # The rims of the lids are the skin that lies on the eyeball.
    off_eye = np.linalg.norm(half - [30, 0, 0], axis=1) - eyeball_radius(body) / body.millimetre
    rim = smoothstep(outside_opening(body, at), 2.2, 0.6) * smoothstep(off_eye, 4.5, 2.5)
    upper = smoothstep(at[:, 1], 2, -1)
    colour = _tinted(colour, [1, 0.82, 0.82], rim)
    lash_line = (
        rim * smoothstep(half[:, 0], 16, 23) * (0.24 + 0.1 * grooves * (1 - upper) + 0.7 * upper)
    )
    colour = blend(colour, np.multiply(look.brows, 0.7), lash_line)
    colour = blend(colour, look.lips, 0.7 * spot(half, [15, 1.5, -9], [2.5, 2.5, 8]))

    brows = np.where(
        at[:, 0] > 0, *(sample(_brow(body, side), (half[:, :2] + [0, 48]) / 64) for side in "lr")
    ) * (at[:, 2] < 25)
    colour = blend(colour, look.brows, brows)
    paint = np.column_stack([colour, gloss * (1 - brows) * smoothstep(off_eye, 1, 5)])
    cover = hair.hair_cover(body, texels.position) * (1 - ears)
    hairy = cover > 0
    paint[hairy] = blend(paint[hairy], hair.paint_scalp(body, texels[hairy]), cover[hairy])
    return np.column_stack([paint, sum(lines.values()) * (1 - cover)])


def _marks(body: Body, at: np.ndarray) -> np.ndarray:
    """The melanin of freckles, age spots and a few moles."""
    look, random = body.character, body.random("moles")
    sunlit = 0.25 + spot(at[:, :2], [0, 20], [52, 22])
    marks = (
        look.freckles * 0.13 * sunlit * smoothstep(speckle(at + 5, 2.6) + 0.5 * sunlit, 1.4, 2.8)
    )
    marks += look.age * 0.09 * smoothstep(speckle(at + 50, 7) + 0.3 * speckle(at, 2), 1.8, 2.8)
    for _ in range(5):
        place = random.uniform([30, 18], [58, 165]) * [random.choice([-1, 1]), 1]
        marks += random.uniform(0.1, 0.28) * spot(at[:, :2], place, random.uniform(0.6, 1.1))
    return marks


def _age_lines(body: Body, at: np.ndarray, lines: dict[str, np.ndarray]) -> np.ndarray:
    """How much the lines that never leave darken the skin. They are kept faint."""
    age, (x, y, z) = body.character.age, at.T
    wander = 0.5 * noise(at, 12)
    by_eye = spot(np.column_stack([abs(x), y]), [38, 10], [22, 10]) * (z < 35)
    under_eye = y + 0.014 * (abs(x) - 31) ** 2 + wander
    bags = (
        sum(
            depth * (line(under_eye - height, 1.1) - 0.5 * line(under_eye - height - 2.4, 1.6))
            for height, depth in ((9, 0.045 + 0.04 * age), (13, 0.05 * age), (18, 0.09 * age))
        )
        * line(abs(x) - 31, 14)
        * (z < 20)
    )
    crepe = line(speckle(at, [16, 3.2, 16]), 0.35) - 0.28
    crepe *= by_eye + 0.4 * spot(at[:, :2], [0, -45], [55, 18]) + 0.2
    throat = y + 0.3 * z - body.mouth_height + 2 * wander
    rings = sum(line(throat - height, 1.3) for height in (76, 90)) * smoothstep(z, 90, 40)
    set_in = 0.22 * lines["forehead"] + 0.5 * lines["eyes"] + 0.45 * lines["fold"]
    return bags + age * (set_in + 0.06 * crepe) + (0.02 + 0.05 * age) * rings


def _beard(half: np.ndarray, mouth: float) -> np.ndarray:
    """Where it grows, from 0 to 1."""
    x, y, z = half.T
    top = mouth + np.interp(x, [0, 16, 27, 36, 52, 64, 70], [-19, -18, -10, -8, -18, -38, -60])
    beard = smoothstep(y + 1.5 * noise(half, 8) - top, -5, 9)
    beard *= smoothstep(y + 0.35 * z, mouth + 74, mouth + 46) * smoothstep(z, 70, 50)
    return beard * (1 - 0.75 * spot(half[:, :2], [17, mouth + 15], [11, 8]))


@cache
def _brow(body: Body, side: str) -> np.ndarray:
    """One eyebrow, hair by hair, on a 64 mm square that starts 48 mm above the eyes."""
    rng, per_mm, width = body.random(f"brow {side}"), 16, body.character.brow_width
    canvas = np.zeros((64 * per_mm,) * 2, np.uint8)
    for along in rng.uniform(0, 1, int(80 * width)) ** 1.1:
        thickness = width * np.interp(along, [0, 0.15, 0.6, 1], [0.95, 1, 0.9, 0.35])
        across = rng.normal(0, 0.28)
        arch = np.interp(along, [0, 0.2, 0.45, 0.62, 0.8, 1], [15.3, 17, 19.1, 20, 19.3, 16.2])
        root = np.array(
            [10.5 + 42 * along, 48 + body.character.brow_drop - arch + across * thickness]
        )
        angle = np.interp(along, [0, 0.15, 0.6, 1], [-1.1, -0.5, -0.05, 0.45]) + rng.normal(0, 0.16)
        angles = angle - 0.7 * across * min(5 * along, 1) + np.array([-0.15, 0.05, 0.25])
        steps = rng.uniform(1, 2) * np.column_stack([np.cos(angles), np.sin(angles)])
        darkness = np.interp(along, [0, 0.14, 0.8, 1], [0.4, 0.85, 1, 0.75]) * rng.uniform(0.7, 1)
        points = np.int32(np.cumsum([root, *steps], 0) * per_mm)
        cv2.polylines(canvas, [points], False, int(255 * darkness), 2)
    hairs, shadow = (cv2.GaussianBlur(canvas / 255, None, mm * per_mm) for mm in (0.2, 1))
    return np.minimum(0.85 * hairs + 0.6 * shadow, 0.95)


def _hand(body: Body, texels: Texels, colour: np.ndarray, gloss: np.ndarray) -> np.ndarray:
    to_left = np.where(texels.position[:, :1] < 0, [-1, 1, 1], 1)
    at, normal, hand = texels.position * to_left, texels.normal * to_left, body.points[lm.LEFT_HAND]
    frame = axes(
        hand[9] - hand[0], hand[5] - hand[17]
    )  # along the hand, to the thumb, and its back
    back = frame[2] * -np.sign(frame[2] @ (hand[12] - hand[9]))
    on_thumb = spot(at, hand[3], 0.03) + spot(at, hand[4], 0.02)
    nail_side = unit(back + 2 * on_thumb[:, None] * frame[1])
    palm_length = np.linalg.norm(hand[9] - hand[0])
    flat = (at - hand[0]) @ frame[:2].T / palm_length
    palm = smoothstep((normal * nail_side).sum(1), 0.2, -0.45) * smoothstep(flat[:, 0], -0.15, 0.1)
    colour = _tinted(colour, np.divide(body.character.palm, body.character.skin), palm)

    look, on_back = body.character, (1 - palm) * smoothstep(flat[:, 0], 0.95, 0.6)
    tendons = sum(
        line(flat[:, 1] - knuckle[1] * (0.35 + 0.65 * flat[:, 0] / knuckle[0]), 0.035) - 0.35
        for knuckle in (hand[lm.KNUCKLES] - hand[0]) @ frame[:2].T / palm_length
    )
    tendons = (tendons + 1) * on_back * smoothstep(flat[:, 0], 0.1, 0.6)
    colour = colour * (1 + look.detail * (0.025 + 0.025 * look.age) * tendons)[:, None]
    veins = line(noise((at - hand[0]) @ frame.T, [0.085, 0.028, 0.06]), 0.22) * on_back
    colour = _tinted(colour, [0.9, 0.94, 0.98], look.detail * (0.25 + 0.5 * look.age) * veins)
    spots = smoothstep(speckle(at, 0.005), 1.9, 2.8) * on_back
    colour = colour * np.exp(-np.outer(0.1 * look.age * spots, MELANIN))
    colour = _tinted(colour, FLUSH, look.detail * palm * (0.12 + 0.1 * speckle(at, 0.007)))

    creases = _palm_lines(flat + 0.004 * speckle(at, 0.012)[:, None]) * palm
    for finger in lm.FINGERS:
        colour = _tinted(colour, FLUSH, 0.45 * spot(at, hand[finger[-1]], 0.016))
        for place, joint in enumerate(finger[:-1]):
            along = (at - hand[joint]) @ unit(hand[joint + 1] - hand[joint]) - 0.002
            near = smoothstep(np.linalg.norm(at - hand[joint], axis=1), 0.0155, 0.012)
            knuckle = spot(at, hand[joint], 0.014) * (1 - palm)
            colour = _tinted(colour, [0.9, 0.8, 0.78], knuckle * (0.9 if place else 0.6))
            if place:
                creases += np.exp(-np.square(along / 0.0009)) * near * palm
                wrinkles = np.cos(along / 0.0022 * np.pi) ** 2 * np.exp(-np.square(along / 0.004))
                creases += 0.45 * wrinkles * near * (1 - palm)
            elif finger[0] in lm.KNUCKLES:
                base = hand[joint] + 0.6 * (hand[joint + 1] - hand[joint])
                along = (at - base) @ unit(hand[joint + 1] - hand[joint])
                creases += np.exp(-np.square(along / 0.0009)) * spot(at, base, 0.02) * palm
    colour = _tinted(colour, [0.78, 0.66, 0.63], 0.7 * creases)

    nails = sample(makehuman.mask("fingernails", 2048), texels.uv)
    colour = _tinted(colour, [0.85, 0.72, 0.7], 3 * nails * (1 - nails))
    colour = blend(colour, body.character.nails, smoothstep(nails, 0.5, 0.95))
    return np.column_stack([colour, 0.85 * gloss + 0.4 * nails])


def _palm_lines(flat: np.ndarray) -> np.ndarray:
    """The heart, head and life lines, in palm lengths along the hand and toward the thumb."""
    along, across = flat.T
    lines = [
        (along - (0.76 + 0.18 * across + 0.5 * across**2)) / smoothstep(across, 0.2, 0).clip(1e-3),
        (along - (0.64 + 0.42 * across)) / smoothstep(across, -0.35, -0.15).clip(1e-3),
        (across - (0.02 + 1.1 * (along - 0.25) ** 2)) / smoothstep(along, 0.8, 0.65).clip(1e-3),
    ]
    return 0.6 * sum(line(off, 0.011) for off in lines)
