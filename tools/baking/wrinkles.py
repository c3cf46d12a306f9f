"""The wrinkle map, and where each blendshape brings it out."""

import numpy as np

from baking.body import Body
from baking.patterns import noise, side_share, spot
from signreenactor.motion.curves import smoothstep
from signreenactor.motion.face import EXPRESSIONS


def wrinkle_weights(
    body: Body, points: np.ndarray, teeth: np.ndarray, tongue: np.ndarray
) -> np.ndarray:
    """(E, n): how much each blendshape deepens the map at these points. Below 0, it lights them."""
    at = body.on_head(points)
    x, y, z = at.T
    flat, down = np.column_stack([abs(x), y]), y - body.mouth_height
    skin = smoothstep(z, 45, 25) * smoothstep(abs(x), 75, 65) * ~(teeth | tongue)
    low = np.column_stack([abs(x), down])
    forehead = smoothstep(y, -24, -30) * smoothstep(y, -85, -70) * skin
    glabella = spot(flat, [4, -14], [20, 15]) * skin
    bridge = spot(flat, [4, 6], [13, 12]) * skin
    eye_corner = spot(flat, [42, 8], [22, 11]) * skin
    fold = spot(low, [26, -10], [13, 22]) * skin
    dimple = spot(low, [28, 5], [8, 11]) * skin
    chin = spot(low, [0, 26], [20, 15]) * skin
    lips = spot(low, [0, 0], [17, 15]) * skin
    regions = {
        "browInnerUp": 0.9 * forehead * smoothstep(abs(x), 40, 15),
        "browOuterUp": 0.9 * forehead,
        "browDown": 1.7 * glabella,
        "eyeSquint": 1.3 * eye_corner,
        "noseSneer": 1.2 * fold + 1.6 * bridge + 0.4 * glabella,
        "mouthSmile": 1.3 * fold + 0.8 * eye_corner - 0.04 * teeth,
        "mouthUpperUp": 0.6 * fold - 0.06 * teeth,
        "mouthFrown": 1.2 * dimple + 0.4 * chin,
        "mouthPress": 1.3 * dimple + 0.7 * chin,
        "mouthShrugLower": 1.5 * chin,
        "cheekSuck": 1.6 * spot(low, [45, -3], [11, 24]) * skin,
        # Lips that reach forward put the teeth in shadow.
        "mouthPucker": 1.3 * (teeth | tongue) + 1.2 * lips,
        "mouthFunnel": 0.7 * (teeth | tongue),
        "tongueOut": -1.9 * tongue,
    }
    weights = np.zeros((len(EXPRESSIONS), len(points)))
    for stem, region in regions.items():
        for side in ("", "Left", "Right"):
            if stem + side in EXPRESSIONS:
                weights[EXPRESSIONS.index(stem + side)] = region * side_share(x, side)
    return weights


def wrinkle_lines(at: np.ndarray, mouth_height: float) -> dict[str, np.ndarray]:
    """How much each family of lines darkens (n, 3) points, given in head millimetres."""
    x, y = abs(at[:, 0]), at[:, 1]
    down = y - mouth_height

    def line(distance: np.ndarray, width: float) -> np.ndarray:
        return np.exp(-np.square(distance / width))

    level = y + 2.2 * np.sin(x / 17) ** 2 + 0.5 * noise(at, 18)
    fold = x - np.interp(down, [-28, -16, -4, 6, 16], [17, 25, 30, 31, 29])
    fan = sum(line(y - 2 - slope * (x - 40), 1) for slope in (-0.2, 0.25, 0.75))
    return {
        "forehead": 0.17
        * sum(line(level + height, 1.4) for height in (35, 43, 51))
        * smoothstep(x, 52, 28),
        "glabella": 0.36 * line(x - 6 + 0.1 * (y + 15), 1.7) * line(y + 17, 10)
        + 0.1 * line(x - 15, 9) * line(y + 9, 5),
        "bridge": 0.2 * sum(line(y - h - 0.45 * x, 1.2) for h in (-2, 4, 10)) * line(x, 11),
        "eyes": 0.15 * fan * line(x - 52, 6)
        + 0.15 * line(y - 12.5 + 0.012 * (x - 31) ** 2, 1.5) * line(x - 32, 14),
        "fold": 0.2 * line(fold, 2.2) * smoothstep(down, -32, -22) * smoothstep(down, 20, 0),
        "chin": 0.16 * line(down - 17 - 0.012 * x**2, 2.2) * line(x, 17)
        + 0.06 * noise(at, 3).clip(0) * line(down - 29, 8) * line(x, 15),
        "lips": 0.09 * np.sin(at[:, 0] * 0.9) ** 4 * line(abs(down) - 9, 5) * line(x, 17),
        "hollow": 0.22 * line(x - 45 + 0.2 * down, 8) * line(down + 3, 18),
    }
