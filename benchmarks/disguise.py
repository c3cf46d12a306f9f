"""Identify the people of a footage folder from the movement of their reenacted clips.

    python -m benchmarks.disguise FOOTAGE [--strengths 0 1 3]

FOOTAGE has a folder for each person. Stock MediaPipe Pose tracks the rendered frames, and a
shrinkage LDA of the paper's statistics names the person, leaving one clip out.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import mediapipe as mp
import numpy as np

from signreenactor.identity.discriminant import cross_validated
from signreenactor.identity.disguise import DEFAULT_STRENGTH, disguise
from signreenactor.identity.statistics import Statistics
from signreenactor.media.video import VideoReader
from signreenactor.motion.clip import Motion
from signreenactor.repair import repair
from signreenactor.retargeting import retarget
from signreenactor.target.store import DEFAULT_TARGET, open_target
from signreenactor.tracking import track_frames

CLIPS = 15
JOINTS = [0, 11, 12, 13, 14, 15, 16]  # nose, shoulders, elbows and wrists


def tracked(video: Path) -> Motion:
    with VideoReader(video) as frames:
        return repair(track_frames(frames))


def kinematics(motion: Motion, strength: float) -> np.ndarray:
    puppet = open_target(DEFAULT_TARGET)
    frames = puppet.render(retarget(disguise(motion, strength), puppet.proportions))
    with mp.solutions.pose.Pose() as tracker:
        poses = [tracker.process(frame).pose_landmarks for frame in frames]
    joints = np.array([[(p.x, p.y) for p in pose.landmark] for pose in poses if pose])[:, JOINTS]
    joints -= joints[:, 1:3].mean(1, keepdims=True)
    return Statistics.of(joints.reshape(len(joints), -1), motion.rate).vector


def report(motions: Sequence[Motion], people: np.ndarray, strengths: Sequence[float]) -> None:
    print(f"{len(motions)} clips, chance {1 / len(set(people)):.0%}")
    for strength in strengths:
        features = np.array([kinematics(motion, strength) for motion in motions])
        right = cross_validated(features, features, people, np.arange(len(people)))
        each = {person: int(right[people == person].sum()) for person in np.unique(people)}
        print(f"strength {strength:g}: {right.mean():.0%} {each}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path)
    parser.add_argument("--strengths", type=float, nargs="+", default=[0, DEFAULT_STRENGTH])
    args = parser.parse_args()
    videos = {
        person.name: sorted((person / "train").iterdir(), key=lambda v: v.stat().st_size)[:CLIPS]
        for person in sorted(args.footage.iterdir())
    }
    names = np.repeat(list(videos), [len(clips) for clips in videos.values()])
    report([tracked(v) for clips in videos.values() for v in clips], names, args.strengths)
