"""Generated people, as the tracker sees them. Each is seeded by their number, and kept on disk."""

from functools import cache
from pathlib import Path

import joblib
import numpy as np

from generated_faces.camera import film
from generated_faces.people import make_person
from generated_faces.performances import performed, random_actions
from generated_faces.template import Template, make_template
from signreenactor.face_reader.inputs import geometry, patches
from signreenactor.motion.actions import GAZE, mirrored
from signreenactor.tracking.crop import Crop
from signreenactor.tracking.face_mesh import FaceMesh, face_crop

PICTURES = 48  # of each person
FIRST_CLOSE_STUDY = 1800  # from here, people are filmed sharply and make rare actions more often


@cache
def _tools(folder: Path) -> tuple[Template, FaceMesh]:
    return joblib.Memory(folder, verbose=0).cache(make_template)(), FaceMesh()


def person_file(folder: Path, number: int) -> Path:
    """Arrays over their pictures: actions, geometry, patches and embedding."""
    path = folder / f"{number:05}.npz"
    if path.exists():
        return path
    (template, face_mesh), random = _tools(folder), np.random.default_rng(number)
    person, rows, close_study = make_person(template, random), [], number >= FIRST_CLOSE_STUDY
    for _ in range(PICTURES):
        actions = random_actions(random, close_study)
        picture, marks = film(
            template, person, performed(actions, random), actions[GAZE], random, close_study
        )
        crop = face_crop(marks).varied(
            random.uniform(0.94, 1.0), random.normal(0, 0.03), random.normal(0, 0.015)
        )
        if random.random() < 0.5:
            picture, actions = np.ascontiguousarray(picture[:, ::-1]), mirrored(actions)
            crop = Crop(crop.centre * [-1, 1] + [len(picture), 0], crop.side, -crop.angle)
        if face := face_mesh(picture, crop):
            seen = (
                geometry(face.points),
                patches([picture], face.points[None])[0],
                np.float16(face.embedding),
            )
            rows.append((np.float32(actions), *seen))
    names, partial = ("actions", "geometry", "patches", "embedding"), path.with_suffix(".part.npz")
    np.savez(partial, **dict(zip(names, map(np.array, zip(*rows, strict=True)), strict=True)))
    return partial.rename(path)


def load_people(folder: Path, numbers: range) -> dict[str, np.ndarray]:
    """Their arrays, joined, and each picture's `person`. Those not yet on disk are made."""
    if missing := [number for number in numbers if not (folder / f"{number:05}.npz").exists()]:
        _tools(folder)
        joblib.Parallel(-1)(joblib.delayed(person_file)(folder, number) for number in missing)
    people = [dict(np.load(person_file(folder, number))) for number in numbers]
    joined = {name: np.concatenate([person[name] for person in people]) for name in people[0]}
    return joined | {"person": np.repeat(numbers, [len(person["actions"]) for person in people])}
