"""The attack of reidentify.py on videos or .pose files, and with five clips of a person at once.

    reidentify_pooled.py FOLDER        FOLDER/<signer>/<clip>

For `pooled`, the classifiers learn from each signer's other clips, and the five clips'
probabilities are added. It is the better classifier's mean over ten splits, on all the features.
"""

import json
import sys
import warnings
from pathlib import Path

import numpy as np
from legibility import VIDEO_SUFFIXES, Track, track
from pose_format import Pose
from reidentify import accuracy, describe
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

POOL, SPLITS = 5, 10
EARS, CHEEKS = [7, 8], [454, 234]


def read(path: Path) -> Track:
    if path.suffix != ".pose":
        return track(path)
    pose = Pose.read(path.read_bytes())
    points = pose.body.data[:, 0, :, :2].filled(np.nan)
    body, face, hands = np.split(points, [33, 33 + 478], 1)
    body[:, EARS] = face[:, CHEEKS]  # our poses have no ears
    size = np.array([pose.header.dimensions.width, pose.header.dimensions.height])
    return Track(body, face, hands.reshape(-1, 2, 21, 2), size)


def pooled(features: np.ndarray, signers: np.ndarray) -> float:
    names, scores = np.unique(signers), []
    splits = StratifiedShuffleSplit(SPLITS, test_size=POOL * len(names), random_state=0)
    for judge in (
        LogisticRegression(C=0.1, max_iter=500),
        ExtraTreesClassifier(200, random_state=0),
    ):
        model, right = make_pipeline(SimpleImputer(), StandardScaler(), judge), []
        for known, unknown in splits.split(features, signers):
            odds = model.fit(features[known], signers[known]).predict_proba(features[unknown])
            right += [names[odds[signers[unknown] == n].sum(0).argmax()] == n for n in names]
        scores.append(np.mean(right))
    return round(max(scores), 3)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    warnings.simplefilter("ignore")
    suffixes = VIDEO_SUFFIXES | {".pose"}
    files = sorted(path for path in Path(sys.argv[1]).glob("*/*") if path.suffix in suffixes)
    signers = np.array([file.parent.name for file in files])
    clips = [describe(read(file)) for file in files]
    sets = {name: np.array([clip[name] for clip in clips]) for name in clips[0]}
    sets["all"] = np.hstack(list(sets.values()))
    figures = {name: accuracy(features, signers) for name, features in sets.items()}
    print(json.dumps({"clips": len(clips), **figures, "pooled": pooled(sets["all"], signers)}))
