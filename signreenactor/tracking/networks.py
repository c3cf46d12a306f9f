"""Run the networks bundled in the mediapipe wheel, or slices of them, in LiteRT.

MediaPipe itself is never imported: its graphs cannot retry a crop or skip a frame.
"""

import copy
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import flatbuffers.flexbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter

_STDERR_LOCK = threading.Lock()


class Network:
    """The part of a bundled network that computes the tensors `outputs` from `inputs`.

    Tensors are given by name; without names, the network runs whole. One thread at a time.
    """

    def __init__(self, name: str, outputs: tuple[str, ...] = (), inputs: tuple[str, ...] = ()):
        content = _slice(name, inputs, outputs) if outputs else _read(name)
        with _native_log_muted():
            self._interpreter = Interpreter(model_content=content, num_threads=1)
            self._interpreter.allocate_tensors()
        self._inputs = [tensor["index"] for tensor in self._interpreter.get_input_details()]
        self._outputs = [tensor["index"] for tensor in self._interpreter.get_output_details()]

    def __call__(self, *inputs: np.ndarray) -> list[np.ndarray]:
        """Inputs and outputs have no batch axis."""
        for index, values in zip(self._inputs, inputs, strict=True):
            self._interpreter.set_tensor(index, values[None])
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index)[0] for index in self._outputs]


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def custom_options(name: str, operator: str) -> list[dict]:
    """The settings of each use that a network makes of one of MediaPipe's own operators."""
    model = _parse(name)
    return [
        flatbuffers.flexbuffers.Loads(bytes(step.customOptions))
        for step in model.subgraphs[0].operators
        if model.operatorCodes[step.opcodeIndex].customCode == operator.encode()
    ]


@cache
def _read(name: str) -> bytes:
    path = distribution("mediapipe").locate_file(f"mediapipe/modules/{name}.tflite")
    return Path(str(path)).read_bytes()


@cache
def _parse(name: str) -> schema.ModelT:
    return schema.ModelT.InitFromPackedBuf(_read(name), 0)


@cache
def _slice(name: str, inputs: tuple[str, ...], outputs: tuple[str, ...]) -> bytes:
    """The model file with only the operators that lead from `inputs` to `outputs`."""
    model = copy.copy(_parse(name))
    graph = copy.copy(model.subgraphs[0])
    index = {tensor.name.decode(): number for number, tensor in enumerate(graph.tensors)}
    graph.inputs = [index[tensor] for tensor in inputs] or list(graph.inputs)
    graph.outputs = [index[tensor] for tensor in outputs]
    needed, kept = set(graph.outputs), []
    for step in reversed(graph.operators):
        if needed.intersection(step.outputs).difference(graph.inputs):
            needed.update(step.inputs)
            kept.append(step)
    graph.operators = kept[::-1]
    model.subgraphs, model.signatureDefs = [graph], None
    builder = flatbuffers.Builder(len(_read(name)) * 2)
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


@contextmanager
def _native_log_muted() -> Iterator[None]:
    """LiteRT announces its CPU delegate on the process's stderr, and has no switch for it."""
    with _STDERR_LOCK, Path(os.devnull).open("w") as nowhere:
        saved = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(saved, 2)
            os.close(saved)
