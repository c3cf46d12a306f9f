"""Teeth and tongue."""

import numpy as np
from scipy import sparse

from baking.body import Body
from baking.patterns import blend, noise
from baking.surface import Surface, Texels, from_grid
from signreenactor.motion.curves import smoothstep

# Where one tooth meets the next, in millimetres along the arch from its middle.
GAPS = {
    "upper": [0, 8.4, 15, 22.5, 29.5, 36.5, 46, 60],
    "lower": [0, 5.4, 11.2, 18, 25, 32, 42, 60],
}


def make_teeth(body: Body, jaw: str) -> Surface:
    """An arch whose uvs are millimetres along it, and from the biting edge toward the gum."""
    cage = body.surface(f"helper-{jaw}-teeth")
    low, high = cage.vertices.min(0), cage.vertices.max(0)
    bearing, height = np.meshgrid(np.linspace(-1.5, 1.5, 25), np.array([0, 1.5, 5, 10, 16]))
    edge, toward_gum = (high[1] + 0.0042, -1) if jaw == "upper" else (low[1] + 0.0055, 1)
    x = 0.88 * high[0] * np.sin(bearing)
    y = edge + toward_gum * height / 1000 - 0.003 * (1 - np.cos(bearing))
    z = low[2] + 0.0015 + 0.034 * (1 - np.cos(bearing)) + 1e-5 * (height - 5) ** 2
    front = cage.vertices[:, 2] < low[2] + 0.008
    origin = sparse.csr_array(front[None] / front.sum()) @ cage.origins
    arch = from_grid(np.stack([x, y, z], -1), np.stack([bearing * 29, height], -1), origin)
    return arch.flipped() if jaw == "upper" else arch


def paint_teeth(jaw: str, texels: Texels) -> np.ndarray:
    along, height = abs(texels.uv[:, 0]), texels.uv[:, 1]
    from_gap = abs(along[:, None] - GAPS[jaw]).min(1)
    colour = np.tile([250.0, 246, 238], (len(along), 1))
    colour = blend(colour, (130, 108, 92), 0.35 * smoothstep(from_gap, 0.8, 0))
    colour = blend(
        colour, (60, 28, 28), smoothstep(height + 0.7 * np.minimum(from_gap, 1.6), 1.2, 0.3)
    )
    colour = blend(
        colour, (186, 100, 102), smoothstep(height - np.minimum(from_gap, 2.5), 10.5, 12)
    )
    return np.column_stack([colour, np.tile([0.4, 0.8], (len(along), 1))])


def make_tongue(body: Body) -> Surface:
    """Lying low, so that an open mouth shows a dark gap."""
    tongue = body.surface("helper-tongue")
    return tongue.moved(tongue.vertices + [0, 0.006, 0.003])


def paint_tongue(texels: Texels) -> np.ndarray:
    groove = np.exp(-np.square(texels.position[:, 0] / 0.002))
    shade = 1 + 0.03 * noise(texels.position, 0.003) - 0.1 * groove
    return np.column_stack([np.outer(shade, (222, 116, 124)), np.tile([0.5, 0.7], (len(shade), 1))])
