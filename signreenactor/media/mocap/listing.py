"""Which of a folder's files are mocap clips, and which are strays."""

import os
import re
from pathlib import Path
from typing import NamedTuple

# Each suffix's module, imported on first use.
FORMATS = {
    ".c3d": "c3d_file",
    ".trc": "trc",
    ".bvh": "bvh",
    ".tsv": "qualisys",
    ".csv": "vicon",
    ".pose": "pose_file",
}
# Notes and tables share these suffixes, so such a file must also begin as an export does.
SIGNATURES = {
    ".csv": rb"(?im)^\W*(format version|(trajectories|devices|events|joints|segments|model outputs)"
    rb"\W+\d+[\d.]*\W*$)",
    ".tsv": rb"(?im)^\W*(no_of_frames|marker_names|data_included)| X\W[^\n]* Y\W[^\n]* Z\b"
    rb"|^(-?[\d.]+[\t;,]){11}|^(-?\d+,\d+[\t;]){11}",
}
SNIFFED_BYTES = 20_000
SYSTEM_PREFIXES = ".", "__MACOSX"


class Listing(NamedTuple):
    """`passed_over` gives the reason for each stray, by its path from the folder."""

    clips: list[Path]
    passed_over: dict[str, str]


def list_mocap(folder: Path) -> Listing:
    """Everything under `folder`, in name order. A hidden folder is named, but not entered."""
    clips, reasons, entered = [], {}, set()

    def unreadable(error: OSError) -> None:
        reasons[Path(error.filename)] = f"cannot be listed ({error.strerror})"

    for parent, folders, files in os.walk(folder, onerror=unreadable, followlinks=True):
        entered.add(Path(parent).resolve())
        for path in sorted(Path(parent, name) for name in folders + files):
            if path.name.startswith(SYSTEM_PREFIXES):
                reasons[path] = "a hidden or system file"
            elif path.is_dir():
                if path.resolve() in entered:
                    reasons[path] = "a second link to a folder"
            elif is_mocap(path):
                clips.append(path)
            else:
                reasons[path] = "not a mocap file"
        folders[:] = sorted(name for name in folders if Path(parent, name) not in reasons)
    strays = {path.relative_to(folder).as_posix(): reasons[path] for path in sorted(reasons)}
    return Listing(sorted(clips), strays)


def is_mocap(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix not in SIGNATURES or not path.is_file() or not os.access(path, os.R_OK):
        return suffix in FORMATS
    with path.open("rb") as file:
        start = file.read(SNIFFED_BYTES).replace(b"\0", b"").replace(b"\r", b"\n")
    return bool(re.search(SIGNATURES[suffix], start))
