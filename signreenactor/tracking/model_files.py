"""MediaPipe's model files, which setup.py packs, and edits made to them in memory."""

from functools import cache
from pathlib import Path

import flatbuffers.flexbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from signreenactor.errors import InputError

FOLDER = Path(__file__).parents[1] / "assets" / "mediapipe"
_NARROWEST_QUANTISED = 65  # channels


@cache
def model_file(
    name: str, inputs: tuple[str, ...] = (), outputs: tuple[str, ...] = (), quantised: bool = False
) -> bytes:
    """A bundled model: whole, or only the part that leads from named tensors to named tensors."""
    if not outputs and not quantised:
        path = FOLDER / f"{Path(name).name}.tflite"
        if not path.is_file():
            raise InputError(f"{path}: is missing; in the clone, run `pip install -e .` again")
        return path.read_bytes()
    model = _parse(name)
    graph = model.subgraphs[0]
    index = {tensor.name.decode(): number for number, tensor in enumerate(graph.tensors)}
    graph.inputs = [index[tensor] for tensor in inputs] or list(graph.inputs)
    graph.outputs = [index[tensor] for tensor in outputs] or list(graph.outputs)
    if quantised:
        _quantise(model)
    _prune(graph)
    model.signatureDefs = None
    builder = flatbuffers.Builder(2 * len(model_file(name)))
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


@cache
def custom_options(name: str, operator: str) -> list[dict]:
    """The settings of each use that a model makes of one of MediaPipe's own operators."""
    model = _parse(name)
    return [
        flatbuffers.flexbuffers.Loads(bytes(step.customOptions))
        for step in model.subgraphs[0].operators
        if model.operatorCodes[step.opcodeIndex].customCode == operator.encode()
    ]


def _parse(name: str) -> schema.ModelT:
    return schema.ModelT.InitFromPackedBuf(model_file(name), 0)


def _prune(graph: schema.SubGraphT) -> None:
    needed, kept = set(graph.outputs), []
    for step in reversed(graph.operators):
        if needed.intersection(step.outputs).difference(graph.inputs):
            needed.update(step.inputs)
            kept.append(step)
    graph.operators = kept[::-1]


def _quantise(model: schema.ModelT) -> None:
    """Give the wide convolutions 8-bit weights. Narrow ones gain no speed, and lose accuracy."""
    graph = model.subgraphs[0]
    # The files hold half floats, which an operator widens for each convolution.
    stored = {step.outputs[0]: step.inputs[0] for step in graph.operators}
    for step in graph.operators:
        if model.operatorCodes[step.opcodeIndex].builtinCode != schema.BuiltinOperator.CONV_2D:
            continue
        source, kernel, bias = step.inputs[0], *(stored[tensor] for tensor in step.inputs[1:])
        outputs, _, _, inputs = graph.tensors[kernel].shape
        if min(inputs, outputs) < _NARROWEST_QUANTISED:
            continue
        weights, biases = (
            np.frombuffer(model.buffers[graph.tensors[tensor].buffer].data, "f2").astype("f4")
            for tensor in (kernel, bias)
        )
        weights = weights.reshape(outputs, -1)
        steps = np.abs(weights).max(1).clip(1e-8) / 127
        _store(
            model, kernel, (weights / steps[:, None]).round().astype("i1"), schema.TensorType.INT8
        )
        _store(model, bias, biases, schema.TensorType.FLOAT32)
        quantisation = graph.tensors[kernel].quantization = schema.QuantizationParametersT()
        quantisation.scale, quantisation.zeroPoint = steps, np.zeros(outputs, np.int64)
        step.inputs = [source, kernel, bias]


def _store(model: schema.ModelT, index: int, values: np.ndarray, kind: int) -> None:
    tensor = model.subgraphs[0].tensors[index]
    tensor.type, tensor.buffer = kind, len(model.buffers)
    model.buffers.append(schema.BufferT())
    model.buffers[-1].data = values.ravel().view(np.uint8)
