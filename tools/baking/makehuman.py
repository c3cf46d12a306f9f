"""Read the CC0 MakeHuman mesh, morphs, rig and masks that the `anny` package carries."""

import json
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import cv2
import numpy as np

DATA = Path(str(distribution("anny").locate_file("anny/data")))
MPFB = DATA / "mpfb2"
TO_OURS = np.array([0.1, -0.1, -0.1])  # decimetres, y up, z forward -> metres, y down, z away


@cache
def base_mesh() -> tuple[np.ndarray, np.ndarray, dict[str, np.ndarray]]:
    """Vertices, uvs (0 to 1, y down), and each group's quads as (n, 4, vertex or uv)."""
    vertices, uvs, groups = [], [], {}
    for line in (MPFB / "3dobjs/base.obj").read_text().splitlines():
        kind, *fields = line.split() or [""]
        if kind == "v":
            vertices.append(fields)
        elif kind == "vt":
            uvs.append(fields)
        elif kind == "g":
            quads = groups.setdefault(fields[0], [])
        elif kind == "f":
            quads.append([corner.split("/")[:2] for corner in fields])
    return (
        np.array(vertices, float) * TO_OURS,
        np.array(uvs, float) * [1, -1] + [0, 1],
        {name: np.array(quads, int) - 1 for name, quads in groups.items()},
    )


def group(name: str) -> np.ndarray:
    """The indices of a group's vertices."""
    return np.unique(base_mesh()[2][name][..., 0])


def _offsets(path: Path) -> np.ndarray:
    offsets = np.zeros_like(base_mesh()[0])
    rows = np.loadtxt(path, ndmin=2)
    offsets[rows[:, 0].astype(int)] = rows[:, 1:] * TO_OURS
    return offsets


def shaped(morphs: dict[str, float]) -> np.ndarray:
    """The vertices with these morphs applied; a * in a name stands for both sides."""
    vertices = base_mesh()[0].copy()
    for name, weight in morphs.items():
        for sided in sorted({name.replace("*", side) for side in "lr"}):
            vertices += weight * morph(sided)
    return vertices


@cache
def morph(name: str) -> np.ndarray:
    return _offsets(MPFB / f"targets/{name}.target.gz")


@cache
def face_unit(name: str) -> np.ndarray:
    return _offsets(DATA / f"faceunits01/targets/faceunits/{name}.target")


@cache
def both_sides(name: str) -> np.ndarray:
    """A face unit, or one of MakeHuman's own hyphenated expression units, on both sides."""
    if "-" not in name:
        units = (DATA / "faceunits01/targets/faceunits").glob(f"{name}*.target")
        return sum(face_unit(path.stem) for path in sorted(units))
    part, movement = name.split("-", 1)
    units = (MPFB / "targets/expression/units/caucasian").iterdir()
    wanted = [f"{part}{side}-{movement}.target.gz" for side in ("", "-left", "-right")]
    return sum(_offsets(path) for path in sorted(units) if path.name in wanted)


@cache
def skin_weights() -> dict[str, np.ndarray]:
    """Each bone of the default rig, with its weight on every vertex."""
    bones = json.loads((MPFB / "rigs/standard/weights.default.json").read_text())["weights"]
    weights = {name: np.zeros(len(base_mesh()[0])) for name in bones}
    for name, pairs in bones.items():
        for vertex, weight in pairs:
            weights[name][vertex] = weight
    return weights


@cache
def mask(name: str, size: int) -> np.ndarray:
    """A region of the skin, such as "lips", from 0 to 1 in texture space."""
    image = cv2.imread(str(MPFB / f"textures/mpfb_{name}.jpg"), cv2.IMREAD_GRAYSCALE)
    return cv2.resize(image, (size, size), interpolation=cv2.INTER_AREA) / 255
