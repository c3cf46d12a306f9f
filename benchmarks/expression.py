"""Measure whether the face says the same thing after a reenactment.

    expression.py SOURCE OUTPUT [SHEET.png]     two videos, or two folders paired by file stem

MediaPipe's Face Landmarker, which the product does not use, scores both faces. Unlike
legibility.py, nothing is subtracted, so an expression held for a whole clip counts. Prints JSON:

    kept       of the frames whose source clearly shows an action, the share whose output shows it
    invented   of the frames whose source plainly lacks it, the share whose output clearly shows it
    frames     how many frames `kept` rests on
    r          correlation over all frames

`kept` and `invented` at the top are means over the actions that rest on 30 frames or more.
SHEET.png shows the worst frame of each action in each of the worst clips: look at it. The judge
mistakes some faces' build for expression, the target's too, so 1.0 is not reachable. It sees no
tongue or cheek.

The model is face_landmarker.task (Google, Apache-2.0). Give its path in FACE_LANDMARKER, or put it
beside this script. It is for judging only: train nothing on its outputs. Google publishes it at
https://storage.googleapis.com/mediapipe-models/face_landmarker/face_landmarker/float16/1/face_landmarker.task
"""

import json
import os
import sys
from pathlib import Path

import cv2
import mediapipe as mp
import numpy as np
from legibility import pairs, upright_frames
from mediapipe.tasks.python import BaseOptions, vision

MODEL = Path(os.environ.get("FACE_LANDMARKER") or Path(__file__).with_name("face_landmarker.task"))
SIDE = 256
# The scores that are averaged, and the level from which the action is clear. It is shown from
# half of that level, and lacking under a quarter.
ACTIONS = {
    "smile": (["mouthSmileLeft", "mouthSmileRight"], 0.4),
    "pucker": (["mouthPucker"], 0.5),
    "lips_pressed": (
        ["mouthPressLeft", "mouthPressRight", "mouthRollLower", "mouthShrugLower"],
        0.2,
    ),
    "jaw_open": (["jawOpen"], 0.2),
    "upper_teeth": (["mouthUpperUpLeft", "mouthUpperUpRight"], 0.3),
    "brows_up": (["browInnerUp", "browOuterUpLeft", "browOuterUpRight"], 0.5),
    "brows_down": (["browDownLeft", "browDownRight"], 0.3),
    "squint": (["eyeSquintLeft", "eyeSquintRight"], 0.5),
    "eyes_shut": (["eyeBlinkLeft", "eyeBlinkRight"], 0.5),
    "look_left": (["eyeLookOutLeft", "eyeLookInRight"], 0.4),
    "look_right": (["eyeLookInLeft", "eyeLookOutRight"], 0.4),
}
CLEAR = np.array([level for _, level in ACTIONS.values()])


def face_crop(image: np.ndarray, nose_and_ears: np.ndarray, shoulders: float) -> np.ndarray:
    scale = SIDE / max(2.4 * np.ptp(nose_and_ears[:, 0]), shoulders)
    shift = SIDE / 2 - scale * nose_and_ears.mean(0)
    return cv2.warpAffine(
        image, np.c_[scale * np.eye(2), shift], (SIDE, SIDE), flags=cv2.INTER_CUBIC
    )


def read_faces(path: Path) -> tuple[np.ndarray, list[np.ndarray]]:
    """(frames, actions) scores, NaN where there is no face, and small pictures of the face."""
    options = vision.FaceLandmarkerOptions(BaseOptions(str(MODEL)), output_face_blendshapes=True)
    rows, pictures, head = [], [], None
    with (
        mp.solutions.pose.Pose() as body,
        vision.FaceLandmarker.create_from_options(options) as judge,
    ):
        for frame, image in enumerate(upright_frames(path)):
            if frame % 4 == 0 and (found := body.process(image).pose_landmarks):
                points = np.array([(p.x, p.y) for p in found.landmark]) * image.shape[1::-1]
                head = points[[0, 7, 8]], np.linalg.norm(points[11] - points[12])
            crop = face_crop(image, *head) if head else np.zeros((SIDE, SIDE, 3), np.uint8)
            faces = judge.detect(mp.Image(mp.ImageFormat.SRGB, crop)).face_blendshapes
            scores = {c.category_name: c.score for c in faces[0]} if faces else {}
            rows.append(
                [np.mean([scores.get(n, np.nan) for n in names]) for names, _ in ACTIONS.values()]
            )
            pictures.append(
                cv2.resize(crop[38:-38, 38:-38], (128, 128), interpolation=cv2.INTER_AREA)
            )
    return np.array(rows) / CLEAR, pictures


def figures(before: np.ndarray, after: np.ndarray) -> dict:
    seen = np.isfinite(before[:, 0])
    before, after = before[seen], np.nan_to_num(after[seen])
    actions = {
        name: {
            "kept": round(float((y[x >= 1] >= 0.5).mean()), 2) if (x >= 1).any() else None,
            "invented": round(float((y[x < 0.25] >= 1).mean()), 3) if (x < 0.25).any() else 0,
            "frames": int((x >= 1).sum()),
            "r": round(float(np.corrcoef(x, y)[0, 1]), 2),
        }
        for name, x, y in zip(ACTIONS, before.T, after.T, strict=False)
    }
    solid = [action for action in actions.values() if action["frames"] >= 30]
    means = {
        key: round(float(np.mean([a[key] for a in solid])), 3) if solid else None
        for key in ("kept", "invented", "r")
    }
    return {**means, "actions": actions}


def score(source: Path, output: Path, sheet: Path | None = None) -> dict:
    sources, outputs, worst = [], [], [[] for _ in ACTIONS]
    for original, reenacted in pairs(source, output):
        (before, faces), (after, drawn) = read_faces(original), read_faces(reenacted)
        if len(before) != len(after):
            sys.exit(f"{reenacted}: {len(after)} frames, source {len(before)}")
        sources.append(before)
        outputs.append(after)
        errors = np.nan_to_num(np.abs(before - after))
        for action, frame in enumerate(errors.argmax(0)):
            worst[action].append((errors[frame, action], np.hstack([faces[frame], drawn[frame]])))
    if sheet:
        rows = [
            np.hstack([pair for _, pair in sorted(row, key=lambda e: -e[0])[:5]]) for row in worst
        ]
        for row, name in zip(rows, ACTIONS, strict=False):
            cv2.putText(row, name, (2, 12), cv2.FONT_HERSHEY_PLAIN, 1, (255, 255, 0))
        cv2.imwrite(str(sheet), np.vstack(rows)[..., ::-1])
    return figures(np.concatenate(sources), np.concatenate(outputs))


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    if not MODEL.is_file():
        sys.exit(f"{MODEL}: no such file; run this with no arguments to see where to get it")
    print(json.dumps(score(*map(Path, sys.argv[1:]))))
