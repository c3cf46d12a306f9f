"""Run a model in LiteRT.

ONNX Runtime and OpenVINO are not used, since both come with telemetry.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter

_STDERR_LOCK = threading.Lock()


class Network:
    """Runs a model file. Threads that call it at once each get an interpreter of their own."""

    def __init__(self, content: bytes):
        self._content = content
        self._idle: list[_Runner] = []

    def __call__(self, *inputs: np.ndarray) -> list[np.ndarray]:
        """Inputs and outputs have no batch axis."""
        try:
            runner = self._idle.pop()
        except IndexError:
            runner = _Runner(self._content)
        outputs = runner(inputs)
        self._idle.append(runner)
        return outputs


class _Runner:
    def __init__(self, content: bytes):
        with _native_log_muted():
            self._interpreter = Interpreter(model_content=content, num_threads=1)
            self._interpreter.allocate_tensors()
        self._inputs = [tensor["index"] for tensor in self._interpreter.get_input_details()]
        self._outputs = [tensor["index"] for tensor in self._interpreter.get_output_details()]

    def __call__(self, inputs: tuple[np.ndarray, ...]) -> list[np.ndarray]:
        for index, values in zip(self._inputs, inputs, strict=True):
            self._interpreter.set_tensor(index, values[None])
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index)[0] for index in self._outputs]


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)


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
