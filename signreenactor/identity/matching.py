"""A model's markers in a clip: by label or, for another marker set, by meaning."""

from collections.abc import Sequence

import numpy as np

from signreenactor.motion.alignment import procrustes
from signreenactor.motion.marker_sets import TRUNK, Site, sites
from signreenactor.motion.markers import FACE_PREFIX, PIXELS, Markers


def columns_of(names: Sequence[str], wanted: Sequence[str]) -> np.ndarray:
    """(wanted,) places in `names`, in any letter case; -1 for a name that is not there."""
    index = {name.casefold(): column for column, name in enumerate(names)}
    index |= {name: column for column, name in enumerate(names)}
    return np.array([index.get(name, index.get(name.casefold(), -1)) for name in wanted])


def named_points(markers: Markers, names: Sequence[str]) -> np.ndarray:
    """(frames, names, 3), NaN for a name that the clip lacks. In a picture, only a face is 3D."""
    columns = columns_of(markers.names, names)
    points = markers.points[:, columns]
    if markers.unit == PIXELS:
        points[:, ~np.char.startswith(names, FACE_PREFIX), 2] *= 0
    points[:, columns < 0] = np.nan
    return points


def meant_points(markers: Markers, names: tuple[str, ...]) -> np.ndarray:
    """As `named_points`, but one that the clip lacks is estimated from its part of the body."""
    points, own = named_points(markers, names), named_points(markers, markers.names)
    known = {
        column: site
        for column, site in enumerate(sites(markers.names))
        if site and markers.seen[column]
    }
    for index, site in enumerate(sites(names)):
        if site and site.part != "limb" and np.isnan(points[:, index]).all():
            points[:, index] = _estimated(own, known, site)
    return points


def _estimated(points: np.ndarray, known: dict[int, Site], wanted: Site) -> np.ndarray | float:
    same = [column for column, site in known.items() if site == wanted]
    alike = [column for column, site in known.items() if site[:2] == wanted[:2]]
    segment = TRUNK if wanted.part in TRUNK else ("head",) * (wanted.part == "head")
    rigid = [column for column, site in known.items() if site.part in segment]
    if len(same) == 1 or len(rigid) < 3 or (alike and wanted.part == "shoulder"):
        return points[:, same or alike].mean(1) if alike else np.nan
    template = np.array([known[column].place for column in rigid], float)
    whole = np.isfinite(points[:, rigid]).all((1, 2))
    estimate = np.full((len(points), 3), np.nan)
    estimate[whole] = procrustes(template, points[whole][:, rigid])(np.array([wanted.place]))[:, 0]
    return estimate
