"""Before any build, take MediaPipe's networks and their licence from Google's own wheel.

Depending on that package would bring jax, libGL, numpy 1 and Python 3.12 at most. Its later
releases hold no networks: they download them, and send usage metrics.
"""

import subprocess
import sys
import tempfile
from hashlib import sha256
from pathlib import Path
from zipfile import ZipFile

FOLDER = Path(__file__).parent / "signreenactor" / "assets" / "mediapipe"
VERSION = "0.10.21"
# The networks are the same in every wheel, so one is asked for, whatever is building.
DOWNLOAD = (
    "download --no-deps --only-binary=:all: --platform=manylinux_2_28_x86_64 "
    f"--python-version=3.11 --implementation=cp --abi=cp311 mediapipe=={VERSION}"
)
CHECKSUMS = """\
8707eef0533987efc5b155d64761eeb6e20793f50b9bd1a68dad1cf4719d0ed8 LICENSE.txt
e06a804e0144f9929eda782122916b35d60c697c3c9344013ca2bbe76a6ce2b4 face_landmark_with_attention.tflite
11c272b891e1a99ab034208e23937a8008388cf11ed2a9d776ed3d01d0ba00e3 hand_landmark_full.tflite
67d996ce96f9d36fe17d2693022c6da93168026ab2f028f9e2365398d8ac7d5d hand_recrop.tflite
1b14e9422c6ad006cde6581a46c8b90dd573c07ab7f3934b5589e7cea3f89a54 palm_detection_full.tflite
9ba9dd3d42efaaba86b4ff0122b06f29c4122e756b329d89dca1e297fd8f866c pose_detection.tflite
e9a5c5cb17f736fafd4c2ec1da3b3d331d6edbe8a0d32395855aeb2cdfd64b9f pose_landmark_full.tflite
9ee168ec7c8f2a16c56fe8e1cfbc514974cbbb7e434051b455635f1bd1462f5c selfie_segmentation.tflite
"""
SHA256 = {name: digest for digest, name in map(str.split, CHECKSUMS.splitlines())}


def is_intact(name: str, content: bytes) -> bool:
    return sha256(content).hexdigest() == SHA256[name]


def unpack(wheel: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with ZipFile(wheel) as archive:
        members = {Path(member).name: member for member in archive.namelist()}
        for name in SHA256:
            content = archive.read(members[name.removesuffix(".txt")])
            if not is_intact(name, content):
                sys.exit(f"{wheel.name}: its {name} is not Google's; check pip's package index")
            (folder / name).write_bytes(content)


def fetch(folder: Path) -> None:
    """An sdist, or a clone that was built before, has the files already."""
    files = [folder / name for name in SHA256]
    if all(file.is_file() and is_intact(file.name, file.read_bytes()) for file in files):
        return
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "pip", *DOWNLOAD.split(), "--dest", scratch]
        if subprocess.run(command).returncode:
            sys.exit(
                f"The build needs the networks in mediapipe {VERSION}, which pip could not "
                "download. Go online, set PIP_INDEX_URL to your mirror, or set PIP_FIND_LINKS to "
                f"a folder in which you ran: pip {DOWNLOAD}"
            )
        unpack(next(Path(scratch).glob("*.whl")), folder)


if __name__ == "__main__":
    from setuptools import setup

    fetch(FOLDER)
    setup()
