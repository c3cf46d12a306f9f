"""What the hand network makes of generated signs, beside the truth."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.rendering.renderer import PuppetRenderer
from signreenactor.rendering.scene import Camera
from signreenactor.target.store import open_target
from signreenactor.tracking.crop import Crop
from signreenactor.tracking.hand import HandDetection, HandLandmarker, hand_crop

from .camera import Look, filmed, poses_of
from .poses import KINDS, Body, sign

TARGET = "navy"  # benchmarks/holds.py draws another
SIGNS_A_SHARD = 250
KIND_SHARES = (0.4, 0.3, 0.06, 0.24)
LOOSE_SHARE = 0.25
SHOULDER_PIXELS = (65, 210)
SMALLEST_CROP = 0.6  # shoulder widths

Arrays = dict[str, np.ndarray]


def load_shards(folder: Path, numbers: range) -> Arrays:
    """Those that the folder lacks are made. Points are as each reading's `Crop.to_unit` gives."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in numbers:
        if not (path := folder / f"{number}.npz").exists():
            rows = list(_readings(number))
            np.savez(path, **{name: np.float16([row[name] for row in rows]) for name in rows[0]})
    shards = [np.load(folder / f"{number}.npz") for number in numbers]
    return {name: np.concatenate([shard[name] for shard in shards]) for name in shards[0]}


@cache
def _tools() -> tuple[PuppetRenderer, HandLandmarker]:
    target = open_target(TARGET)
    return PuppetRenderer(target.mesh, target.proportions), HandLandmarker()


def _readings(seed: int) -> Iterator[dict]:
    (renderer, landmarker), random = _tools(), np.random.default_rng([0, seed])
    target = renderer.proportions
    bodies = [Body(target, random.uniform(0.85, 1.25)) for _ in range(SIGNS_A_SHARD)]
    kinds = random.choice(len(KINDS), len(bodies), p=KIND_SHARES)
    signs = [sign(b, KINDS[k], random, LOOSE_SHARE) for b, k in zip(bodies, kinds, strict=True)]
    frames = [body.points(one.arms) for body, one in zip(bodies, signs, strict=True)]
    for frame in frames:
        _vary_fingers(frame, random)
    for kind, one, points, pose in zip(
        kinds, signs, frames, poses_of(renderer, frames), strict=True
    ):
        width = np.exp(random.uniform(*np.log(SHOULDER_PIXELS)))
        hands = np.concatenate([points[lm.HANDS[side], :2] for side in np.flatnonzero(one.raised)])
        corner, zoom = hands.min(0) - 0.4 * target.shoulder_width, width / target.shoulder_width
        size = np.int32(zoom * np.ptp(hands, axis=0) + 0.8 * width).tolist()
        camera = Camera(tuple(size), zoom, tuple(corner))
        picture = filmed(Look(renderer, camera, random).picture(pose), random)
        points, raised = camera.project(points), one.raised
        if random.random() < 0.5:
            picture, points, raised = (
                picture[:, ::-1].copy(),
                _mirrored(points, size[0]),
                raised[::-1],
            )
        other = None
        for side in random.permutation(np.flatnonzero(raised)):
            truth = points[lm.HANDS[side]]
            hiding = other if kind > 1 and random.random() < 0.2 else None
            crop = _shaken(hand_crop(truth), 1, width, random)
            for look, shake in enumerate((0.25, 1, 0)):
                other = landmarker(picture, crop, hiding)
                yield _row(other, points, width) | {"side": side, "look": look, "kind": kind}
                is_lost = other.presence < 0.3 or other.snug.mismatch(hand_crop(truth)) > 0.9
                crop = _shaken(hand_crop(truth) if is_lost else other.snug, shake, width, random)


def _vary_fingers(points: np.ndarray, random: np.random.Generator) -> None:
    """In place: longer or shorter fingers."""
    factors = random.normal(1, 0.05) * random.normal(1, 0.025, (5, 1, 1))
    for hand in lm.HANDS:
        fingers = points[hand][lm.FINGERS]
        points[hand][lm.FINGERS] = fingers[:, :1] + factors * (fingers - fingers[:, :1])


def _mirrored(points: np.ndarray, width: int) -> np.ndarray:
    result = points.copy()
    result[lm.LEFT_HAND], result[lm.RIGHT_HAND] = points[lm.RIGHT_HAND], points[lm.LEFT_HAND]
    for pair in (lm.SHOULDERS, lm.ELBOWS):
        result[pair] = points[pair[::-1]]
    result[:, 0] = width - 1 - result[:, 0]
    return result


def _shaken(crop: Crop, amount: float, width: float, random: np.random.Generator) -> Crop:
    x, y, scale, turn = amount * random.normal([0, 0, 0.08, 0], [0.05, 0.05, 0.16, 0.45])
    side = max(crop.side, SMALLEST_CROP * width) * np.exp(scale)
    return Crop(crop.centre + side * np.array([x, y]), side, crop.angle + turn)


def _row(reading: HandDetection, points: np.ndarray, width: float) -> dict:
    crop = reading.crop
    return {
        "embedding": reading.embedding,
        "points": crop.to_unit(reading.points),
        "presence": reading.presence,
        "rightness": reading.rightness,
        "angle": crop.angle,
        "shoulder_width": width / crop.side,
        "truth": [crop.to_unit(points[hand]) for hand in lm.HANDS],
        "arms": crop.to_unit(points[[lm.SHOULDERS, lm.ELBOWS]])[..., :2].swapaxes(0, 1),
    }
