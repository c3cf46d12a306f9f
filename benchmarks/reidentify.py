"""Try to name the source signer of each video, as someone who has other videos of theirs would.

    reidentify.py FOLDER        FOLDER/<signer>/<clip>: sources, or their reenactments

Stock Holistic tracks every clip. Three classifiers are trained on the other clips (so on reenacted
ones, if the folder is), and the best one's accuracy is printed as JSON:

    looks      from the median face and limb proportions
    face       from how the face and head move
    hands      from how the raised hands and the arms move
    all        from everything

A clip's length is not used. With about 100 clips, a figure is good to some 8 points.
"""

import json
import sys
import warnings
from itertools import combinations
from pathlib import Path

import numpy as np
from legibility import VIDEO_SUFFIXES, Track, face_height, length, raised, track
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

FACE = [10, 152, 234, 454, 1, 33, 263, 133, 362, 61, 291, 105, 334, 13, 14]
EXPRESSIVE = [(13, 14), (61, 291), (105, 133), (334, 362), (159, 145), (386, 374), (1, 152)]
LIMBS = [(11, 13), (12, 14), (13, 15), (14, 16), (0, 11), (0, 12), (7, 8)]


def spread(values: np.ndarray) -> np.ndarray:
    """Five figures for each column: low, middle, high, and its usual and top speed."""
    values = values.reshape(len(values), -1)
    speed = np.abs(np.diff(values, axis=0))
    return np.r_[
        np.nanpercentile(values, [10, 50, 90], 0), np.nanpercentile(speed, [50, 90], 0)
    ].ravel()


def describe(clip: Track) -> dict[str, np.ndarray]:
    def distances(points, ends):
        return np.stack([length(points[:, a] - points[:, b]) for a, b in ends], 1)

    width, height = (
        np.nanmedian(length(clip.body[:, 11] - clip.body[:, 12])),
        face_height(clip)[:, None],
    )
    centre = clip.body[:, [11, 12]].mean(1)[:, None]
    body = (clip.body[:, :17] - centre) / width
    up = raised(clip)[..., None, None]
    hands = np.where(up, (clip.hands - centre[:, None]) / width, np.nan)
    eyes = (clip.face[:, 263] - clip.face[:, 33]) / height
    turn = (clip.face[:, 1] - clip.face[:, [234, 454]].mean(1)) / height
    looks = (
        distances(clip.face, combinations(FACE, 2)) / height,
        distances(body, LIMBS),
        height / width,
    )
    face = distances(clip.face, EXPRESSIVE) / height, eyes, turn, body[:, 0]
    arms = hands.mean(2), length(hands[:, :, [4, 8, 9]] - hands[:, :, :1]), body[:, 11:17]
    return {
        "looks": np.nanmedian(np.hstack(looks), 0),
        "face": spread(np.hstack(face)),
        "hands": np.concatenate(
            [*map(spread, arms), spread(centre / width - np.nanmedian(centre / width, 0))]
        ),
    }


def accuracy(features: np.ndarray, signers: list[str]) -> float:
    judges = [
        LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.3),
        LogisticRegression(C=0.1, max_iter=500),
        ExtraTreesClassifier(200, random_state=0),
    ]
    folds = StratifiedKFold(6, shuffle=True, random_state=0)
    models = (make_pipeline(SimpleImputer(), StandardScaler(), judge) for judge in judges)
    return round(
        max(cross_val_score(model, features, signers, cv=folds).mean() for model in models), 3
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    warnings.simplefilter("ignore")
    videos = sorted(p for p in Path(sys.argv[1]).glob("*/*") if p.suffix.lower() in VIDEO_SUFFIXES)
    signers, clips = (
        [video.parent.name for video in videos],
        [describe(track(video)) for video in videos],
    )
    sets = {name: np.array([clip[name] for clip in clips]) for name in clips[0]}
    sets["all"] = np.hstack(list(sets.values()))
    figures = {name: accuracy(features, signers) for name, features in sets.items()}
    print(json.dumps({"clips": len(clips), "chance": round(1 / len(set(signers)), 3), **figures}))
