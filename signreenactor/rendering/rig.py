"""The puppet's bones, posed straight from the landmarks."""

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import axes, procrustes, unit
from signreenactor.motion.proportions import hand_size

_ARM = ["shoulder", "upper_arm", "forearm", "mid_forearm", "cuff", "palm"]
_ARM += [f"hand_{tip}" for _, tip in lm.HAND_BONES]
BONES = ["hips", "chest", "head"] + [f"{side}_{b}" for side in ("left", "right") for b in _ARM]
# Since format 3, helper bones that spread a joint's bend. They come last, so no index has moved.
BONES += ["upper_chest"]
BONES += [f"{side}_{b}" for side in ("left", "right") for b in ("upper_arm_root", "wrist_cuff")]
WRIST_ROUNDING = 0.015  # of a hand's size: how far a bent wrist cuts its corner

# The landmark pairs whose capsules cast moving shadows.
LIMBS = [
    (hand.start + base, hand.start + tip) for hand in lm.HANDS for base, tip in lm.HAND_BONES
] + [*zip(lm.ELBOWS, lm.WRISTS, strict=True), *zip(lm.SHOULDERS, lm.ELBOWS, strict=True)]

Bone = tuple[Rotation, np.ndarray, np.ndarray]
"""Over a run of frames: the turn from the bind pose, the (frames, 3, 4) map that places the bone's
axis, and the (frames,) scale of the flesh around it."""


def pose_bones(points: np.ndarray, bind: np.ndarray) -> np.ndarray:
    """(frames, len(BONES), 17): each bone's map, then its quaternion, then its scale."""
    points, bind = points.astype(np.float64), bind.astype(np.float64)[None]
    hips, chest = (_trunk(points, bind, line) for line in (lm.HIPS, lm.SHOULDERS))
    head = _head(points, bind)
    bones, helpers = [hips, chest, head], [_upper_chest(bind, chest, head)]
    for side in range(2):
        hand = _hand(points[:, lm.HANDS[side]], bind[:, lm.HANDS[side]])
        *arm, root = _arm(points, bind, side, chest[0], hand[0])
        bones += arm + hand
        helpers += [root, _wrist(points, bind, side, arm[-1], hand[0])]
    rows = [
        np.column_stack([place.reshape(-1, 12), turn.as_quat(), scale])
        for turn, place, scale in bones + helpers
    ]
    return np.stack(rows, 1).astype(np.float32)


def _bone(
    turn: Rotation, posed: np.ndarray, bind: np.ndarray, scale: np.ndarray | None = None
) -> Bone:
    """A bone through one joint, or stretched between two; joints are (frames, 1 or 2, 3)."""
    scale = np.ones(len(posed)) if scale is None else scale
    linear = turn.as_matrix() * scale[:, None, None]
    if posed.shape[1] == 2:
        axis = bind[0, 1] - bind[0, 0]
        shortfall = posed[:, 1] - posed[:, 0] - linear @ axis
        linear = linear + shortfall[:, :, None] * axis / (axis @ axis)
    shift = posed[:, 0] - linear @ bind[0, 0]
    return turn, np.concatenate([linear, shift[:, :, None]], 2), scale


def _swing(parent: Rotation, posed: np.ndarray, bind: np.ndarray) -> Rotation:
    """The parent's turn, and then the least further turn that points the bone the right way."""
    start = parent.apply(unit(bind[0, 1] - bind[0, 0]))
    end = unit(posed[:, 1] - posed[:, 0])
    half_way = np.column_stack([np.cross(start, end), 1 + 1e-6 + (start * end).sum(1)])
    return Rotation.from_quat(half_way) * parent


def _turn_between(posed_axes: np.ndarray, bind_axes: np.ndarray) -> Rotation:
    return Rotation.from_matrix(posed_axes.transpose(0, 2, 1) @ bind_axes)


def _trunk(points: np.ndarray, bind: np.ndarray, line: list[int]) -> Bone:
    def frame(pose: np.ndarray) -> np.ndarray:
        spine = pose[:, lm.HIPS].mean(1) - pose[:, lm.SHOULDERS].mean(1)
        return axes(pose[:, line[0]] - pose[:, line[1]], spine)

    posed_centre, bind_centre = (pose[:, line].mean(1, keepdims=True) for pose in (points, bind))
    return _bone(_turn_between(frame(points), frame(bind)), posed_centre, bind_centre)


def _head(points: np.ndarray, bind: np.ndarray) -> Bone:
    posed, rest = points[:, lm.RIGID_FACE], bind[:, lm.RIGID_FACE]
    fit = procrustes(rest, posed)
    turn = Rotation.from_matrix(fit.rotation).inv()
    centres = posed.mean(1, keepdims=True), rest.mean(1, keepdims=True)
    return _bone(turn, *centres, fit.scale[:, 0, 0])


def _upper_chest(bind: np.ndarray, chest: Bone, head: Bone) -> Bone:
    """Turns with the chest, but goes where the head takes the top of the neck."""
    neck = bind[:, lm.SHOULDERS].mean(1, keepdims=True)
    neck[..., 1] = bind[:, [lm.LOWER_LIP], 1]
    return _bone(chest[0], (head[1] @ np.append(neck, 1))[:, None], neck)


def _arm(
    points: np.ndarray, bind: np.ndarray, side: int, chest: Rotation, palm: Bone
) -> list[Bone]:
    joints = [lm.SHOULDERS[side], lm.ELBOWS[side], lm.HANDS[side].start]
    posed, rest = points[:, joints], bind[:, joints]
    limbs, rest_limbs = unit(np.diff(posed, axis=1)), unit(np.diff(rest, axis=1))
    rest_hinge = unit(np.cross(rest_limbs[:, 0], rest_limbs[:, 1]))
    # A straight arm shows no hinge, so it leans on the one that the shoulder would give it.
    untwisted = _swing(chest, posed[:, :2], rest[:, :2])
    hinge = np.cross(limbs[:, 0], limbs[:, 1]) + 0.3 * untwisted.apply(rest_hinge[0])
    upper = _turn_between(axes(limbs[:, 0], hinge), axes(rest_limbs[:, 0], rest_hinge))
    lower = _swing(upper, posed[:, 1:], rest[:, 1:])

    # The forearm shares out the twist between the elbow and the hand.
    twist = (_swing(palm[0], posed[:, 1:], rest[:, 1:]) * lower.inv()).as_rotvec()
    forearm = [
        _bone(
            Rotation.from_rotvec(twist * share) * lower,
            posed[:, 1:],
            rest[:, 1:],
            1 + (palm[2] - 1) * share,
        )
        for share in (0.0, 0.5, 1.0)
    ]
    shoulder = _bone(chest, posed[:, :1], rest[:, :1])
    upper_arm, root = (_bone(turn, posed[:, :2], rest[:, :2]) for turn in (upper, untwisted))
    return [shoulder, upper_arm, *forearm, root]


def _wrist(points: np.ndarray, bind: np.ndarray, side: int, cuff: Bone, palm: Bone) -> Bone:
    """Half way between the cuff and the palm, and inside their bend, which it rounds to an arc."""
    wrist = lm.HANDS[side].start
    axis = unit(bind[0, wrist] - bind[0, lm.ELBOWS[side]])
    inward = (palm[0].apply(axis) - cuff[0].apply(axis)) * hand_size(bind[:, lm.HANDS[side]])
    turn = Rotation.from_rotvec((palm[0] * cuff[0].inv()).as_rotvec() / 2) * cuff[0]
    place = points[:, wrist] + WRIST_ROUNDING * inward
    return _bone(turn, place[:, None], bind[:, [wrist]], palm[2])


def _hand(posed: np.ndarray, bind: np.ndarray) -> list[Bone]:
    def frame(hand: np.ndarray) -> np.ndarray:
        return axes(hand[:, lm.KNUCKLES].mean(1) - hand[:, lm.WRIST], hand[:, 5] - hand[:, 17])

    scale = hand_size(posed) / hand_size(bind)
    turns = {lm.WRIST: _turn_between(frame(posed), frame(bind))}
    bones = [_bone(turns[lm.WRIST], posed[:, :1], bind[:, :1], scale)]
    for base, tip in lm.HAND_BONES:
        ends = posed[:, [base, tip]], bind[:, [base, tip]]
        turns[tip] = _swing(turns[base], *ends)
        bones.append(_bone(turns[tip], *ends, scale))
    return bones
