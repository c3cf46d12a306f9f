"""Measure how much of the signing survives a reenactment.

    legibility.py SOURCE OUTPUT     two videos, or two folders paired by file stem

Stock MediaPipe Holistic tracks both sides, so the figures do not depend on the
product's own tracker. Run it in an environment made from requirements.txt. Prints JSON:

    hands_found   share of the source's raised hands that are found in the output
    shape_error   mean landmark distance after matching centre and size, in palm
                  lengths; rotation is not matched, since orientation carries meaning
    shape_median  its median, which a few swapped or foreshortened hands do not sway
    finger_error  the worst fingertip's distance, likewise; 90th percentile of frames
    path_error    how far the hand moved against the shoulders, in shoulder widths
    place_error   for hands at the face: how far the nearest fingertip moved
                  against the nose, in face heights
    touch_error   for hands that meet: how far their closest points moved against
                  each other, in palm lengths
    face_found    share of the source's faces that are found in the output
    mouth_r       correlation over time of mouth opening, source against output
    mouth_gain    its slope: 1 keeps the amplitude, less flattens it
    brow_r, brow_gain   the same for eyebrow height

A null means that nothing could be measured, and counts as a miss. It cannot see hands
that Holistic misses in the source, an expression held for a whole clip, gaze or blinks.
"""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

import av
import cv2
import mediapipe as mp
import numpy as np

VIDEO_SUFFIXES = {".mp4", ".mov", ".webm", ".mkv", ".avi", ".gif"}
FINGERTIPS = [4, 8, 12, 16, 20]
NOSE, FOREHEAD, CHIN, UPPER_LIP, LOWER_LIP = 1, 10, 152, 13, 14
BROWS, INNER_EYE_CORNERS = [105, 334], [133, 362]
SHOULDERS = [11, 12]


@dataclass
class Track:
    """Pixel landmarks per frame; NaN where a part was not found."""

    body: np.ndarray
    face: np.ndarray
    hands: np.ndarray  # frame, side, point, xy
    size: np.ndarray  # width, height


def upright_frames(path: Path):
    with av.open(str(path)) as container:
        stretch = float(container.streams.video[0].sample_aspect_ratio or 1)
        for frame in container.decode(video=0):
            image = frame.to_ndarray(format="rgb24")
            image = cv2.resize(image, (round(frame.width * stretch), frame.height))
            yield np.ascontiguousarray(np.rot90(image, round(frame.rotation / 90)))


def pixels(found, count: int, size: np.ndarray) -> np.ndarray:
    if found is None:
        return np.full((count, 2), np.nan)
    return np.array([(point.x, point.y) for point in found.landmark]) * size


def track(path: Path) -> Track:
    body, face, hands = [], [], []
    with mp.solutions.holistic.Holistic(refine_face_landmarks=True) as holistic:
        for image in upright_frames(path):
            size = np.array(image.shape[1::-1])
            found = holistic.process(image)
            body.append(pixels(found.pose_landmarks, 33, size))
            face.append(pixels(found.face_landmarks, 478, size))
            sides = found.left_hand_landmarks, found.right_hand_landmarks
            hands.append([pixels(side, 21, size) for side in sides])
    return Track(np.array(body), np.array(face), np.array(hands), size)


def length(vectors: np.ndarray) -> np.ndarray:
    return np.linalg.norm(vectors, axis=-1)


def raised(clip: Track) -> np.ndarray:
    """Hands wholly in frame, at most one shoulder width below the shoulders."""
    shoulders = clip.body[:, SHOULDERS]
    limit = shoulders[..., 1].mean(1) + length(shoulders[:, 0] - shoulders[:, 1])
    inside = ((clip.hands >= 0) & (clip.hands < clip.size)).all((2, 3))
    return inside & (clip.hands[..., 1].mean(2) < limit[:, None])


def face_height(clip: Track) -> np.ndarray:
    return length(clip.face[:, FOREHEAD] - clip.face[:, CHIN])


def palm_length(hands: np.ndarray) -> float:
    palms = length(hands[:, 0] - hands[:, 9])
    return float(np.percentile(palms, 75)) if len(palms) else np.nan


def landmark_errors(source: np.ndarray, output: np.ndarray) -> np.ndarray:
    palm = palm_length(source)
    source, output = (hand - hand.mean(1, keepdims=True) for hand in (source, output))
    scale = length(source).mean(1) / length(output).mean(1)
    return length(source - output * scale[:, None, None]) / palm


def hands_from_shoulders(clip: Track) -> np.ndarray:
    shoulders = clip.body[:, SHOULDERS]
    width = np.nanmedian(length(shoulders[:, 0] - shoulders[:, 1]))
    return (clip.hands.mean(2) - shoulders.mean(1)[:, None]) / width


def between_hands(clip: Track, both: np.ndarray) -> np.ndarray:
    """Every left point less every right point, on frames with two hands."""
    hands = clip.hands[both.all(1)]
    offsets = hands[:, 0, :, None] - hands[:, 1, None]
    return offsets.reshape(len(hands), 21 * 21, 2) / palm_length(clip.hands[both])


def tips_from_nose(clip: Track) -> np.ndarray:
    offsets = clip.hands[:, :, FINGERTIPS] - clip.face[:, None, None, NOSE]
    return offsets / face_height(clip)[:, None, None, None]


def contact_errors(before: np.ndarray, after: np.ndarray, reach: float) -> np.ndarray:
    """How far each frame's shortest offset changed, where it was within reach."""
    nearest = np.arange(len(before)), length(before).argmin(1)
    errors = length(before[nearest] - after[nearest])
    return errors[(length(before[nearest]) < reach) & np.isfinite(errors)]


def expression(clip: Track, frames: np.ndarray) -> np.ndarray:
    """Mouth opening and brow height, each less its mean over the clip."""
    mouth = length(clip.face[:, UPPER_LIP] - clip.face[:, LOWER_LIP])
    brow = length(clip.face[:, BROWS] - clip.face[:, INNER_EYE_CORNERS]).mean(1)
    values = (np.stack([mouth, brow], 1) / face_height(clip)[:, None])[frames]
    return values - values.mean(0) if len(values) else values


def compare(source: Track, output: Track) -> dict[str, np.ndarray]:
    wanted = raised(source)
    both = wanted & np.isfinite(output.hands[:, :, 0, 0])
    has_face = np.isfinite(source.face[:, 0, 0])
    both_faces = has_face & np.isfinite(output.face[:, 0, 0])
    errors = landmark_errors(source.hands[both], output.hands[both])
    clips = source, output
    return {
        "hands_found": both[wanted],
        "shape_error": errors.mean(1),
        "finger_error": errors[:, FINGERTIPS].max(1),
        "path_error": length(hands_from_shoulders(source) - hands_from_shoulders(output))[both],
        "place_error": contact_errors(*(tips_from_nose(c)[both] for c in clips), reach=0.6),
        "touch_error": contact_errors(*(between_hands(c, both) for c in clips), reach=0.4),
        "face_found": both_faces[has_face],
        "before": expression(source, both_faces),
        "after": expression(output, both_faces),
    }


def pairs(source: Path, output: Path) -> list[tuple[Path, Path]]:
    if source.is_file():
        return [(source, output)]
    videos = sorted(p for p in source.rglob("*") if p.suffix.lower() in VIDEO_SUFFIXES)
    if not videos:
        sys.exit(f"{source}: no videos")
    return [(video, output / video.relative_to(source).with_suffix(".mp4")) for video in videos]


def score(source: Path, output: Path) -> dict[str, float | None]:
    clips = []
    for original, reenacted in pairs(source, output):
        before, after = track(original), track(reenacted)
        if len(before.body) != len(after.body):
            sys.exit(f"{reenacted}: {len(after.body)} frames, source {len(before.body)}")
        clips.append(compare(before, after))
    pooled = {key: np.concatenate([clip[key] for clip in clips]) for key in clips[0]}
    before, after = pooled.pop("before"), pooled.pop("after")
    figures = {key: value.mean() if len(value) else np.nan for key, value in pooled.items()}
    if len(pooled["finger_error"]):
        figures["finger_error"] = np.percentile(pooled["finger_error"], 90)
        figures["shape_median"] = np.median(pooled["shape_error"])
    for name, x, y in zip(["mouth", "brow"], before.T, after.T, strict=False):
        figures[f"{name}_r"] = x @ y / np.sqrt((x @ x) * (y @ y))
        figures[f"{name}_gain"] = x @ y / (x @ x)
    rounded = {k: round(float(v), 3) if np.isfinite(v) else None for k, v in figures.items()}
    counts = {"hands": "hands_found", "at_face": "place_error", "touching": "touch_error"}
    samples = {name: len(pooled[key]) for name, key in counts.items()}
    return {"clips": len(clips), **samples, **rounded}


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print(json.dumps(score(Path(sys.argv[1]), Path(sys.argv[2]))))
