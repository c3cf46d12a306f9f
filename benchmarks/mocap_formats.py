"""Write every mocap file of a folder back, and compare what is read from the copy.

python -m benchmarks.mocap_formats FOLDER
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from signreenactor.errors import InputError
from signreenactor.media.mocap import list_mocap, read_mocap, write_mocap


def round_trip(path: Path, copy: Path) -> str:
    recording = read_mocap(path)
    write_mocap(copy, recording, recording.markers.points, overwrite=True)
    before, after = recording.markers, read_mocap(copy).markers
    same = (before.names, before.rate, before.unit) == (after.names, after.rate, after.unit)
    same &= np.allclose(before.points, after.points, atol=1e-4, equal_nan=True)
    return f"{path.name}: {'the same' if same else 'DIFFERENT'}"


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        for path in list_mocap(Path(sys.argv[1])).clips:
            try:
                print(round_trip(path, Path(scratch) / path.name))
            except InputError as error:
                print(error)
