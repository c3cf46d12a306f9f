"""Check a puppet's arrays. The drawing kernels check no bounds, so every size and index counts."""

from typing import Any

import numpy as np

from signreenactor.motion.face import EXPRESSIONS, FIRST_EXPRESSIONS
from signreenactor.motion.landmarks import POINT_COUNT
from signreenactor.rendering.avatar import ADDED
from signreenactor.rendering.formats import FORMAT, Arrays
from signreenactor.rendering.patches import ATTRIBUTES, PARTS
from signreenactor.rendering.rig import BONES, LIMBS
from signreenactor.rendering.texture_codec import decoded

Shapes = dict[str, tuple[str | int, ...]]

# A name stands for a size that must be the same wherever it appears.
SHAPES: Shapes = {
    "vertices": ("vertex", 3),
    "triangles": ("triangle", 3),
    "uvs": ("uv", 2),
    "uv_triangles": ("triangle", 3),
    "rest_points": (POINT_COUNT, 3),
    "bones": ("vertex", 4),
    "bone_weights": ("vertex", 4),
    "pivots": ("vertex", 3),
    "face_vertices": ("face vertex",),
    "face_shapes": ("blendshape", "face vertex", 3),
    "face_creases": ("blendshape", "face vertex"),
    "gaze_shift": ("uv", 2),
    "texture": ("texture row", "texture column", "channel"),
    "materials": ("vertex",),
    "exposure": ("vertex", 2),
    "key_direction": (3,),
    "light_maps": ("material", "normal", "normal", 7),
    "shadow_tints": ("material", 3),
    "limb_radii": (len(LIMBS),),
    "background": ("pixel", "pixel", 3),
    "expressions": ("blendshape", 478, 3),
    "neck": (3,),
    "head_surface": ("head point", 3),
    "torso_surface": ("torso point", 3),
    "picture": (2,),
    "calibration": (2, "blendshape"),
}
TRAINED_SHAPES: Shapes = SHAPES | {
    "backing": ("backing row", "backing column", 4),
    "backing_place": (5,),
    "known_changes": (2, "vertex", 3),
    "known_weights": ("blendshape",),
    "hair": ("vertex",),
    "traits": ("vertex", ATTRIBUTES),
}
TRAINED_SHAPES |= {name: array.shape for name, array in ADDED.items()}
SINCE_FORMAT_3 = ("calibration", "known_weights", *ADDED)
INDICES = {"triangles": "vertex", "face_vertices": "vertex", "uv_triangles": "uv"}
INDICES |= {"materials": "material", "bones": "bone"}


def checked(stored: Arrays, config: dict[str, Any], shapes: Shapes) -> Arrays:
    """With the texture decoded."""
    declared, current = config["shapes"], config["format_version"] == FORMAT
    arrays = decoded(stored) if current else stored
    shapes = {
        name: shape for name, shape in shapes.items() if current or name not in SINCE_FORMAT_3
    }
    if odd := arrays.keys() ^ shapes.keys():
        raise ValueError(f"missing or unknown weights: {', '.join(sorted(odd))}")
    if declared != {name: list(array.shape) for name, array in stored.items()}:
        raise ValueError("the weights are not the sizes that config.json gives")
    sizes: dict[str | int, int] = {
        "bone": len(BONES),
        "blendshape": len(EXPRESSIONS) if current else FIRST_EXPRESSIONS,
    }
    for name, shape in shapes.items():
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
    if sizes["channel"] not in (5, 6):
        raise ValueError("texture has the wrong shape")
    if "traits" in arrays and (arrays["traits"][:, PARTS].max(0) < 0.5).any():
        raise ValueError("traits marks no face or no hand")
    return arrays
