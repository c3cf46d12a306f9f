"""Give the hands a depth, and join them to the shoulders with arms of the target's lengths."""

import numpy as np
from scipy.special import softmax

from signreenactor.cores import threaded
from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import axes, procrustes, unit
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import chunks, envelope, excess, length, smoothed, smoothstep
from signreenactor.motion.proportions import Proportions

STRAIGHT, FOLDED = 0.99, 0.45  # the wrist from the shoulder, as shares of the arm's length
CHEEKS = [205, 425]
SWIVELS = np.linspace(-np.pi, np.pi, 48, endpoint=False)


def _bones(target: Proportions) -> np.ndarray:
    """The lengths of the upper arm, the forearm and the palm."""
    joints = [lm.SHOULDERS[0], lm.ELBOWS[0], lm.LEFT_HAND.start, lm.LEFT_HAND.start + 9]
    return length(np.diff(target.rest_points[joints], axis=0))


def settle_depth(
    target: Proportions,
    output: Motion,
    close: np.ndarray,
    left_in_front: np.ndarray,
    on_face: np.ndarray | float = 0,
    shifts: np.ndarray | float = 0,
) -> None:
    """Move each hand clear of the body, and before or behind the other as in the source.

    `close` and `left_in_front` are a performance's `hand_contact` and `left_in_front`. Hands
    that are `on_face` come back to it. An arm whose hand was brought into the picture by `shifts`
    swings forward, and so stays as straight as it was.
    """
    upper, fore, palm = _bones(target)
    reach = STRAIGHT * (upper + fore)
    shoulders, wrists = output.points[:, lm.SHOULDERS], output.hands[:, :, lm.WRIST]
    span = wrists[..., :2] - shoulders[..., :2]
    too_far = excess(length(span) - 0.98 * reach, 0.01 * reach)
    pulls = unit(span) * too_far[..., None]
    pulls += close[:, None, None] * pulls[:, ::-1]  # hands that meet are brought in together
    output.hands[..., :2] -= pulls[:, :, None]

    # An arm whose hand was brought in keeps its outline, only smaller.
    elbows = output.points[:, lm.ELBOWS, :2] - shoulders[..., :2]
    before, after = span - shifts, span - pulls
    kept = ((length(after) + palm) / (length(before) + palm)).clip(max=1)
    along = ((elbows * before).sum(-1) / (np.square(before).sum(-1) + palm**2)).clip(0, 1)[
        ..., None
    ]
    elbows = along * after + (elbows - along * before) * kept[..., None]
    output.points[:, lm.ELBOWS, :2] = shoulders[..., :2] + elbows

    # A limb that looks short is pointing at the camera. If only the upper arm does, that is as
    # often a matter of build.
    forward = _hidden(fore, after - elbows)
    sure = np.maximum(np.square(forward / fore), smoothstep(kept, 1, 0.92))
    forward += (1 + sure) / 2 * _hidden(upper, elbows)
    forward = np.maximum(forward, _hidden(FOLDED * reach, 0.7 * span))
    within_reach = -envelope(-_hidden(reach, after), 0.08, output.rate)
    forward = np.minimum(smoothed(forward, 0.12, output.rate), within_reach)
    ahead = forward - shoulders[..., 2]

    needed, over_arm, lead = np.empty((3, len(output), 2))
    for frames in chunks(len(output)):
        needed[frames] = _clearance(output[frames], target, palm)
        over_arm[frames] = _lead_over_forearm(output[frames], fore, palm)
        lead[frames] = _lead(left_in_front[frames], output.hands[frames], palm)
    clear = envelope(needed, 0.06, output.rate)
    ahead = np.maximum(ahead, clear)
    # Beside the head there is nothing to clear, and a hand stops level with the cheeks.
    cheeks = -output.face[:, CHEEKS, 2].mean(1, keepdims=True)
    ahead -= on_face * np.maximum(ahead - np.maximum(clear, cheeks), 0)
    ahead += smoothed(close, 0.05, output.rate)[:, None] * (ahead.max(1, keepdims=True) - ahead)
    ahead += _up_to_the_other(ahead, lead, palm, output.rate)
    for margin, seconds in ((over_arm, 0.06), (lead, 0.02)):
        ahead += envelope(np.maximum(ahead[:, ::-1] + margin - ahead, 0), seconds, output.rate)
    ahead = np.maximum(ahead, ahead[:, ::-1] + lead)
    output.hands[..., 2] -= ahead[..., None]
    output.points[:, lm.WRISTS] = output.hands[:, :, lm.WRIST]


def _hidden(bone: float, seen: np.ndarray) -> np.ndarray:
    return np.sqrt(np.maximum(bone**2 - np.square(length(seen)), 0))


def _up_to_the_other(ahead: np.ndarray, lead: np.ndarray, palm: float, rate: float) -> np.ndarray:
    """(frames, 2): how far the rear hand comes forward, so that hands that overlap also touch."""
    slack = (ahead - ahead[:, ::-1] - lead).clip(0, 4 * palm)
    return smoothed((slack * smoothstep(slack, 1.6 * palm, 0.8 * palm))[:, ::-1], 0.06, rate)


def _surfaces(output: Motion, target: Proportions) -> tuple[np.ndarray, np.ndarray]:
    """The posed (frames, n, 3) covers of the head and of the torso."""
    rest, trunk = target.rest_points, lm.SHOULDERS + lm.HIPS
    head = procrustes(rest[lm.RIGID_FACE], output.face[:, lm.RIGID_FACE])
    torso = procrustes(rest[trunk], output.points[:, trunk])
    return head(target.head_surface), torso(target.torso_surface)


def _intrusion(points: np.ndarray, surface: np.ndarray, width: float) -> np.ndarray:
    """How far (frames, n, 3) points lie behind the surface, thickened by `width` all round."""
    flat, cover = points[..., :2], surface[..., :2]
    apart = -2 * flat @ cover.transpose(0, 2, 1)  # large, so it is worked on in place
    apart += np.square(flat).sum(-1)[..., None]
    apart += np.square(cover).sum(-1)[:, None]
    apart /= 1.5 * width
    apart += surface[:, None, :, 2]
    return points[..., 2] - apart.min(-1) + width


def _clearance(output: Motion, target: Proportions, palm: float) -> np.ndarray:
    """(frames, 2): how far forward each wrist must be for the whole hand to clear the body."""
    hands = output.hands.reshape(len(output), 42, 3)
    inside = _intrusion(hands, np.concatenate(_surfaces(output, target), 1), 0.25 * palm)
    return inside.reshape(-1, 2, 21).max(-1).clip(-4 * palm)


def _lead_over_forearm(output: Motion, fore: float, palm: float) -> np.ndarray:
    """Like `_lead`, for a hand that was seen across the other forearm, and so is in front of it."""
    wrists, elbows = output.hands[:, ::-1, lm.WRIST], output.points[:, lm.ELBOWS[::-1]]
    to_elbow = elbows - wrists
    to_elbow[..., 2] = 0.5 * _hidden(fore, to_elbow[..., :2])
    arms = wrists[:, :, None] + np.linspace(0.3, 1, 5)[:, None] * to_elbow[:, :, None]
    offsets = output.hands[:, :, :, None] - arms[:, :, None]
    across = smoothstep(length(offsets[..., :2]) / palm, 0.9, 0.35)
    lead = (offsets[..., 2] + palm * (0.7 - 4 * (1 - across))).max((2, 3))
    cover = across.sum((2, 3)) * output.seen[:, :2]
    return np.where(cover > cover[:, ::-1], lead, -np.inf)


def _lead(left_in_front: np.ndarray, hands: np.ndarray, palm: float) -> np.ndarray:
    """(frames, 2): how far the front hand's wrist must be ahead of the other's; else -inf."""
    apart = length(hands[:, 0, :, None, :2] - hands[:, 1, None, :, :2]) / palm
    behind = hands[:, 0, :, None, 2] - hands[:, 1, None, :, 2]
    room = palm * (0.22 - 4 * smoothstep(apart, 0.25, 1.2))
    lead = np.column_stack([(sign * behind + room).max((1, 2)) for sign in (1, -1)])
    return np.where(np.column_stack([left_in_front, ~left_in_front]), lead, -np.inf)


def place_elbows(target: Proportions, output: Motion) -> None:
    """Of the elbows that fit, take one near the source's, outside the body, with an easy wrist."""
    upper, fore, palm = _bones(target)
    wrists, span = (
        output.points[:, lm.WRISTS],
        output.points[:, lm.WRISTS] - output.points[:, lm.SHOULDERS],
    )
    # A hand at the limit of its reach brings the shoulder forward with it.
    depth = _hidden(STRAIGHT * (upper + fore), span[..., :2])
    span[..., 2] = np.clip(span[..., 2], -depth, depth)
    output.points[:, lm.SHOULDERS] = wrists - span

    distance = length(span).clip(abs(upper - fore) + 1)[..., None]
    along = (upper**2 - fore**2 + distance**2) / (2 * distance)
    centres, radii = wrists - span + unit(span) * along, np.sqrt(np.maximum(upper**2 - along**2, 0))
    swivels = threaded(
        lambda run: _swivel(output[run], target, centres[run], radii[run], span[run]),
        chunks(len(output)),
    )
    outward = np.concatenate(list(swivels), dtype=span.dtype)
    outward = axes(span, smoothed(outward, 0.1, output.rate))[..., 1, :]
    output.points[:, lm.ELBOWS] = centres + radii * outward


def _swivel(
    output: Motion, target: Proportions, centres: np.ndarray, radii: np.ndarray, span: np.ndarray
) -> np.ndarray:
    """(frames, 2, 3): the direction from each arm's axis to its elbow."""
    palm = _bones(target)[2]
    relaxed = np.array([[0.3, 0.75, 0.5], [-0.3, 0.75, 0.5]])  # out, down and back
    circle = np.column_stack([np.cos(SWIVELS), np.sin(SWIVELS)]) @ axes(span, relaxed)[..., 1:, :]
    elbows = centres[:, :, None] + radii[..., None] * circle
    wrists = output.hands[:, :, [lm.WRIST]]

    from_source = length(elbows[..., :2] - output.points[:, lm.ELBOWS, None, :2]) / palm
    torso = _surfaces(output, target)[1]
    inside = sum(
        np.maximum(_intrusion(joint.reshape(len(output), -1, 3), torso, 0.3 * palm) / palm, 0)
        for joint in (elbows, (elbows + wrists) / 2)
    )
    straightness = (unit(wrists - elbows) * unit(output.hands[:, :, [9]] - wrists)).sum(-1)
    cost = 10 * np.square(from_source) + 3 * np.reshape(inside, from_source.shape)
    cost += 8 * np.square(np.maximum(0.6 - straightness, 0)) - 2.5 * np.cos(SWIVELS)
    return (softmax(-cost, -1)[..., None] * circle).sum(2)
