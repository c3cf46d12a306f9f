"""Make a puppet's file small, in ways that no picture shows."""

import numpy as np
import torch

from signreenactor.rendering.puppet import Puppet
from signreenactor.rendering.texture_codec import encoded

# Each array is rounded to a power of two, which leaves zero bits for the wheel's zip to drop.
BINARY_PLACES = {"vertices": 7, "pivots": 5, "uvs": 3, "gaze_shift": 6}  # stay 32 bits wide
HALF_PLACES = {
    "face_shapes": 6,
    "expressions": 7,
    "face_creases": 6,
    "exposure": 7,
    "light_maps": 9,
}
SHORT = "triangles", "uv_triangles", "face_vertices", "bones", "materials"


def packed(puppet: Puppet) -> Puppet:
    arrays = encoded(puppet.arrays())
    for name, places in (BINARY_PLACES | HALF_PLACES).items():
        arrays[name] = (arrays[name] * 2**places).round() / 2**places + 0  # no negative zero
    weights = (arrays["bone_weights"] * 256).round() / 256
    weights[:, 0] += 1 - weights.sum(1)
    arrays |= {"bone_weights": weights, "bones": np.where(weights > 0, arrays["bones"], 0)}
    small = Puppet.of(arrays, puppet.config["description"])
    for name in (*HALF_PLACES, "bone_weights"):
        setattr(small, name, getattr(small, name).half())
    for name in SHORT:
        assert arrays[name].max() < 2**15
        setattr(small, name, getattr(small, name).to(torch.int16))
    return small
