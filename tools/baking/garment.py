"""A plain, loose top with a round neck and three-quarter sleeves."""

import numpy as np
from scipy.spatial import ConvexHull, KDTree

from baking.body import Body
from baking.hair import on_ear
from baking.patterns import noise, spot
from baking.surface import Surface, Texels
from signreenactor.motion.alignment import unit
from signreenactor.motion.curves import smoothstep

SLEEVE_END = 0.62  # of the way from elbow to wrist
ARM = ("arm", "cuff", "palm", "hand")


def below_neckline(body: Body, points: np.ndarray) -> np.ndarray:
    x, y, z = (points - body.joint("neck")).T
    return y - (0.008 - 0.58 * z - 2.0 * x**2)


def above_cuff(body: Body, points: np.ndarray) -> np.ndarray:
    forearm = np.linalg.norm(body.joint("l-hand") - body.joint("l-elbow"))
    on_arm = abs(points[:, 0]) > body.joint("l-elbow")[0]
    return np.where(on_arm, (SLEEVE_END - body.along_forearm(points)) * forearm, 1)


def from_opening(body: Body, points: np.ndarray) -> np.ndarray:
    """Roughly how far inside the neckline and the cuffs; negative on bare skin."""
    return np.minimum(below_neckline(body, points), above_cuff(body, points))


def bare_skin(body: Body) -> Surface:
    return body.skin.touching(from_opening(body, body.skin.vertices) < 0.02)


def make_top(body: Body) -> Surface:
    hem = body.joint("pelvis")[1] - 0.01
    skin = body.skin.vertices
    cloth = body.skin.clipped(np.minimum(from_opening(body, skin), hem - skin[:, 1]))
    inside = from_opening(body, cloth.vertices)
    at_hem = cloth.vertices[:, 1] > hem - 0.01
    on_arm = body.share(cloth, *ARM)
    hanging = smoothstep(cloth.vertices[:, 1] - body.joint("l-shoulder")[1], 0, 0.14)
    ease = 0.005 + 0.004 * hanging * smoothstep(inside, 0.015, 0.08)
    padded = cloth.vertices + _smoothed(cloth, cloth.normals, 1, 12) * ease[:, None]
    padded = _smoothed(cloth, padded, smoothstep(inside, 0.012, 0.004), 8)
    cloth = _stretch_over(cloth, padded, inside < 0.004)
    cloth = _hang(body, cloth, on_arm)
    lift = _folds(body, cloth.vertices, broad_only=True) * smoothstep(inside, 0.02, 0.07)
    cloth = cloth.moved(cloth.vertices + cloth.normals * lift[:, None])
    # The openings turn in to meet the skin, and the hem runs on out of the picture.
    offsets = np.where(at_hem[:, None], [0, 0.3, 0], -0.008 * _smoothed(cloth, cloth.normals, 1, 8))
    return cloth.extruded(at_hem | (inside < 0.004), offsets)


def make_plain_body(body: Body) -> Surface:
    """One surface from crown to knees, with no ears, as smooth as if it wore a close, long top."""
    hem = body.joint("pelvis")[1] - 0.01
    plain = body.skin.clipped(hem - body.skin.vertices[:, 1] + body.share(body.skin, *ARM))
    ears = np.zeros(len(plain.vertices))
    ears[plain.triangles[on_ear(plain.corner_uvs.mean(1))]] = 1
    ears = np.ceil(plain.averaging() @ (plain.averaging() @ ears) - 1e-9)
    plain = plain.moved(_smoothed(plain, plain.vertices, 1.8 * ears, 600))
    inside = from_opening(body, plain.vertices)
    ease = _smoothed(plain, plain.normals, 1, 12) * 0.003 * smoothstep(inside, 0, 0.04)[:, None]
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


def _smoothed(
    cloth: Surface, values: np.ndarray, where: np.ndarray | float, passes: int
) -> np.ndarray:
    average = cloth.averaging()
    for _ in range(passes):
        values = values + 0.5 * np.reshape(where, (-1, 1)) * (average @ values - values)
    return values


def _stretch_over(cloth: Surface, padded: np.ndarray, pinned: np.ndarray) -> Surface:
    """Smooth the cloth as tension would, never letting it sink into the padded body."""
    average = cloth.averaging()
    # Anatomy does not show through: where the mesh is finest, it is smoothed most.
    spacing = KDTree(padded).query(padded, 20)[0][:, -1]
    fine = padded[(spacing < 0.012) & ~pinned]
    near_fine = smoothstep(KDTree(fine).query(padded)[0], 0.08, 0.03)
    padded = _smoothed(cloth, padded, near_fine * ~pinned, 400)
    padded = _smoothed(cloth, padded, ~pinned, 3)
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
    return cloth.moved(_smoothed(cloth, vertices + outward * gap[:, None], loose, 12))


def _folds(body: Body, points: np.ndarray, broad_only: bool = False) -> np.ndarray:
    """The height of the folds: long ones down the body, and rings at the elbows and cuffs."""
    shoulder, elbow = body.joint("l-shoulder"), body.joint("l-elbow")
    on_arm = smoothstep(abs(points[:, 0]), shoulder[0] + 0.03, shoulder[0] + 0.08)
    drop = points[:, 1] - shoulder[1]
    slanted = points + np.outer(0.5 * points[:, 0] * drop + 0.006 * noise(points, 0.15), [1, 0, 0])
    hanging = (
        0.0022 * noise(slanted, [0.06, 0.45, 0.12]) * smoothstep(drop, 0.04, 0.3) * (1 - on_arm)
    )
    if broad_only:
        return hanging
    hanging += 0.0006 * noise(slanted, [0.025, 0.2, 0.06]) * smoothstep(drop, 0, 0.3) * (1 - on_arm)
    on_left = np.column_stack([abs(points[:, 0]), points[:, 1:]])
    reach = np.linalg.norm(on_left - shoulder, axis=1) + 0.006 * noise(points, 0.06)
    rings = noise(np.column_stack([reach * 5, points[:, 2], points[:, 0] + points[:, 1]]), 0.1)
    bunched = (
        0.3 + spot(on_left, elbow, 0.09) + 0.8 * smoothstep(above_cuff(body, points), 0.1, 0.03)
    )
    return hanging + 0.0009 * rings * bunched * on_arm


def paint_top(body: Body, texels: Texels) -> np.ndarray:
    at = texels.position
    inside = 1.5 * from_opening(body, at)
    ribbed = smoothstep(inside, 0.021, 0.018)
    height = _folds(body, at)
    slope = (_folds(body, at + [-0.0007, -0.0007, 0]) - height) / 0.001
    relief = (25 * height - 0.4 * slope) * smoothstep(inside, 0.02, 0.04)
    on_left = np.column_stack([abs(at[:, 0]), at[:, 1:]]) - body.joint("l-shoulder")
    armhole = np.exp(-np.square((on_left @ [0.98, 0.12, 0] - 0.012) / 0.0016)) * (
        on_left[:, 1] < 0.1
    )
    seams = np.exp(-np.square((inside - 0.02) / 0.0015)) + 0.6 * armhole
    knit = 0.014 * noise(at, [0.002, 0.005, 0.002]) + 0.006 * noise(at, 0.012)
    depth = 0.45 + 40 / np.mean(
        body.character.top
    )  # folds on dark cloth need more contrast to show
    shade = 1 + depth * (relief.clip(-0.25, 0.2) + knit - 0.2 * seams - 0.05 * ribbed)
    return np.column_stack([np.outer(shade, body.character.top), np.zeros(len(at))])
