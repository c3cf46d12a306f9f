"""How each blendshape moves the face: MakeHuman's units, and correctives where those are weak."""

from functools import cache

import numpy as np

from baking import makehuman
from baking.body import Body
from baking.patterns import side_share, spot
from signreenactor.motion.curves import smoothstep

# The units and correctives that make up a blendshape. Any other is the face unit of its name.
RECIPES = {
    "browDown": {"browDown": 0.25, "eyebrows-down": 0.22, "furrow": 1.15, "eyeBlink": 0.06},
    "browInnerUp": {"browInnerUp": 0.6, "eyebrows-inner-up": 0.9},
    "browOuterUp": {"browOuterUp": 0.4, "browInnerUp": 0.35, "raise": 1},
    "eyeBlink": {"eyeBlink": 0.85},  # the whole of it would press the lids past each other
    "eyeSquint": {"eyeSquint": 0.85, "eyeBlink": 0.14, "cheekSquint": 0.6, "cheek lift": 0.4},
    "noseSneer": {"noseSneer": 1, "nose-elevation": 0.8, "mouth-elevation": 0.15, "snarl": 1},
    "mouthSmile": {"mouthSmile": 0.5, "mouth-corner-puller": 0.2, "mouthDimple": 0.25}
    | {"mouth-upward-retraction": 0.15, "cheek lift": 1, "eyeSquint": 0.3, "widen": 1},
    "mouthFrown": {"mouthFrown": 0.8, "mouth-depression": 0.55},
    "mouthStretch": {"mouthStretch": 0.8, "mouth-retraction": 0.25},
    "mouthPucker": {"mouthPucker": 0.7, "mouth-pursing": 0.5, "mouthFunnel": 0.08},
    "mouthPress": {"mouthPress": 0.3, "thin lips": 1, "mouthShrugLower": 0.35},
    "mouthRollLower": {"mouthRollLower": 0.7, "thin lower lip": 1},
    "mouthShrugLower": {"mouthShrugLower": 1, "mouth-eversion": 0.35, "mouthFrown": 0.3},
    "mouthUpperUp": {"mouthUpperUp": 0.8, "mouth-elevation": 0.25, "mouth-upward-retraction": 0.1}
    | {"lip lift": 1},
    "jawDrop": {"jawOpen": 0.4, "mouthClose": 0.4},
    "cheekPuff": {"cheekPuff": 0.55, "puff": 1, "mouthPucker": 0.3, "thin lips": 0.3},
    "cheekSuck": {"hollow": 1, "mouthPucker": 0.35, "jawOpen": 0.13, "mouthClose": 0.13},
    "tongueOut": {"jawOpen": 0.22, "tongue": 1},
}


def shape(body: Body, name: str) -> np.ndarray:
    """The offsets of MakeHuman's vertices."""
    return sum(terms(body, name))


def terms(body: Body, name: str) -> list[np.ndarray]:
    """The offsets that add up to a blendshape."""
    stem = name.removesuffix("Left").removesuffix("Right")
    if stem not in RECIPES:
        return [makehuman.face_unit(name)]
    share = side_share(body.on_head(body.vertices)[:, :1], name.removeprefix(stem))
    share = share * (body.character.squint_reach if stem == "eyeSquint" else 1)
    correctives = _correctives(body)
    return [
        weight * share * (correctives[part] if part in correctives else makehuman.both_sides(part))
        for part, weight in RECIPES[stem].items()
    ]


@cache
def _correctives(body: Body) -> dict[str, np.ndarray]:
    at = body.on_head(body.vertices)
    x, y, z = at.T
    out, across, seam = np.sign(x), abs(x), body.mouth_height + 0.7
    half = np.column_stack([across, y - seam, z])
    skin = np.isin(np.arange(len(at)), makehuman.group("body")) * smoothstep(z, 50, 20)
    # Signers move the whole brow, not only one end, and the forehead with it.
    brow = smoothstep(across, 72, 48) * smoothstep(y, -5, -17) * smoothstep(y, -85, -26) * skin
    inner = smoothstep(across, 58, 18)
    cheek = spot(at[:, :2] * np.column_stack([out, np.ones_like(x)]), [40, 30], [22, 17]) * skin
    lips = smoothstep(across, 36, 22) * smoothstep(z, -8, -20) * skin
    # The red of the lips turns in, and the skin around them follows.
    tall = body.character.lip_height
    to_seam = tall * np.interp((y - seam) / tall, [-26, -8, 0, 10, 34], [0, 4.2, 0, -5.4, 0]) * lips
    flat = tall * np.interp((y - seam) / tall, [-16, -5, 6, 20], [0, 3, 3, 0]) * lips
    jowl = spot(half, [46, -9, 4], [27, 30, 50]) * skin
    hollow = spot(half, [44, -4, -2], [14, 20, 30]) * skin
    corner = spot(half, [26, 0, -16], [18, 14, 25]) * skin
    nose = spot(half, [14, -30, -26], [16, 20, 25]) * skin
    # The stock unit lifts the sides of the upper lip more than its middle.
    with_jaw = makehuman.face_unit("jawOpen")[:, 1]
    above_seam = smoothstep(with_jaw / abs(with_jaw).max(), 0.25, 0.1)
    mid_lip = spot(half[:, :2], [0, 0], [15, 14]) * smoothstep(z, 15, 0) * skin * above_seam
    still = np.zeros_like(x)
    moves = {
        "furrow": (-3.2 * brow * inner * np.tanh(x / 9), brow * (3 + 2 * inner), -2 * brow * inner),
        "raise": (still, -5.5 * brow, still),
        "cheek lift": (0.8 * out * cheek, -3 * cheek, -2.5 * cheek),
        "widen": (2.5 * corner * np.tanh(x / 15), still, still),
        "lip lift": (still, -2.6 * mid_lip, still),
        "snarl": (still, -2 * nose, still),
        "thin lips": (still, to_seam, flat),
        "thin lower lip": (still, to_seam * (y > seam) * 0.8, flat * (y > seam)),
        "puff": (10 * np.tanh(x / 35) * jowl, still, -8 * jowl),
        "hollow": (-9 * out * hollow, still, 9 * hollow),
        "tongue": _tongue_out(at, seam),
    }
    return {name: np.column_stack(move) * body.millimetre for name, move in moves.items()}


def _tongue_out(at: np.ndarray, seam: float) -> tuple[np.ndarray, ...]:
    """Between the teeth at half strength, and at full over the lower lip."""
    x, y, z = at.T
    tongue = np.isin(np.arange(len(at)), makehuman.group("helper-tongue"))
    front = smoothstep(z, 55, 5) * tongue
    droop = np.interp(z, [-13, -3, 10, 30], [3, -4, -8, -6])
    return -0.12 * x * front, (droop + 0.25 * (seam - y)) * front, -54 * front
