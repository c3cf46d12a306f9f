"""How each expression moves the face, and the creases that it brings out."""

import numpy as np

from baking import makehuman
from baking.body import Body
from baking.patterns import noise, spot
from signreenactor.motion.curves import smoothstep
from signreenactor.motion.face import EXPRESSIONS


def shape(body: Body, name: str) -> np.ndarray:
    """The offsets of MakeHuman's vertices."""
    if name == "jawDrop":
        return 0.4 * (makehuman.face_unit("jawOpen") + makehuman.face_unit("mouthClose"))
    offsets = makehuman.face_unit(name).copy()
    x, y, z = body.on_head(body.vertices).T
    if name.startswith("mouthSmile"):
        offsets[:, 1] *= 0.75  # wider than it is high
    if name.startswith("eyeBlink"):
        offsets *= 0.85  # the whole of it would press the lids past each other
    if name.startswith(("browOuterUp", "browDown")):
        # Signers move the whole brow, not only one end, and the forehead with it.
        across = x if name.endswith("Left") else -x
        whole = (
            smoothstep(across, -14, 16)
            * smoothstep(across, 70, 42)
            * smoothstep(y, -6, -17)
            * smoothstep(y, -80, -24)
        )
        drop = -0.005 if "Up" in name else 0.0022 * smoothstep(across, 60, 25)
        offsets *= 0.45
        offsets[:, 1] += drop * whole * smoothstep(z, 40, 10)
    return offsets


def creasing(body: Body, points: np.ndarray, in_mouth: np.ndarray) -> np.ndarray:
    """(E, n): how much each expression deepens the creases at these points."""
    at = body.on_head(points)
    x, y, z = at.T
    on_face = smoothstep(z, 45, 25) * smoothstep(abs(x), 75, 65) * ~in_mouth
    forehead = smoothstep(y, -24, -30) * smoothstep(y, -85, -70) * on_face
    between_brows = spot(at[:, :2], [0, -14], [22, 13]) * on_face
    cheek = smoothstep(y, 15, 25) * smoothstep(y, 95, 80) * smoothstep(abs(x), 8, 16) * on_face
    regions = {
        "browInnerUp": 0.3 * forehead,
        "browOuterUp": 0.7 * forehead,
        "browDown": 1.3 * between_brows,
        "mouthSmile": 1.4 * cheek,
        "mouthUpperUp": 0.6 * cheek,
        "noseSneer": 0.8 * cheek + between_brows,
        # Lips that reach forward put the teeth in shadow.
        "mouthPucker": 1.3 * in_mouth,
        "mouthFunnel": 0.7 * in_mouth,
    }
    amounts = np.zeros((len(EXPRESSIONS), len(points)))
    for stem, region in regions.items():
        for side, share in {
            "": 1,
            "Left": smoothstep(x, -10, 10),
            "Right": smoothstep(x, 10, -10),
        }.items():
            if stem + side in EXPRESSIONS:
                amounts[EXPRESSIONS.index(stem + side)] = region * share
    return amounts


def paint_creases(body: Body, points: np.ndarray) -> np.ndarray:
    """The lines of the forehead, between the brows, and from the nose past the mouth."""
    at = body.on_head(points)
    x, y = abs(at[:, 0]), at[:, 1]

    def line(distance: np.ndarray, width: float) -> np.ndarray:
        return np.exp(-np.square(distance / width))

    level = y + 2.2 * np.sin(x / 17) ** 2 + 0.5 * noise(at, 18)
    forehead = sum(line(level + height, 1.3) for height in (35, 43, 51)) * smoothstep(x, 50, 25)
    frown = line(x - 5.5 + 0.08 * (y + 15), 1.3) * line(y + 17, 9)
    down = y - body.mouth_height
    fold = line(x - np.interp(down, [-26, -14, -2, 12], [19, 28, 33, 33]), 2.4)
    return (
        0.16 * forehead
        + 0.3 * frown
        + 0.1 * fold * smoothstep(down, -28, -20) * smoothstep(down, 14, -4)
    )
