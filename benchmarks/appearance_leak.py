"""Whether face shape and limb proportions still tell the people of some footage apart.

    python -m benchmarks.appearance_leak FOOTAGE OUT [--clips 15] [--target NAME] [--only ROW...]

FOOTAGE holds one folder for each person. Stock Holistic tracks the sources and both kinds of
output; two classifiers are then trained and tested on each kind, leaving one clip out at a time.
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.holistic import observe
from signreenactor import reenact
from signreenactor.media.video import VIDEO_SUFFIXES
from signreenactor.motion import landmarks as lm
from signreenactor.retargeting.head import to_template
from signreenactor.retargeting.neutral import measure
from signreenactor.target.store import DEFAULT_TARGET

ROWS = ("source", "paper", "contact")
STRIDE = 2  # a clip's median needs only some of its frames
# Pairs of points across the eyes, nose, mouth, cheeks, jaw and forehead, and down the face.
FACE_SPANS = np.array([
    (33, 263), (133, 362), (33, 133), (362, 263), (129, 358), (61, 291), (234, 454), (172, 397),
    (54, 284), (149, 378), (10, 168), (168, 2), (2, 0), (0, 13), (14, 17), (17, 152), (105, 133),
    (334, 362), (107, 336), (159, 145), (386, 374), (1, 2),
])  # fmt: skip
LIMBS = np.array([(11, 13), (12, 14), (13, 15), (14, 16)])  # in Holistic's body


def spans(points: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    return np.linalg.norm(points[..., pairs[:, 0], :] - points[..., pairs[:, 1], :], axis=-1)


def features(faces: np.ndarray, bodies: np.ndarray) -> dict[str, np.ndarray]:
    """A limb's length is the longest that it looks, give or take the tracker's noise."""
    aligned = to_template(faces)(faces)
    closed = aligned[np.argsort(measure(aligned).mouth_gap)[: len(faces) // 4 + 1]]
    face, still_face = (spans(np.median(some, 0), FACE_SPANS) for some in (aligned, closed))
    flat = bodies[..., :2]
    limbs = np.percentile(spans(flat, LIMBS), 90, axis=0)
    neck = np.median(np.linalg.norm(flat[:, 0] - flat[:, 11:13].mean(1), axis=-1))
    head = np.median(np.linalg.norm(faces[:, lm.FOREHEAD] - faces[:, lm.CHIN], axis=-1))
    build = np.array([*limbs, neck, head]) / np.median(spans(flat, np.array([(11, 12)])))
    return {"face": face, "still": still_face, "limbs": build, "both": np.r_[face, build]}


def accuracy(samples: list[np.ndarray], people: list[str]) -> float:
    """Of the better classifier."""
    attackers = [LinearDiscriminantAnalysis("lsqr", "auto"), LogisticRegression(max_iter=1000)]
    return max(
        cross_val_score(
            make_pipeline(StandardScaler(), a), samples, people, cv=LeaveOneOut()
        ).mean()
        for a in attackers
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--clips", type=int, default=15)
    parser.add_argument("--target", default=DEFAULT_TARGET)
    parser.add_argument("--only", nargs="+", choices=ROWS, default=ROWS)
    args = parser.parse_args()
    clips, people = [], []
    for person in sorted(args.footage.iterdir()):
        videos = sorted(p for p in person.rglob("*") if p.suffix.lower() in VIDEO_SUFFIXES)
        clips += videos[:: max(len(videos) // args.clips, 1)][: args.clips]
        people += [person.name] * (len(clips) - len(people))

    print(f"Chance: {1 / len(set(people)):.0%}")
    print("| Video | Face | Face, mouth closed | Limbs | Face and limbs |\n" + "|---" * 5 + "|")
    for method in args.only:
        rows = []
        for clip, person in zip(clips, people, strict=True):
            video = clip if method == "source" else args.out / method / person / f"{clip.stem}.mp4"
            if not video.exists():
                video.parent.mkdir(parents=True, exist_ok=True)
                reenact(clip, args.target, video, retargeting=method, progress=False)
            faces, bodies, _ = observe(video, STRIDE)
            found = np.isfinite(faces[:, 0, 0])
            rows.append(features(faces[found], bodies[found]))
        scores = [accuracy([row[kind] for row in rows], people) for kind in rows[0]]
        print(f"| {method} | " + " | ".join(f"{score:.0%}" for score in scores) + " |", flush=True)


if __name__ == "__main__":
    main()
