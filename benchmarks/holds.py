"""Held signs of known truth, in small and blurred generated video: how many come out right.

    python -m benchmarks.holds FOLDER [--videos 10] [--first 0]

FOLDER keeps the videos, so that another version can be scored on the same ones. Those numbered from
100 were used for tuning. The person is not the one that the hand corrector learnt from, but the
renderer and the kinds of pose are the same, which flatters it.
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import av
import cv2
import numpy as np

from signreenactor.fitting import fit
from signreenactor.media.video import VideoReader
from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import procrustes
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import length, smoothstep
from signreenactor.motion.hand import PALM_POINTS, palm_length
from signreenactor.motion.proportions import Proportions
from signreenactor.rendering.renderer import PuppetRenderer
from signreenactor.rendering.scene import Camera
from signreenactor.repair import repair
from signreenactor.retargeting import retarget
from signreenactor.target.store import open_target
from signreenactor.tracking.tracker import follow_everyone
from tools.generated_hands.camera import Look, poses_of
from tools.generated_hands.poses import KINDS, Arm, Body, sign

TARGET = "sky"
SIZE, RATE, SHOULDER_PIXELS, BLUR, QUALITY = (384, 288), 25, 95, 0.7, "27"
HOLDS, MOVING, HELD = 8, 7, 11  # in a video; frames between holds, and in one
SHUTTER = np.array([-0.25, 0, 0.25])  # of a frame
TREMOR = 0.006  # shoulder widths
# The most that is still right: palm lengths at any fingertip, degrees, and palm lengths.
LIMITS = {"handshape": 0.5, "orientation": 45, "contact": 0.3}
MOSTLY = 0.8  # of a hold's frames must be right


def make_video(number: int, path: Path) -> None:
    """With its truth beside it."""
    target, random = open_target(TARGET), np.random.default_rng([1, number])
    renderer, body = PuppetRenderer(target.mesh, target.proportions), Body(target.proportions)
    zoom = SHOULDER_PIXELS / body.unit
    camera = Camera(SIZE, zoom, body.origin[:2] - np.divide((192, 115), zoom))
    look = Look(renderer, camera, random, studio=True)
    kinds = random.permutation(HOLDS) % len(KINDS)
    signs = [sign(body, KINDS[kind], random) for kind in kinds]
    phases = random.uniform(0, 6, (2, 3))

    def points(frame: float) -> np.ndarray:
        index, step = divmod(max(frame, 0), MOVING + HELD)
        share = smoothstep(np.array(step), -0.5, MOVING - 0.5)
        pairs = zip(signs[max(int(index) - 1, 0)].arms, signs[int(index)].arms, strict=True)
        left, right = (
            Arm(*(a + (b - a) * share for a, b in zip(*pair, strict=True))) for pair in pairs
        )
        tremor = TREMOR * np.sin(0.5 * frame + phases)
        return body.points(
            (
                left._replace(wrist=left.wrist + tremor[0]),
                right._replace(wrist=right.wrist + tremor[1]),
            )
        )

    frames = np.arange(HOLDS * (MOVING + HELD))
    with av.open(str(path), "w") as file:
        stream = file.add_stream("libx264", RATE, {"crf": QUALITY, "threads": "1"})
        stream.width, stream.height = SIZE
        for frame in frames:
            moments = frame + SHUTTER if frame % (MOVING + HELD) < MOVING else [frame]
            poses = poses_of(renderer, [points(moment) for moment in moments])
            picture = cv2.GaussianBlur(np.mean([look.picture(p) for p in poses], 0), (0, 0), BLUR)
            picture = np.uint8((picture + random.normal(0, 2, (*SIZE[::-1], 1))).clip(0, 255))
            file.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        file.mux(stream.encode(None))
    np.savez(
        path.with_suffix(".npz"),
        points=[points(frame) for frame in frames],
        kinds=kinds,
        raised=[one.raised for one in signs],
        touches=[one.touch or (0, 0) for one in signs],
    )


def judge(tracked: Motion, truth: dict, target: Proportions) -> Iterator[dict]:
    """For each hold, whether each thing is right as the target would be drawn."""
    drawn = retarget(fit(repair(tracked)), target)
    for index, (raised, (one, other)) in enumerate(
        zip(truth["raised"], truth["touches"], strict=True)
    ):
        frames = index * (MOVING + HELD) + MOVING + np.arange(HELD)
        both = np.stack([drawn.points[frames], truth["points"][frames]])
        hands = both[:, :, lm.LEFT_HAND.start : lm.RIGHT_HAND.stop].reshape(2, HELD, 2, 21, 3)
        palms = palm_length(hands[:, :, raised])
        ours, true = hands[:, :, raised] / palms[..., None, None]
        turn = procrustes(ours[..., PALM_POINTS, :], true[..., PALM_POINTS, :]).rotation
        cosines = (np.trace(turn, axis1=-2, axis2=-1) - 1) / 2
        offsets = (both[:, :, one] - both[:, :, other])[..., :2]
        errors = {
            "handshape": length(procrustes(ours, true)(ours) - true)[..., lm.FINGERTIPS].max(
                (1, 2)
            ),
            "orientation": np.degrees(np.arccos(cosines.clip(-1, 1))).max(1),
            "contact": length(offsets[0] - offsets[1]) / palms[1].mean(1),
        }
        right = {name: (errors[name] < limit).mean() >= MOSTLY for name, limit in LIMITS.items()}
        yield right | {"all": all(right.values()), "kind": KINDS[truth["kinds"][index]]}


def table(holds: list[dict]) -> str:
    columns = [*LIMITS, "all"]
    lines = [f"{'right':12} {'holds':>5} " + " ".join(f"{name:>11}" for name in columns)]
    for kind in (*KINDS, "all"):
        chosen = [hold for hold in holds if kind in (hold["kind"], "all")]
        shares = (np.mean([hold[name] for hold in chosen]) for name in columns)
        lines.append(f"{kind:12} {len(chosen):5} " + " ".join(f"{s:11.0%}" for s in shares))
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--videos", type=int, default=10)
    parser.add_argument("--first", type=int, default=0)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    target, holds, seconds = open_target(TARGET).proportions, [], 0.0
    for number in range(args.first, args.first + args.videos):
        path = args.folder / f"{number}.mp4"
        if not path.with_suffix(".npz").exists():
            make_video(number, path)
        with VideoReader(path) as video:
            start = time.process_time()
            tracked = follow_everyone(video, threads=1).signers(1)[0]
            seconds += time.process_time() - start
        holds += judge(tracked, dict(np.load(path.with_suffix(".npz"))), target)
    print(table(holds))
    print(f"Tracking took {1000 * seconds / len(holds) / (MOVING + HELD):.1f} CPU-ms a frame.")


if __name__ == "__main__":
    main()
