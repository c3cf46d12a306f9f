"""Read, edit and write a LiteRT model of one graph."""

from collections.abc import Sequence
from copy import copy
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

Operator = schema.BuiltinOperator
_TYPES = {"f4": "FLOAT32", "i4": "INT32", "i1": "INT8"}


class Graph:
    """Tensors are known by their numbers. With no `content`, the graph starts empty."""

    def __init__(self, content: bytes | None = None) -> None:
        if content:
            self._model = schema.ModelT.InitFromPackedBuf(content, 0)
        else:
            empty = schema.SubGraphT(tensors=[], inputs=[], outputs=[], operators=[])
            self._model = schema.ModelT(3, [], [empty], buffers=[schema.BufferT()])
        graph = self._model.subgraphs[0]
        self.tensors, self.steps = graph.tensors, graph.operators
        self.inputs, self.outputs = list(graph.inputs), list(graph.outputs)

    def named(self, names: Sequence[str]) -> list[int]:
        numbers = {tensor.name: number for number, tensor in enumerate(self.tensors)}
        return [numbers[name.encode()] for name in names]

    def shape(self, tensor: int) -> list[int]:
        return list(self.tensors[tensor].shape)

    def operator(self, step: Any) -> int | str:
        """A member of `Operator`, or the name of a custom one."""
        code = self._model.operatorCodes[step.opcodeIndex]
        return code.customCode.decode() if code.customCode else code.builtinCode

    def stored(self, tensor: int, dtype: str) -> np.ndarray:
        data = self._model.buffers[self.tensors[tensor].buffer].data
        return np.frombuffer(data, dtype).reshape(self.shape(tensor))

    def tensor(
        self,
        shape: Sequence[int],
        dtype: str = "f4",
        scale: Any = None,
        zero: int = 0,
        axis: int = 0,
    ) -> int:
        """An integer tensor with a `scale`, or one for each place on `axis`, is quantised."""
        kind = getattr(schema.TensorType, _TYPES[dtype])
        self.tensors.append(tensor := schema.TensorT(list(map(int, shape)), kind))
        if scale is not None:
            scales = np.atleast_1d(scale).astype("f4")
            tensor.quantization = schema.QuantizationParametersT(
                scale=scales, zeroPoint=np.full(len(scales), zero, "i8"), quantizedDimension=axis
            )
        return len(self.tensors) - 1

    def constant(self, values: Any, dtype: str = "f4", scale: Any = None, axis: int = 0) -> int:
        array = np.ascontiguousarray(values, dtype)
        number = self.tensor(array.shape, dtype, scale, 0, axis)
        self.tensors[number].buffer = len(self._model.buffers)
        self._model.buffers.append(schema.BufferT(array.ravel().view(np.uint8)))
        return number

    def add(self, operator: int, inputs: list[int], output: int, options: Any = None) -> int:
        """Appends a step, and returns its output."""
        codes = self._model.operatorCodes
        codes.append(schema.OperatorCodeT(min(operator, 127), builtinCode=operator))
        kind = getattr(schema.BuiltinOptions, type(options).__name__[:-1]) if options else 0
        self.steps.append(schema.OperatorT(len(codes) - 1, inputs, [output], kind, options))
        return output

    def content(self) -> bytes:
        """The model's file, with only what leads from `inputs` to `outputs`."""
        needed, kept = set(self.outputs), []
        for step in reversed(self.steps):
            if needed.intersection(step.outputs).difference(self.inputs):
                needed.update(step.inputs, step.outputs)
                kept.append(step)
        model = self._model
        used = sorted(needed.union(self.inputs) - {-1})
        renumbered = {old: new for new, old in enumerate(used)} | {-1: -1}
        tensors, steps = (
            [copy(self.tensors[number]) for number in used],
            list(map(copy, kept[::-1])),
        )
        buffers = [schema.BufferT()]
        for tensor in tensors:
            buffer, tensor.buffer = model.buffers[tensor.buffer], 0
            if buffer.data is not None:
                tensor.buffer = len(buffers)
                buffers.append(buffer)
        for step in steps:
            step.inputs = [renumbered[number] for number in step.inputs]
            step.outputs = [renumbered[number] for number in step.outputs]
        ends = ([renumbered[number] for number in each] for each in (self.inputs, self.outputs))
        graph = schema.SubGraphT(tensors, *ends, steps)
        builder = flatbuffers.Builder(2**20)
        packed = schema.ModelT(3, model.operatorCodes, [graph], buffers=buffers).Pack(builder)
        builder.Finish(packed, b"TFL3")
        return bytes(builder.Output())
