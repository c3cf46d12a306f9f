"""Motion capture files: C3D, TRC, BVH, Qualisys TSV, Vicon CSV and `.pose`."""

from importlib import import_module
from pathlib import Path

import numpy as np

from signreenactor.errors import InputError
from signreenactor.media.files import Location, new_file, open_input
from signreenactor.media.mocap.listing import FORMATS, list_mocap
from signreenactor.media.mocap.recording import Recording
from signreenactor.motion.markers import Markers

__all__ = ["FORMATS", "Recording", "list_mocap", "read_mocap", "write_mocap"]

MAX_MEGABYTES = 1000
MAX_MARKERS = 700
RATES = 1, 2000


def read_mocap(path: Location) -> Recording:
    path = Path(path)
    with open_input(path) as file:
        if path.suffix.lower() not in FORMATS:
            raise InputError(f"{path}: not a mocap format; export one of {', '.join(FORMATS)}")
        if path.stat().st_size > MAX_MEGABYTES * 1e6:
            raise InputError(f"{path}: is over the limit of {MAX_MEGABYTES} MB; cut it into parts")
        try:
            recording = import_module(f"{__name__}.{FORMATS[path.suffix.lower()]}").read(file)
            _check(recording.markers)
        except InputError as error:
            cause = str(error).removeprefix(f"{path}: ")
            raise InputError(f"{path}: {cause}") from error
    return recording


def write_mocap(
    path: Location, recording: Recording, points: np.ndarray, overwrite: bool = False
) -> None:
    """Save `points` in the format, markers, rate and unit of `recording`."""
    with new_file(path, overwrite) as partial:
        recording.write(partial, points)


def _check(markers: Markers) -> None:
    if not RATES[0] <= markers.rate <= RATES[1]:
        raise InputError(
            f"its rate of {markers.rate:g} frames a second is not within {RATES[0]} to "
            f"{RATES[1]}; correct the header"
        )
    if len(markers.names) > MAX_MARKERS:
        raise InputError(f"has over {MAX_MARKERS} markers, the limit; export only the signer's")
    if not np.isfinite(markers.points).any():
        raise InputError("no marker is seen in any frame; export the 3D trajectories")
