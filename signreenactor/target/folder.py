"""Read a target folder strictly, and without the seconds that importing diffusers takes."""

import json
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from signreenactor.errors import InputError
from signreenactor.motion.face import EXPRESSIONS
from signreenactor.motion.landmarks import POINT_COUNT
from signreenactor.motion.proportions import Proportions
from signreenactor.rendering.figure import ARRAYS, FORMAT_VERSION, Figure
from signreenactor.rendering.rig import BONES, LIMBS

WEIGHTS = "diffusion_pytorch_model.safetensors"
CONFIG_KEYS = {"_class_name", "format_version", "description", "shapes"}
# A name stands for a size that must be the same wherever it appears.
SHAPES: dict[str, tuple[str | int, ...]] = {
    "vertices": ("vertex", 3),
    "triangles": ("triangle", 3),
    "uvs": ("uv", 2),
    "uv_triangles": ("triangle", 3),
    "rest_points": (POINT_COUNT, 3),
    "bones": ("vertex", 4),
    "bone_weights": ("vertex", 4),
    "pivots": ("vertex", 3),
    "face_vertices": ("face vertex",),
    "face_shapes": (len(EXPRESSIONS), "face vertex", 3),
    "face_creases": (len(EXPRESSIONS), "face vertex"),
    "gaze_shift": ("uv", 2),
    "texture": ("texture row", "texture column", 5),
    "materials": ("vertex",),
    "exposure": ("vertex", 2),
    "key_direction": (3,),
    "light_maps": ("material", "normal", "normal", 7),
    "shadow_tints": ("material", 3),
    "limb_radii": (len(LIMBS),),
    "background": ("pixel", "pixel", 3),
    "expressions": (len(EXPRESSIONS), 478, 3),
    "neck": (3,),
    "head_surface": ("head point", 3),
    "torso_surface": ("torso point", 3),
    "picture": (2,),
}
INDICES = {"triangles": "vertex", "face_vertices": "vertex", "uv_triangles": "uv"}
INDICES |= {"materials": "material", "bones": "bone"}


def read_folder(folder: Path) -> tuple[Figure, Proportions, str]:
    """The target's arrays and description."""
    try:
        config = json.loads((folder / "config.json").read_bytes())
        _check_config(folder, config)
        arrays = load_file(folder / WEIGHTS)
        _check_arrays(arrays, config["shapes"])
    except InputError:
        raise
    except (OSError, SafetensorError, TypeError, ValueError) as error:
        raise InputError(f"{folder}: the target is damaged ({error}); get a fresh copy") from error
    figure = Figure(*(arrays[name] for name in Figure._fields)).as_stored()
    proportions = Proportions(*(arrays[name].astype(np.float32) for name in Proportions._fields))
    return figure, proportions, config["description"]


def _check_config(folder: Path, config: object) -> None:
    if not isinstance(config, dict) or "format_version" not in config:
        raise InputError(f"{folder}: its config.json is not a signreenactor target's")
    if config["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"{folder}: the target is in format {config['format_version']}, newer than this "
            f"release reads ({FORMAT_VERSION}); upgrade signreenactor"
        )
    if odd := CONFIG_KEYS ^ (config.keys() - {"_diffusers_version", "_name_or_path"}):
        raise ValueError(f"missing or unknown settings: {', '.join(sorted(odd))}")
    if config["_class_name"] != "Puppet":
        raise ValueError(f"unknown renderer {config['_class_name']!r}")


def _check_arrays(arrays: dict[str, np.ndarray], declared: object) -> None:
    """The drawing kernels check no bounds, so every size and index is checked here."""
    if odd := arrays.keys() ^ set(ARRAYS):
        raise ValueError(f"missing or unknown weights: {', '.join(sorted(odd))}")
    if declared != {name: list(array.shape) for name, array in arrays.items()}:
        raise ValueError("the weights are not the sizes that config.json gives")
    sizes: dict[str | int, int] = {"bone": len(BONES)}
    for name, shape in SHAPES.items():
        found = arrays[name].shape
        wanted = tuple(
            sizes.setdefault(size, max(actual, 2)) if isinstance(size, str) else size
            for size, actual in zip(shape, found, strict=False)
        )
        if len(found) != len(shape) or found != wanted:
            raise ValueError(f"{name} has the wrong shape")
        if not np.isfinite(arrays[name]).all():
            raise ValueError(f"{name} is not finite")
    for name, size in INDICES.items():
        if arrays[name].min() < 0 or arrays[name].max() >= sizes[size]:
            raise ValueError(f"{name} points outside the mesh")
