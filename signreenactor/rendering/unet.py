"""The refiner's architecture, for torch and LiteRT alike.

It is a U-Net with no normalisation, so that each pixel depends only on its surroundings.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from signreenactor.rendering.formats import Arrays
from signreenactor.rendering.patches import CHANNELS, MASK

NETWORKS = ("face", "hand")
DEPTHS = (1, 1, 2, 3)  # convolutions at each scale, on the way down


class Layer(NamedTuple):
    """A convolution that keeps the size, or halves it."""

    inputs: int
    outputs: int
    side: int
    stride: int = 1

    @property
    def is_rectified(self) -> bool:
        return self.side > 1


def layers(width: int) -> dict[str, Layer]:
    """By their names in the target format."""
    found = {"down.0.0": Layer(CHANNELS, width, 3)}
    for scale in range(1, len(DEPTHS)):
        wide = (scale + 1) * width
        found[f"down.{scale}.0"] = Layer(wide - width, wide, 4, 2)
        found |= {f"down.{scale}.{2 * n}": Layer(wide, wide, 3) for n in range(1, DEPTHS[scale])}
    for number, wide in enumerate(range((len(DEPTHS) - 1) * width, 0, -width)):
        found[f"narrow.{number}"] = Layer(wide + width, wide, 1)
        found[f"up.{number}.0"] = Layer(wide, wide, 3)
    return found | {"paint": Layer(width, 6, 1)}


def width_of(weights: Arrays) -> int:
    return weights["face.paint.weight"].shape[1]


def weight_shapes(width: int) -> dict[str, tuple[int, ...]]:
    """Of both networks."""
    shapes: dict[str, tuple[int, ...]] = {}
    for network in NETWORKS:
        for name, (inputs, outputs, side, _) in layers(width).items():
            shapes[f"{network}.{name}.weight"] = outputs, inputs, side, side
            shapes[f"{network}.{name}.bias"] = (outputs,)
    return shapes


def forward(values: Any, convolve: Callable, merge: Callable) -> Any:
    """`convolve(name, values)` applies a layer, and `merge(skip, coarse)` enlarges and adds."""
    skips = []
    for scale, depth in enumerate(DEPTHS):
        for number in range(depth):
            values = convolve(f"down.{scale}.{2 * number}", values)
        skips.append(values)
    for number, skip in enumerate(skips[-2::-1]):
        values = convolve(f"up.{number}.0", merge(skip, convolve(f"narrow.{number}", values)))
    return convolve("paint", values)


def changes(patches: Any, paint: Callable, box_sums: Callable) -> Any:
    """What to add to the RGB of (n, channels, side, side) patches, which run from -1 to 1.

    It is nothing outside their mask. They are tensors or arrays. `paint` runs the network on the
    patches with other RGB, and `box_sums` adds up each 3 by 3 pixels.
    """
    rgb, mask = patches[:, :3], patches[:, MASK : MASK + 1]
    # It is not shown what lies behind, and so cannot learn to paint that over a finger.
    painted = paint(rgb * mask)
    # Light multiplies what is drawn, which keeps its lines; the rest is added.
    change = painted[:, :3] * (rgb + 1) + painted[:, 3:]
    # A pixel that is partly background takes its neighbours' change, and so stays smooth.
    inside = (mask * mask) ** 2 + 1e-3
    return (change + (1 - inside) * (box_sums(change * inside) / box_sums(inside) - change)) * mask
