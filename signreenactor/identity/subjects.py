"""Editing each person of a file that holds several."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from signreenactor.identity.generic import on_generic_body
from signreenactor.media.mocap.alignment import UnknownBody
from signreenactor.media.mocap.labels import people
from signreenactor.motion.markers import Markers

GRID = 4  # steps to a body's size, in which the distance between two people is kept


def anonymise(markers: Markers, strength: float = 1.0) -> Markers:
    """With no model: everyone on the built-in body, in the manner of nobody in particular."""
    return each_subject(markers, lambda person: on_generic_body(person, strength))


def each_subject(markers: Markers, edit: Callable[[Markers], Markers]) -> Markers:
    """People stay about as far apart. A subject with no body, such as a prop, becomes gaps."""
    subjects = people(markers)
    if list(subjects) == [""]:
        return edit(markers)
    points, problems, first = np.full_like(markers.points, np.nan), [], None
    for owner, columns in subjects.items():
        names = tuple(markers.names[column].removeprefix(owner) for column in columns)
        source = markers.points[:, columns]
        try:
            edited = edit(replace(markers, points=source, names=names)).points
        except UnknownBody as error:
            problems.append(error)
            continue
        before, after = (np.nanmedian(each, (0, 1)) for each in (source, edited))
        first = first or (before, after, _extent(edited) / GRID)
        apart = np.round((before - first[0]) / first[2]) * first[2]
        shift = first[1] + apart - after
        points[:, columns] = edited + np.where(apart == 0, 0, shift)
    if first is None:
        raise problems[0]
    return replace(markers, points=points)


def _extent(points: np.ndarray) -> float:
    frames = np.ma.masked_invalid(points[:: len(points) // 64 + 1])
    return float(np.ma.median((frames.max(1) - frames.min(1)).max(-1)))
