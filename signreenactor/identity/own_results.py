"""A mark in each file that `apply` writes, since only those may ever be replaced.

BVH and bare tables have no place for a comment. So in a text format, the last number gains the
mark as further decimals, which move it by less than a millionth of a millionth.
"""

import os
import re
from pathlib import Path

NAME = b"signreenactor identity"
DECIMALS = b"73466733"
MARKED_NUMBER = rb"\.\d{12}" + DECIMALS + rb"(?!\d)"
LAST_NUMBER = rb"(?s).*(?<![\d.])(?=[0.]*[1-9])\d+\.(\d{1,12})(?![\de])"  # zero would be a gap
TEXTS = ".trc", ".tsv", ".csv", ".bvh"
C3D_SPARE = 100  # bytes into the header, which the specification leaves unused there
TRAILERS = {
    ".mp4": (8 + len(NAME)).to_bytes(4) + b"free" + NAME,
    ".svg": b"<!-- " + NAME + b" -->\n",
    ".pdf": b"%" + NAME + b"\n",
    ".png": NAME,
    ".pose": NAME,
}
TAIL = 1 << 20  # bytes


def mark(path: Path, suffix: str) -> None:
    """`suffix` is the format's, which a partial file's name lacks."""
    with path.open("rb+") as file:
        start = file.seek(max(file.seek(0, os.SEEK_END) - TAIL, 0))
        tail = file.read()
        if suffix in TRAILERS:
            file.write(TRAILERS[suffix])
        elif suffix not in TEXTS:
            file.seek(C3D_SPARE)
            file.write(NAME)
        elif found := re.match(LAST_NUMBER, tail):
            file.seek(start + found.start(1))
            file.write(found[1].ljust(12, b"0") + DECIMALS + tail[found.end() :])


def is_marked(path: Path) -> bool:
    suffix = path.suffix.lower()
    try:
        with path.open("rb") as file:
            head = file.read(C3D_SPARE + len(NAME))
            file.seek(max(file.seek(0, os.SEEK_END) - TAIL, 0))
            tail = file.read()
    except OSError:
        return False
    if suffix in TEXTS:
        return bool(re.search(MARKED_NUMBER, tail))
    return tail.endswith(TRAILERS[suffix]) if suffix in TRAILERS else head.endswith(NAME)
