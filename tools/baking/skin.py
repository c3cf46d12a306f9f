"""Paint the skin of the face and hands."""

import cv2
import numpy as np

from baking import hair, makehuman
from baking.body import Body
from baking.eyes import eyeball_radius
from baking.patterns import blend, noise, sample, spot
from baking.surface import Texels
from baking.wrinkles import wrinkle_lines
from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import axes, unit
from signreenactor.motion.curves import smoothstep

FLUSH = np.array([1.0, 0.84, 0.84])


def paint_skin(body: Body, texels: Texels) -> np.ndarray:
    at = texels.position
    mottle = 0.007 * noise(at, 0.02) + 0.007 * noise(at, 0.005) + 0.011 * noise(at, 0.0018)
    colour = _tinted(
        np.outer(1 + mottle, body.character.skin), FLUSH, 0.12 + 0.06 * noise(at + 1, 0.014)
    )
    paint = np.column_stack([colour, 0.5 + 0.07 * noise(at, 0.002)])
    on_hand = abs(at[:, 0]) > body.joint("l-elbow")[0]
    for region, painter in ((on_hand, _hand), (~on_hand, _head)):
        part = Texels(at[region], texels.normal[region], texels.uv[region])
        paint[region] = painter(body, part, paint[region, :3], paint[region, 3])
    lines = sum(wrinkle_lines(body.on_head(at), body.mouth_height).values())
    return np.column_stack([paint, lines * (1 - hair.hair_cover(body, at))])


def _tinted(colour: np.ndarray, tint: np.ndarray | list[float], amount: np.ndarray) -> np.ndarray:
    return blend(colour, colour * tint, amount)


def _head(body: Body, texels: Texels, colour: np.ndarray, gloss: np.ndarray) -> np.ndarray:
    look, at = body.character, body.on_head(texels.position)
    half = np.column_stack([abs(at[:, 0]), at[:, 1:]])
    lips, ears, inner = (
        sample(makehuman.mask(n, 2048), texels.uv) for n in ("lips", "ears", "inside-mouth")
    )
    mouth = body.mouth_height

    flush = (
        0.5 * spot(half, [42, 30, -12], [22, 18, 30])
        + 0.4 * spot(half, [0, 28, -42], 16)
        + 0.5 * ears
    )
    colour = _tinted(colour, FLUSH, flush + 0.2 * spot(half, [0, mouth + 28, -24], 16))
    sockets = 0.7 * spot(half, [31, -7, -14], [19, 8, 20]) + 0.5 * spot(
        half, [22, 8, -14], [14, 7, 20]
    )
    colour = _tinted(colour, [0.86, 0.82, 0.83], sockets)
    gloss = gloss * (
        0.8 + 0.7 * spot(half, [0, 18, -40], [12, 26, 30]) + 0.3 * spot(half, [0, -45, -25], 35)
    )

    # The jaw's shadow, which keeps the chin apart from the neck whichever way the head turns.
    jawline = at[:, 1] + 0.42 * at[:, 2] - mouth
    under_jaw = (
        smoothstep(jawline, 26, 42)
        * smoothstep(at[:, 1] - mouth, 85, 38)
        * smoothstep(at[:, 2], -18, 0)
    )
    colour = _tinted(colour, [0.76, 0.7, 0.68], under_jaw * smoothstep(at[:, 2], 90, 50))

    beard = smoothstep(at[:, 1] + 0.4 * np.maximum(half[:, 0] - 30, 0), mouth - 19, mouth - 9)
    beard *= smoothstep(at[:, 1] + 0.35 * at[:, 2], mouth + 62, mouth + 42) * smoothstep(
        at[:, 2], 62, 45
    )
    beard *= 1 - 0.7 * spot(half, [24, mouth + 6, -20], [22, 12, 40])
    colour = blend(colour, look.hair, look.stubble * beard * (0.7 + 0.3 * noise(at, 1.4)))

    creases = 1 + 0.035 * noise(at, [1.6, 12, 12])
    colour = blend(colour, np.outer(creases, look.lips), smoothstep(lips, 0.15, 0.85))
    colour = blend(colour, (104, 40, 44), inner)
    gloss = gloss + 0.3 * lips

    # The rims of the lids are the skin that lies on the eyeball.
    off_eye = np.linalg.norm(half - [30, 0, 0], axis=1) - eyeball_radius(body) / body.millimetre
    lash_line = (
        smoothstep(off_eye, 3.0, 1.2)
        * smoothstep(np.abs(at[:, 1]), 9, 5)
        * smoothstep(half[:, 0], 15, 21)
    )
    colour = blend(
        colour, np.multiply(look.hair, 0.7), lash_line * (0.35 + 0.5 * smoothstep(at[:, 1], 2, -1))
    )
    colour = blend(colour, (196, 116, 110), 0.7 * spot(half, [15, 1.5, -9], [2.5, 2.5, 8]))

    brows = sample(_brow(look.brow_width), (half[:, :2] + [0, 48]) / 64) * (at[:, 2] < 25)
    colour = blend(colour, np.multiply(look.hair, 0.8), brows)
    paint = np.column_stack([colour, gloss * (1 - brows) * smoothstep(off_eye, 1, 5)])
    return blend(
        paint,
        hair.hair_colour(body, texels.position),
        hair.hair_cover(body, texels.position) * (1 - ears),
    )


def _brow(width: float) -> np.ndarray:
    """One eyebrow, hair by hair, on a 64 mm square that starts 48 mm above the eyes."""
    rng, per_mm = np.random.default_rng(1), 16
    canvas = np.zeros((64 * per_mm,) * 2, np.uint8)
    for along in rng.uniform(0, 1, int(130 * width)) ** 1.15:
        thickness = width * np.interp(along, [0, 0.15, 0.6, 1], [0.7, 0.9, 0.85, 0.25])
        across = rng.uniform(-0.5, 0.5)
        arch = np.interp(along, [0, 0.2, 0.45, 0.62, 0.8, 1], [16.2, 17.6, 19.4, 20, 19, 15])
        root = np.array([11 + 42 * along, 48 - arch + across * thickness])
        angle = (
            np.interp(along, [0, 0.15, 0.6, 1], [-1.2, -0.5, 0, 0.55])
            - 0.6 * across
            + rng.normal(0, 0.12)
        )
        tip = root + rng.uniform(2.5, 4.5) * np.array([np.cos(angle), np.sin(angle)])
        darkness = int(255 * np.interp(along, [0, 0.12, 0.85, 1], [0.3, 0.8, 0.95, 0.7]))
        cv2.line(
            canvas, *(tuple((p * per_mm).astype(int).tolist()) for p in (root, tip)), darkness, 2
        )
    return np.minimum(1.2 * cv2.GaussianBlur(canvas / 255, None, 0.4 * per_mm), 0.95)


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

    creases = _palm_lines(flat) * palm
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
    return np.column_stack([colour, 0.7 * gloss + 0.5 * nails])


def _palm_lines(flat: np.ndarray) -> np.ndarray:
    """The heart, head and life lines, in palm lengths along the hand and toward the thumb."""
    along, across = flat.T
    lines = [
        (along - (0.76 + 0.18 * across + 0.5 * across**2)) / smoothstep(across, 0.2, 0).clip(1e-3),
        (along - (0.64 + 0.42 * across)) / smoothstep(across, -0.35, -0.15).clip(1e-3),
        (across - (0.02 + 1.1 * (along - 0.25) ** 2)) / smoothstep(along, 0.8, 0.65).clip(1e-3),
    ]
    return 0.7 * sum(np.exp(-np.square(line / 0.012)) for line in lines)
