"""What every mocap reader returns."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from signreenactor.motion.markers import Markers


@dataclass(frozen=True)
class Recording:
    """A file's markers, and `write(path, points)`, which saves other points in the same layout.

    Writers build a new header and start the clock at zero, so no name, date or path of the source
    survives. `notes` say what else of the file is left out, and `subjects` whom it names.
    A skeleton also has `turn(marker)`: that joint's own axes in each frame, as the rows of (3, 3).
    """

    markers: Markers
    write: Callable[[Path, np.ndarray], None]
    notes: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()
    turn: Callable[[int], np.ndarray] | None = None
