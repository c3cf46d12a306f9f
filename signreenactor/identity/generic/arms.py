"""Arms of the built-in lengths. Hands keep their place on the body, and their contacts."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.identity.constraints import nearest_pairs
from signreenactor.identity.generic.habits import Habits, small_part
from signreenactor.identity.generic.hands import cluster, extremity, resized
from signreenactor.identity.generic.limbs import across, pose_chain
from signreenactor.media.mocap.alignment import Aligned
from signreenactor.motion.alignment import unit
from signreenactor.motion.curves import envelope, length, limited, smoothed, smoothstep
from signreenactor.motion.marker_sets import LEFT, RIGHT

# Lengths are in mm, and directions are the right arm's.
HANGING = np.array([0.09, 0.1, -0.96])  # a resting wrist from its shoulder, in arm's lengths
RESTING = 0.68, 0.85  # arm's lengths below the shoulder: a hand surely signs, or surely rests
FIDGET = 70  # a resting hand's smaller movements are habit
REST = 25  # how far strangers' resting places differ
SPACE = 12  # and their signing spaces
REACH = 0.05  # and the sizes of their movements, as a logarithm
SWIVEL = np.radians(6)  # and their elbows' carriage
HELD_SWIVEL = np.radians(6)  # an elbow's usual swivel is habit up to this
ELBOW_DIRECTION = np.array([0.45, -0.5, -0.75])
AT_HEAD = 200, 330  # from the head's centre, a hand is surely at it, or surely not
AT_TRUNK = 170, 260  # and the same from the spine
TOUCHING = 70, 180  # and between the nearest markers of two arms
EASING = 0.08  # seconds
STRAIGHT = 0.8  # of its length, at which an arm counts as straight
ARMS_OUT, ARMS_DOWN = 0.45, 0.2  # the sine of an arm's angle from the body
OPENING = 3.0  # seconds in which a calibration pose is left
T_POSE, T_POSE_SPREAD = np.radians([65, 25])
ELEVATION = np.array([-10, 0, 35])  # of a shoulder, with its arm raised
PROTRACTION = np.array([-10, 25, 0])  # and with it stretched forwards
HAND_TURN = np.radians(5)  # how far strangers' resting hands differ


@dataclass
class _Arm:
    """Paths are (frames, 3) in the trunk's frame. `own` are the source's three joints."""

    side: int
    own: np.ndarray
    lengths: np.ndarray  # (2, frames, 1) the upper arm's and the forearm's
    shoulder: np.ndarray
    wrist: np.ndarray
    extension: np.ndarray  # (frames, 1) the reach that the source's elbow gives, in arm's lengths
    bend: np.ndarray  # which way the elbow points
    hand: dict[int, np.ndarray]  # each marker's offset from the wrist

    def joints(self) -> tuple[np.ndarray, np.ndarray]:
        """The elbow and the wrist, by two-bone inverse kinematics."""
        upper, fore = self.lengths
        towards = unit(self.wrist - self.shoulder)
        reach = length(self.wrist - self.shoulder)[:, None]
        # Near a straight arm, the least change of reach would fling the elbow about.
        usual = self.extension * (upper + fore)
        reach = usual + limited(reach - usual, 0.9 * (upper + fore - usual) + 1e-6)
        reach = reach.clip(abs(upper - fore) + 1e-6, upper + fore + 1e-6)
        along = (upper**2 - fore**2 + reach**2) / (2 * reach)
        out = np.sqrt(np.maximum(upper**2 - along**2, 0)) * unit(across(self.bend, towards))
        return self.shoulder + along * towards + out, self.shoulder + reach * towards


def pose_arms(clip: Aligned, local: np.ndarray, posed: np.ndarray, habits: Habits) -> None:
    """Fill in the arms of `posed`, which has its trunk. Both arrays are in their trunk's frame."""
    arms, space = [], (SPACE * habits.posture(3), np.exp(REACH * habits.posture(3)))
    for side in (LEFT, RIGHT):
        if all(len(clip.of(part, side=side)) for part in ("shoulder", "elbow", "wrist")):
            arms.append(_arm(clip, local, posed, side, habits, *space))
        else:
            pose_chain(clip, local, posed, ("shoulder", "elbow", "wrist", "hand"), side)
    if len(arms) == 2:
        _redraw_t_pose(arms, clip.rate, habits)
    for arm in arms:
        _lift_shoulder(clip, arm, posed, habits)
    if len(arms) == 2:
        for _ in range(2):
            _keep_contact(arms, local, clip.rate)
    for arm in arms:
        elbow, wrist = arm.joints()
        markers = clip.of("elbow", side=arm.side)
        posed[:, markers] = elbow[:, None] + cluster(clip, markers, local)
        for marker, offset in arm.hand.items():
            posed[:, marker] = wrist + offset


def _arm(
    clip: Aligned,
    local: np.ndarray,
    posed: np.ndarray,
    side: int,
    habits: Habits,
    space: np.ndarray,
    reach: np.ndarray,
) -> _Arm:
    markers = [clip.of(part, side=side) for part in ("shoulder", "elbow", "wrist")]
    own = np.array([local[:, each].mean(1) for each in markers])
    own = habits.steadied(own.swapaxes(0, 1)).swapaxes(0, 1)
    built = length(np.diff([clip.template[each].mean(0) for each in markers], axis=0))
    bones = length(np.diff(own, axis=0))
    pairs = zip(np.diff(own, axis=0), built, strict=True)
    lengths = length(np.array([resized(bone, wanted, not clip.is_flat) for bone, wanted in pairs]))
    growth = lengths.sum(0).mean() / max(np.median(bones.sum(0)), 1e-6)
    shoulder, mirror = posed[:, markers[0]].mean(1), np.array([side, not clip.is_flat, 1])
    hand = extremity(clip, local, markers[2], "hand", side)
    tip = np.mean(list(hand.values()), 0)
    own_tip = local[:, list(hand)].mean(1) - local[:, markers[2]].mean(1)
    wrist, is_free = _placed(clip, local, posed, own[2] + own_tip, growth)
    wrist = wrist - tip

    hanging = shoulder + HANGING * mirror * built.sum()
    resting = smoothed(
        smoothstep((shoulder - wrist)[:, 2] / built.sum(), *RESTING), EASING, clip.rate
    )[:, None]
    signing = 1 - resting
    usual = _weighted_mean(wrist - hanging, resting**4)
    fidget = small_part(habits.slow(wrist - hanging - usual), FIDGET)
    moves = wrist - _weighted_mean(wrist, signing)
    moved = limited(moves * (reach - 1) + space * [side, 1, 1], 4 * SPACE)
    change = resting * (REST * habits.posture(3) - habits.removal * (usual + fidget))
    change += is_free * signing * moved
    wrist = wrist + change * abs(mirror)

    towards, natural = unit(own[2] - own[0]), ELBOW_DIRECTION * mirror
    bend = across(own[1] - own[0], towards)
    if not clip.is_flat:
        natural_here = across(natural, towards)
        swivel = np.arctan2(
            (np.cross(natural_here, bend) * towards).sum(-1), (natural_here * bend).sum(-1)
        )
        held = _weighted_mean(swivel[:, None], signing * length(bend)[:, None] / 100)
        turn = SWIVEL * habits.posture(1) - habits.removal * held.clip(-HELD_SWIVEL, HELD_SWIVEL)
        bend = Rotation.from_rotvec(towards * turn).apply(bend)
    at_rest = habits.removal * resting
    bend = (1 - at_rest) * bend + (5 + 50 * at_rest) * (
        natural + 0.3 * habits.posture(3) * abs(mirror)
    )
    extension = (length(own[2] - own[0]) / (bones.sum(0) + 1e-6))[:, None]
    extension += at_rest * (length(HANGING) - habits.slow(extension))
    extension = np.minimum(extension, 1)
    arm = _Arm(side, own, lengths[..., None], shoulder, wrist, extension, bend, hand)
    if not clip.is_flat and length(tip).min() > 1:
        _turn_hand(arm, tip, at_rest, habits)
    return arm


def _lift_shoulder(clip: Aligned, arm: _Arm, posed: np.ndarray, habits: Habits) -> None:
    """A shoulder rises and comes forward with its arm, which damping its habits took away."""
    offset = smoothed(arm.wrist - arm.shoulder, EASING, clip.rate)
    lift = (
        smoothstep(offset[:, 1:], 0, 500)[:, :1] * PROTRACTION
        + smoothstep(offset[:, 2:], -400, 400) * ELEVATION
    )
    lift = habits.removal * lift * [arm.side, not clip.is_flat, 1] * np.exp(0.5 * habits.posture(3))
    posed[:, clip.of("shoulder", side=arm.side)] += lift[:, None]
    arm.shoulder = arm.shoulder + lift


def _turn_hand(arm: _Arm, tip: np.ndarray, at_rest: np.ndarray, habits: Habits) -> None:
    """A resting hand hangs in line with its forearm. In place."""
    elbow, wrist = arm.joints()
    own = unit(tip)
    loose = len(arm.hand) == 2  # two points, as a Kinect's, have noise and no shape
    wanted = unit(habits.steadied(own)) if loose else own
    wanted = unit(wanted + at_rest * habits.slow(unit(wrist - elbow) - wanted))
    wanted = unit(
        wanted + (1 if loose else at_rest) * HAND_TURN * (habits.wander(3) + habits.posture(3))
    )
    turn = Rotation.from_quat(np.c_[np.cross(own, wanted), 1 + 1e-9 + (own * wanted).sum(-1)])
    arm.hand = {marker: turn.apply(offset) for marker, offset in arm.hand.items()}


def _placed(
    clip: Aligned, local: np.ndarray, posed: np.ndarray, hand: np.ndarray, growth: float
) -> tuple[np.ndarray, np.ndarray]:
    """Where `hand` is on the new body, by the nearest parts, and (frames, 1) how free of them."""
    head = clip.of("face") if len(clip.of("face")) else clip.of("head")
    groups = [clip.of("shoulder", side=side) for side in (LEFT, RIGHT)] + [head]
    groups = [markers for markers in (*groups, clip.of("pelvis", "hip")) if len(markers)]
    before, after = (
        np.array([smoothed(points[:, markers].mean(1), EASING, clip.rate) for markers in groups])
        for points in (local, posed)
    )
    distances = length(hand - before)
    weights = (distances + 50) ** -4.0
    # What is near a part keeps its distance, and what is far goes with the arm's length.
    scales = 1 + (growth - 1) * smoothstep(distances, *AT_HEAD)
    places = after + scales[..., None] * (hand - before)
    placed = (weights[..., None] * places).sum(0) / weights.sum(0)[:, None]
    from_spine = length(placed - [0, 0, 1] * placed.clip(0, 500))
    is_free = smoothstep(from_spine, *AT_TRUNK)
    if len(head):
        is_free *= smoothstep(length(hand - local[:, head].mean(1)), *AT_HEAD)
    return placed, 1 - envelope(1 - is_free, EASING, clip.rate)[:, None]


def _redraw_t_pose(arms: list[_Arm], rate: float, habits: Habits) -> None:
    """A take that opens by lowering both arms from a calibration pose gets a stranger's."""
    offsets = np.array([arm.wrist - arm.shoulder for arm in arms])
    outwards = unit(offsets)[..., 0] * [[arm.side] for arm in arms]
    spread = np.minimum.accumulate(outwards, 1)
    is_straight = length(offsets[:, 0]) > STRAIGHT * np.array([a.lengths[:, 0].sum() for a in arms])
    lowered = spread[:, : round(OPENING * rate)].min(1)
    if not (is_straight & (spread[:, 0] > ARMS_OUT) & (lowered < ARMS_OUT)).all():
        return
    height, ahead = T_POSE + T_POSE_SPREAD * habits.posture(1)[0], 0.3 * habits.posture(1)[0]
    for arm, offset, out, least in zip(arms, offsets, spread, lowered, strict=True):
        least = max(least, ARMS_DOWN)
        fade = habits.removal * np.clip((out - least) / (out[0] - least), 0, 1)[:, None]
        new = unit(
            np.array([arm.side * np.sin(height), ahead * offset[:, 1].any(), -np.cos(height)])
        )
        turned = unit(unit(offset) + fade * (new - unit(offset[0])))
        arm.wrist = arm.shoulder + turned * length(offset)[:, None]


def _keep_contact(arms: list[_Arm], local: np.ndarray, rate: float) -> None:
    """Shift both wrists so that the nearest points of the hands and forearms stay as near."""
    sources, outputs = [], []
    along = np.linspace(0, 0.75, 4)[:, None]
    for arm in arms:
        elbow, wrist = arm.joints()
        forearms = [a[:, None] + along * (b - a)[:, None] for a, b in (arm.own[1:], (elbow, wrist))]
        hand = np.stack(list(arm.hand.values()), 1) + wrist[:, None]
        sources.append(np.concatenate([forearms[0], local[:, list(arm.hand)]], 1))
        outputs.append(np.concatenate([forearms[1], hand], 1))
    source, output = np.concatenate(sources, 1), np.concatenate(outputs, 1)
    left, right = np.split(np.arange(source.shape[1]), [sources[0].shape[1]])
    first, second = nearest_pairs(source, left, right).T
    frames = np.arange(len(source))
    wanted, now = (points[frames, first] - points[frames, second] for points in (source, output))
    nearness = envelope(smoothstep(length(wanted), *TOUCHING[::-1]), EASING, rate)[:, None]
    shift = nearness * smoothed(wanted - now, EASING / 2, rate) / 2
    arms[0].wrist, arms[1].wrist = arms[0].wrist + shift, arms[1].wrist - shift


def _weighted_mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return (values * weights).sum(0) / (weights.sum() + 1e-6)
