"""Score the face reader on generated people whom training never saw. Needs the `bake` extra.

    python tools/score_face_reader.py FOLDER

FOLDER is that of train_face_reader.py. Each person's pictures stand for one clip with no pause,
although their light, camera and head pose change from each to the next.
"""

import argparse
from pathlib import Path

import numpy as np
from generated_faces.dataset import load_people
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_score
from train_face_reader import FIRST_PERSON

from signreenactor.face_reader.network import read_inputs
from signreenactor.fitting.neutral import resting_face
from signreenactor.motion.actions import ACTIONS, Reading
from signreenactor.motion.curves import chunks

CLEAR = 0.4  # an action that is made at least this strongly
CLIP = 12  # pictures that are pooled to name a person


def against_rest(readings: np.ndarray) -> np.ndarray:
    return readings[:, Reading.RELATIVE] - resting_face(readings, np.zeros(len(readings), bool))


def named(clips: list[np.ndarray], people: list[int]) -> float:
    features = [np.percentile(clip, [10, 50, 90], 0).ravel() for clip in clips]
    judge = LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto")
    return float(cross_val_score(judge, features, people, cv=3).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    data = load_people(parser.parse_args().folder, range(FIRST_PERSON))
    inputs = data["geometry"], data["patches"], data["embedding"]
    batches = chunks(len(data["person"]))
    readings = np.concatenate([read_inputs(*(each[part] for each in inputs)) for part in batches])
    own = [np.flatnonzero(data["person"] == person) for person in range(FIRST_PERSON)]
    read = np.concatenate([against_rest(readings[frames]) for frames in own])
    print("| Action | Error at rest | Error when made | Correlation |\n|---|---|---|---|")
    for name, found, true in zip(ACTIONS, read.T, data["actions"].T, strict=True):
        errors = abs(found - true)
        at_rest, made = errors[abs(true) < 0.1].mean(), errors[abs(true) > CLEAR].mean()
        print(f"| {name} | {at_rest:.2f} | {made:.2f} | {np.corrcoef(found, true)[0, 1]:.2f} |")

    clips = [
        (person, run)
        for person, frames in enumerate(own)
        if len(frames) >= 3 * CLIP
        for run in np.array_split(frames, len(frames) // CLIP)
    ]
    people = [person for person, _ in clips]
    print(f"Named among {len(set(people))} people, from {CLIP} pictures:")
    print(f"  by their landmarks {named([data['geometry'][run] for _, run in clips], people):.0%}")
    actions = [against_rest(readings[run]) for _, run in clips]
    print(f"  by the actions read {named(actions, people):.0%}")


if __name__ == "__main__":
    main()
