"""A plain, loose top with a ribbed round neck, three-quarter sleeves and a hem at the hips."""

import numpy as np
from scipy.spatial import ConvexHull, KDTree

from baking import folds
from baking.body import Body
from baking.folds import Fold
from baking.hair import on_ear
from baking.patterns import line, noise, speckle, spot
from baking.surface import Surface, Texels
from signreenactor.motion.alignment import unit
from signreenactor.motion.curves import length, smoothstep

ARM = ("arm", "cuff", "palm", "hand")
HEM = 0.02  # metres below the pelvis
RIB = 0.019  # metres: the width of the collar and the cuffs
BACK = 0.8  # cloth whose normal points further back than this is never seen


def below_neckline(body: Body, points: np.ndarray) -> np.ndarray:
    x, y, z = (points - body.joint("neck")).T
    drop, slope = body.character.neckline
    return y - (drop - slope * z - 2.0 * x**2)


def above_cuff(body: Body, points: np.ndarray) -> np.ndarray:
    forearm = np.linalg.norm(body.joint("l-hand") - body.joint("l-elbow"))
    on_arm = abs(points[:, 0]) > body.joint("l-elbow")[0]
    return np.where(on_arm, (body.character.sleeve - body.along_forearm(points)) * forearm, 1)


def above_hem(body: Body, points: np.ndarray) -> np.ndarray:
    x, y, _ = (points - body.joint("pelvis")).T
    on_arm = (abs(x) > 0.27) & (y < 0.3)  # the feet stand as far out
    return np.where(on_arm, 1, HEM - 0.55 * x**2 + 0.003 * np.sin(31 * x + 1) - y)


def from_opening(body: Body, points: np.ndarray) -> np.ndarray:
    """Roughly how far inside the neckline and the cuffs; negative on bare skin."""
    return np.minimum(below_neckline(body, points), above_cuff(body, points))


def bare_skin(body: Body) -> Surface:
    bare = body.skin.touching(from_opening(body, body.skin.vertices) < 0.03)
    by_collar = line(below_neckline(body, bare.vertices), 0.02)  # where a hollow would leave a gap
    bare = bare.moved(bare.smoothed(bare.vertices, by_collar, 6))
    covered = smoothstep(from_opening(body, bare.vertices), 0, 0.02)
    return bare.moved(bare.vertices - 0.005 * covered[:, None] * bare.normals)


def make_top(body: Body) -> tuple[Surface, Surface, np.ndarray]:
    """The cloth, the strips that turn in at its openings, and its folds."""
    cloth = _draped(body)
    seen = (cloth.normals[:, 2] < BACK) | (cloth.vertices[:, 1] < body.joint("l-shoulder")[1] + 0.1)
    cloth = cloth.touching(seen | (body.share(cloth, *ARM) > 0.05))
    by_collar = smoothstep(below_neckline(body, cloth.vertices), 0.06, 0.03)
    behind = smoothstep(cloth.normals[:, 2], 0.3, 0.7)
    by_elbow = spot(_on_left(cloth.vertices), body.joint("l-elbow"), 0.07)
    cloth = cloth.refined(
        0.028 - 0.017 * by_collar - 0.02 * by_elbow + 0.04 * behind * (1 - by_elbow)
    )
    off_cuffs = smoothstep(above_cuff(body, cloth.vertices), 0.02, 0.05)
    cloth = cloth.moved(cloth.smoothed(cloth.vertices, off_cuffs, 3))
    cloth = cloth.clipped(_from_edge(body, cloth.vertices))
    cloth = cloth.moved(
        cloth.smoothed(cloth.vertices, below_neckline(body, cloth.vertices) < 0.012, 5)
    )
    creases = folds.scatter(cloth, _kinds_of_fold(body, cloth), body.random("top"))
    inside, normals = from_opening(body, cloth.vertices), cloth.smoothed(cloth.normals, 1, 6)
    lift = folds.lift(creases, cloth.vertices) * smoothstep(inside, RIB, 0.05)
    lift += (0.004 - lift.clip(None, 0)) * smoothstep(
        above_hem(body, cloth.vertices), 0.09, 0.03
    )  # off the trousers
    edge = _from_edge(body, cloth.vertices) < 0.008
    cloth = cloth.moved(cloth.vertices + normals * lift[:, None])
    # Each opening turns in, and ends inside the body.
    to_neck = body.joint("neck") + [0, 0.07, 0] - cloth.vertices
    at_neck = below_neckline(body, cloth.vertices)[:, None] < RIB
    inward = np.where(at_neck, 0.45 * to_neck, -0.02 * normals)
    turned = cloth.extruded(edge, inward)
    return cloth, turned.only(np.arange(len(cloth.triangles), len(turned.triangles))), creases


def _on_left(points: np.ndarray) -> np.ndarray:
    return np.column_stack([abs(points[:, 0]), points[:, 1:]])


def _from_edge(body: Body, points: np.ndarray) -> np.ndarray:
    return np.minimum(from_opening(body, points), above_hem(body, points))


def _draped(body: Body) -> Surface:
    """Smooth cloth that runs a little past its openings."""
    skin = body.skin.vertices
    spare = np.minimum(from_opening(body, skin) + 0.03, above_hem(body, skin) + 0.012)
    cloth = body.skin.touching(spare > 0)
    inside, on_arm = from_opening(body, cloth.vertices), body.share(cloth, *ARM)
    hanging = smoothstep(cloth.vertices[:, 1] - body.joint("l-shoulder")[1], 0, 0.16)
    ease = 0.0045 + (0.008 - 0.004 * on_arm) * hanging * smoothstep(inside, 0.015, 0.07)
    padded = cloth.vertices + cloth.smoothed(cloth.normals, 1, 12) * ease[:, None]
    cloth = _stretch_over(cloth, padded, inside < -0.004)
    snug = smoothstep(below_neckline(body, cloth.vertices), 0.035, 0.005)[:, None]
    cloth = cloth.moved(
        cloth.vertices + 0.5 * snug * (cloth.smoothed(padded, 1, 3) - cloth.vertices)
    )
    cloth = _hang(body, cloth, on_arm)
    x, y, z = (cloth.vertices - body.joint("l-shoulder") * [0, 1, 1]).T
    bust = line((abs(x) - 0.055).clip(0), 0.065) * line(y - 0.13, np.where(y < 0.13, 0.075, 0.09))
    bust *= body.character.bust * smoothstep(z, -0.02, -0.08)
    cloth = cloth.moved(cloth.vertices - np.outer(bust, [0, 0, 1]))
    waist = line(above_hem(body, cloth.vertices) - 0.19, 0.085) * (1 - on_arm)
    taken_in = body.character.waist * waist[:, None] * unit(cloth.normals * [1, 0, 1])
    cloth = cloth.moved(cloth.vertices - cloth.smoothed(taken_in, 1, 6))
    # A sleeve hangs from the point of the shoulder, and shows no muscle.
    deltoid = spot(_on_left(cloth.vertices), body.joint("l-shoulder") + [0.03, -0.01, 0], 0.085)
    return cloth.moved(cloth.smoothed(cloth.vertices, deltoid * smoothstep(inside, 0.02, 0.06), 4))


def make_plain_body(body: Body) -> Surface:
    """One surface from crown to knees, with no ears, as smooth as if it wore a close, long top."""
    hem = body.joint("pelvis")[1] - 0.01
    plain = body.skin.clipped(hem - body.skin.vertices[:, 1] + body.share(body.skin, *ARM))
    ears = np.zeros(len(plain.vertices))
    ears[plain.triangles[on_ear(plain.corner_uvs.mean(1))]] = 1
    ears = np.ceil(plain.averaging() @ (plain.averaging() @ ears) - 1e-9)
    plain = plain.moved(plain.smoothed(plain.vertices, 1.8 * ears, 600))
    inside = from_opening(body, plain.vertices)
    ease = plain.smoothed(plain.normals, 1, 12) * 0.003 * smoothstep(inside, 0, 0.04)[:, None]
    plain = _stretch_over(plain, plain.vertices + ease, inside < 0.01)
    plain = _hang(body, plain, body.share(plain, *ARM))
    above = len(plain.triangles)
    for _ in range(12):
        lowest = (plain.vertices[:, 1] > hem - 0.01) & (body.share(plain, *ARM) < 0.1)
        plain = plain.extruded(lowest, np.array([0, 0.03, 0]))
    x, y, z = (plain.vertices[plain.triangles[above:]] - body.joint("pelvis")).transpose(2, 0, 1)
    bearing = np.arctan2(x, -z)
    bearing += 2 * np.pi * (bearing < bearing.max(1, keepdims=True) - np.pi)
    plain.corner_uvs[above:] = np.stack([0.15 * bearing + 5, y], -1)
    return plain


def _stretch_over(cloth: Surface, padded: np.ndarray, pinned: np.ndarray) -> Surface:
    """Smooth the cloth as tension would, never letting it sink into the padded body."""
    average = cloth.averaging()
    # Anatomy does not show through: where the mesh is finest, it is smoothed most.
    spacing = KDTree(padded).query(padded, 20)[0][:, -1]
    fine = padded[(spacing < 0.012) & ~pinned]
    near_fine = smoothstep(KDTree(fine).query(padded)[0], 0.08, 0.03)
    padded = cloth.smoothed(padded, near_fine * ~pinned, 400)
    padded = cloth.smoothed(padded, ~pinned, 3)
    cloth = cloth.moved(padded)
    tree, normals = KDTree(padded), cloth.normals
    vertices = padded.copy()
    for _ in range(40):
        outward = cloth.moved(vertices).normals
        pull = ((average @ vertices - vertices) * outward).sum(1)
        vertices += outward * (0.6 * pull * ~pinned)[:, None]
        nearest = tree.query(vertices)[1]
        sunk = np.maximum(((padded[nearest] - vertices) * normals[nearest]).sum(1), 0)
        vertices += normals[nearest] * sunk[:, None]
    return cloth.moved(vertices)


def _hang(body: Body, cloth: Surface, on_arm: np.ndarray) -> Surface:
    """Let the body of the top fall from the chest to the hips, clear of the waist."""
    vertices, trunk = cloth.vertices, on_arm < 0.05
    armpit = body.joint("l-shoulder")[1] + 0.09
    planes = ConvexHull(vertices[trunk & (vertices[:, 1] > armpit - 0.08)]).equations
    outward = unit((vertices - body.joint("spine-3") + [0, 0, 0.03]) * [1, 0, 1])
    gap = -(vertices @ planes[:, :3].T + planes[:, 3]) / np.maximum(outward @ planes[:, :3].T, 1e-6)
    gap = np.where(outward @ planes[:, :3].T > 0.3, gap, 1).min(1).clip(0, 0.06)
    loose = smoothstep(vertices[:, 1], armpit - 0.09, armpit + 0.02) * smoothstep(on_arm, 0.2, 0)
    gap *= loose * (0.9 - 0.35 * outward[:, 0] ** 2)
    return cloth.moved(cloth.smoothed(vertices + outward * gap[:, None], loose, 12))


def _kinds_of_fold(body: Body, cloth: Surface) -> list[Fold]:
    at, on_arm = cloth.vertices, smoothstep(body.share(cloth, *ARM), 0.4, 0.9)
    mirror = np.where(at[:, :1] < 0, [-1, 1, 1], 1)
    shoulder, elbow, wrist = (body.joint(f"l-{name}") for name in ("shoulder", "elbow", "hand"))
    armpit, drop = shoulder + [-0.02, 0.075, -0.03], at[:, 1] - shoulder[1]
    front = (1 - on_arm) * smoothstep(cloth.normals[:, 2], 0.3, -0.2)
    from_armpit = length(at * mirror - armpit)
    limb = (
        unit(np.where(at[:, :1] * mirror[:, :1] > elbow[0], wrist - elbow, elbow - shoulder))
        * mirror
    )
    around = np.cross(limb, cloth.normals)
    upper_arm = on_arm * spot(at * mirror, (shoulder + 2 * elbow) / 3, 0.09)
    low = front * line(above_hem(body, at) - 0.085, 0.04)
    slant = np.column_stack([-0.9 * at[:, 0], np.ones(len(at)), np.zeros(len(at))])
    drape, by_ribs = (
        front * smoothstep(drop, 0.16, 0.28),
        front * line(drop - 0.23, 0.05) * at[:, 0] ** 4,
    )
    by_armpit = line(from_armpit - 0.035, 0.015) * (cloth.normals[:, 2] < 0) * (drop < 0.09)
    by_elbow = on_arm * spot(at * mirror, elbow - [0, 0, 0.02], 0.05)
    by_cuff = line(above_cuff(body, at) - 0.055, 0.022)
    return [
        Fold(11, drape, slant, 0.12, 0.2, 0.016, 0.0055),
        Fold(8, by_ribs, mirror * [-1, 2.2, 0], 0.12, 0.14, 0.009, 0.003),
        Fold(9, low * (0.003 + at[:, 0] ** 2), mirror * [-1, 0.35, 0], 0.2, 0.1, 0.008, 0.0028),
        Fold(10, by_armpit, at - (armpit + [0, 0.03, 0]) * mirror, 0.12, 0.055, 0.005, 0.0014),
        Fold(20, upper_arm, around + 1.6 * limb, 0.25, 0.09, 0.009, 0.0026),
        Fold(44, by_elbow, around, 0.3, 0.052, 0.0048, 0.002),
        Fold(24, by_cuff, around, 0.3, 0.05, 0.0065, 0.0024),
        Fold(140, drape + on_arm, slant, 0.7, 0.045, 0.005, 0.00035),
    ]


def paint_turned_edge(body: Body, texels: Texels) -> np.ndarray:
    return np.tile([*np.multiply(body.character.top, 0.75), 0], (len(texels.uv), 1))


def paint_top(body: Body, creases: np.ndarray, texels: Texels) -> np.ndarray:
    at, look = texels.position, body.character
    neck, cuff, hem = (each(body, at) for each in (below_neckline, above_cuff, above_hem))
    step = 0.001 * unit(np.cross(texels.normal, np.cross([0, 1, look.neckline[1]], texels.normal)))
    neck = neck / ((below_neckline(body, at + step) - neck) / 0.001).clip(0.5)  # along the cloth
    inside = np.minimum(neck, cuff)
    on_left = _on_left(at) - body.joint("l-shoulder")
    by_shoulder = smoothstep(on_left[:, 1], 0.11, 0.08)
    armhole = on_left @ [0.99, 0.14, 0] - 0.002 + (1 - by_shoulder)
    x, _, z = (at - body.joint("neck")).T
    ribs = np.where(neck < cuff, np.sin(np.arctan2(x, -z) * 95), speckle(at, 0.003))
    ribbed = smoothstep(inside, RIB + 0.001, RIB - 0.001)
    # A seam is a groove with a lit lip, and the cloth puckers beside it.
    puckers = 0.035 * speckle(at, 0.009)
    seams = sum(
        depth * (0.5 * line(off + 0.0028, 0.0018) - line(off, 0.0013))
        + puckers * line(off, 0.007) * depth * 5
        for off, depth in ((inside - RIB, 0.2), (armhole, 0.12), (hem - 0.022, 0.08))
    )
    knit = 0.016 * speckle(at, 0.0022) + look.heather * speckle(at, [0.009, 0.0022, 0.009])
    knit += 0.004 * noise(at, 0.03) + ribbed * (0.035 * ribs - 0.03)
    rolled = 0.05 * line(inside - 0.005, 0.003) - 0.18 * smoothstep(
        np.minimum(inside, hem), 0.003, 0
    )
    relief = folds.relief(creases, at) * smoothstep(inside, RIB, 0.035)
    depth = 0.5 + 36 / np.mean(look.top)  # folds on dark cloth need more contrast to show
    shade = 1 + depth * (relief + knit + seams + rolled)
    return np.column_stack([np.outer(shade, look.top), np.zeros(len(at))])
