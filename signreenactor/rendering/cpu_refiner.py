"""The refiner in LiteRT, mostly in 8 bits, so that drawing a trained target needs no torch."""

from functools import lru_cache, partial

import cv2
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from signreenactor.litert.graph import Graph, Operator
from signreenactor.litert.network import Network
from signreenactor.litert.quantisation import rounded
from signreenactor.rendering import unet
from signreenactor.rendering.formats import Arrays
from signreenactor.rendering.patches import CHANNELS

IN_FLOAT = ("narrow", "up.2", "paint")  # too small to gain, or so late that rounding would show
KEPT_GRAPHS = 10  # a graph is for one network and one size of patch
_LEVELS = (np.arange(256, dtype=np.float32) - 128) / 127


class CpuRefiner:
    """A `Painter`. Threads may share it."""

    batch, step = 1, 16

    def __init__(self, weights: Arrays) -> None:
        self._network = lru_cache(KEPT_GRAPHS)(partial(_network, weights))

    def __call__(self, network: str, patches: np.ndarray) -> np.ndarray:
        run = self._network(network, patches.shape[1])
        return np.concatenate([_changes(run, patch) for patch in patches])


def _changes(network: Network, patch: np.ndarray) -> np.ndarray:
    values = cv2.LUT(patch, _LEVELS)

    def paint(rgb: np.ndarray) -> np.ndarray:
        for channel, plane in enumerate(rgb[0]):
            values[..., channel] = plane
        return _planes(network(values)[0])

    return unet.changes(_planes(values[..., :4]), paint, _box_sums)


def _planes(image: np.ndarray) -> np.ndarray:
    return image.transpose(2, 0, 1)[None].copy()


def _box_sums(planes: np.ndarray) -> np.ndarray:
    box = partial(cv2.boxFilter, ddepth=-1, ksize=(3, 3), borderType=cv2.BORDER_CONSTANT)
    return np.array([[box(plane, normalize=False) for plane in planes[0]]])


def _network(weights: Arrays, network: str, side: int) -> Network:
    graph, layers = Graph(), unet.layers(unet.width_of(weights))

    def convolve(name: str, values: int) -> int:
        layer, kernel = layers[name], weights[f"{network}.{name}.weight"].transpose(0, 2, 3, 1)
        if name.startswith(IN_FLOAT):
            stored = graph.constant(kernel)
        else:  # LiteRT then rounds the input too, to the range that it has
            levels, scales = rounded(kernel)
            stored = graph.constant(levels, "i1", scales.ravel())
        inputs = [values, stored, graph.constant(weights[f"{network}.{name}.bias"])]
        size = graph.shape(values)[1] // layer.stride
        activation = schema.ActivationFunctionType.RELU * layer.is_rectified
        options = schema.Conv2DOptionsT(schema.Padding.SAME, layer.stride, layer.stride, activation)
        output = graph.tensor([1, size, size, layer.outputs])
        return graph.add(Operator.CONV_2D, inputs, output, options)

    def merge(skip: int, coarse: int) -> int:
        shape, options = graph.shape(skip), schema.ResizeBilinearOptionsT(halfPixelCenters=True)
        inputs = [coarse, graph.constant(shape[1:3], "i4")]
        fine = graph.add(Operator.RESIZE_BILINEAR, inputs, graph.tensor(shape), options)
        return graph.add(Operator.ADD, [skip, fine], graph.tensor(shape), schema.AddOptionsT())

    graph.inputs = [graph.tensor([1, side, side, CHANNELS])]
    graph.outputs = [unet.forward(graph.inputs[0], convolve, merge)]
    return Network(graph.content())
