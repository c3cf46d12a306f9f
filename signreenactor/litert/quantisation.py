"""Post-training quantisation to 8 bits, with a range for each channel of each activation.

LiteRT has one scale for a whole activation, which would lose the weak channels. So every scale
that it sees is 1, and the channels' own are folded into the weights on either side.
"""

from typing import Any, NamedTuple

import numpy as np
from ai_edge_litert import schema_py_generated as schema

from signreenactor.litert.graph import Graph, Operator

CONVOLUTIONS = Operator.CONV_2D, Operator.DEPTHWISE_CONV_2D
HEADROOM = 1.1  # times the range that calibration saw
WEAKEST = 0.1  # of an activation's strongest channel: no other has a smaller range
FAINTEST = 1e-3  # weight that a filter's levels reach; with less, its bias would not fit 32 bits
RELU6 = 6.0

# By the number of a tensor, (3, channels): its least value, its mean and its greatest.
Calibration = dict[int, np.ndarray]


class _Levels(NamedTuple):
    """A value is `offset + step * (level - zero)`."""

    step: np.ndarray
    offset: np.ndarray
    zero: int


def rounded(weights: np.ndarray, axis: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Their levels, and the scale of each place on `axis`, in a shape that multiplies them."""
    others = tuple(set(range(weights.ndim)) - {axis})
    scales = np.abs(weights).max(others, keepdims=True).clip(FAINTEST) / 127
    return (weights / scales).round(), scales


def quantise(graph: Graph, calibration: Calibration) -> None:
    """In place: each step that leads from calibrated tensors to a calibrated one.

    Those must be convolutions with half-float weights, sums, or padding with zeros.
    """
    steps, graph.steps = graph.steps, []
    widened = {s.outputs[0]: s.inputs[0] for s in steps if graph.operator(s) == Operator.DEQUANTIZE}
    levels = _levels(graph, steps, calibration)
    twins: dict[int, int] = {}  # each tensor's 8-bit one
    in_float = set(graph.inputs)
    for step in steps:
        operator, source, output = graph.operator(step), step.inputs[0], step.outputs[0]
        if source not in levels or output not in levels:
            for tensor in twins.keys() & set(step.inputs) - in_float:
                _dequantise(graph, twins[tensor], tensor, levels[tensor])
            in_float.update(step.inputs, step.outputs)
        else:
            if source not in twins:
                twins[source] = _quantise(graph, source, levels[source])
            inputs = [twins.get(tensor, tensor) for tensor in step.inputs]
            if operator in CONVOLUTIONS:
                kernel, bias = (graph.stored(widened[t], "f2").astype("f4") for t in inputs[1:])
                ends, axis = (levels[source], levels[output]), 3 * (operator != Operator.CONV_2D)
                inputs[1:] = _folded(graph, kernel, bias, axis, *ends, calibration[source][1])
                step.builtinOptions.fusedActivationFunction = 0  # the levels' own ends do that
            twins[output] = graph.tensor(graph.shape(output), "i1", 1, levels[output].zero)
            step.inputs, step.outputs = inputs, [twins[output]]
        graph.steps.append(step)


def _levels(graph: Graph, steps: list[Any], calibration: Calibration) -> dict[int, _Levels]:
    levels = {}
    for tensor, (least, mean, most) in calibration.items():
        is_rectified = least.min() >= 0
        reach = HEADROOM * (most if is_rectified else np.maximum(most - mean, mean - least))
        reach = np.maximum(reach, WEAKEST * reach.max())
        if is_rectified:
            levels[tensor] = _Levels(np.minimum(reach, RELU6) / 255, 0 * mean, -128)
        else:
            levels[tensor] = _Levels(reach / 127, mean, 0)
    sums = [s for s in steps if graph.operator(s) == Operator.ADD and s.outputs[0] in levels]
    for step in sums + sums[::-1]:  # all along a residual stream, the steps must be the same
        terms, total = [levels[tensor] for tensor in step.inputs], levels[step.outputs[0]]
        widest = np.max([each.step for each in (*terms, total)], 0)
        for each in (*terms, total):
            each.step[:] = widest
        total.offset[:] = terms[0].offset + terms[1].offset
    return levels


def _folded(
    graph: Graph,
    kernel: np.ndarray,
    bias: np.ndarray,
    axis: int,
    before: _Levels,
    after: _Levels,
    mean: np.ndarray,
) -> list[int]:
    """The tensors of a convolution from levels to levels. `axis` is that of its outputs."""
    others = tuple({0, 1, 2, 3} - {axis})
    weights, scales = rounded(kernel * before.step / np.expand_dims(after.step, others), axis)
    # The mean input gives exactly what it did, however the weights were rounded.
    usual = (bias + (kernel * mean).sum(others) - after.offset) / after.step
    biases = usual / scales.ravel() - (weights * ((mean - before.offset) / before.step)).sum(others)
    return [
        graph.constant(weights, "i1", scales.ravel(), axis),
        graph.constant(biases.round().clip(-(2**30), 2**30), "i4", scales.ravel()),
    ]


def _quantise(graph: Graph, tensor: int, levels: _Levels) -> int:
    shape = graph.shape(tensor)
    tensor = _per_channel(graph, Operator.ADD, tensor, -levels.offset, graph.tensor(shape))
    tensor = _per_channel(graph, Operator.MUL, tensor, 1 / levels.step, graph.tensor(shape))
    return graph.add(Operator.QUANTIZE, [tensor], graph.tensor(shape, "i1", 1, levels.zero))


def _dequantise(graph: Graph, twin: int, tensor: int, levels: _Levels) -> None:
    shape = graph.shape(tensor)
    values = graph.add(Operator.DEQUANTIZE, [twin], graph.tensor(shape))
    values = _per_channel(graph, Operator.MUL, values, levels.step, graph.tensor(shape))
    _per_channel(graph, Operator.ADD, values, levels.offset, tensor)


def _per_channel(graph: Graph, operator: int, tensor: int, values: np.ndarray, output: int) -> int:
    options = schema.AddOptionsT() if operator == Operator.ADD else schema.MulOptionsT()
    return graph.add(operator, [tensor, graph.constant(values)], output, options)
