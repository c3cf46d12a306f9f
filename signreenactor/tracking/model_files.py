"""MediaPipe's model files, which setup.py packs, and edits made to them in memory.

MediaPipe itself is never imported: its graphs cannot retry a crop or skip a frame.
"""

from functools import cache
from pathlib import Path

import flatbuffers.flexbuffers
from safetensors.numpy import load_file

from signreenactor.errors import InputError
from signreenactor.litert.graph import Graph
from signreenactor.litert.quantisation import quantise

FOLDER = Path(__file__).parents[1] / "assets" / "mediapipe"
# Each key is a model's name and a tensor's number. See tools/calibrate_networks.py.
CALIBRATION_FILE = FOLDER.with_name("activation_ranges.safetensors")


@cache
def model_file(
    name: str, inputs: tuple[str, ...] = (), outputs: tuple[str, ...] = (), quantised: bool = False
) -> bytes:
    """A bundled model: whole, or only the part that leads from named tensors to named tensors."""
    if not outputs and not quantised:
        return _read(name)
    graph = Graph(_read(name))
    graph.inputs = graph.named(inputs) or graph.inputs
    graph.outputs = graph.named(outputs) or graph.outputs
    if quantised:
        ranges = ((key.split("."), array) for key, array in load_file(CALIBRATION_FILE).items())
        quantise(graph, {int(n): array.astype("f4") for (own, n), array in ranges if own == name})
    return graph.content()


@cache
def custom_options(name: str, operator: str) -> list[dict]:
    """The settings of each use that a model makes of one of MediaPipe's own operators."""
    graph = Graph(_read(name))
    return [
        flatbuffers.flexbuffers.Loads(bytes(step.customOptions))
        for step in graph.steps
        if graph.operator(step) == operator
    ]


def _read(name: str) -> bytes:
    path = FOLDER / f"{name}.tflite"
    if not path.is_file():
        raise InputError(f"{path}: is missing; in the clone, run `pip install -e .` again")
    return path.read_bytes()
