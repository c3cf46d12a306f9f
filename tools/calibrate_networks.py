"""Measure the range of each activation of the body and hand networks, to run them in 8 bits.

    python tools/calibrate_networks.py

They are shown generated people only: crops that suit them, and crops that miss.
"""

from collections.abc import Iterator

import numpy as np
from generated_hands.camera import Look, filmed, poses_of
from generated_hands.poses import KINDS, Body, sign
from safetensors.numpy import save_file

from signreenactor.litert.graph import Graph, Operator
from signreenactor.litert.network import Network
from signreenactor.motion import landmarks as lm
from signreenactor.rendering.scene import Camera
from signreenactor.target.store import open_target, targets
from signreenactor.tracking import body, hand
from signreenactor.tracking.crop import Crop
from signreenactor.tracking.model_files import CALIBRATION_FILE, model_file

SIGNS_A_TARGET = 50
# The steps that are quantised. The first few are too narrow to gain, and the last too small.
STEPS = {hand.MODEL: slice(3, 55), body.MODEL: slice(4, 66)}


def pictures(random: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each with its landmarks."""
    for info in targets():
        renderer = open_target(info.name)
        figure = Body(renderer.proportions)
        signs = [sign(figure, random.choice(KINDS), random, 0.25) for _ in range(SIGNS_A_TARGET)]
        frames = [figure.points(one.arms) for one in signs]
        for points, pose in zip(frames, poses_of(renderer, frames), strict=True):
            zoom = random.uniform(0.5, 2)
            camera = Camera((round(640 * zoom), round(560 * zoom)), zoom, (-64, -24))
            look = Look(renderer, camera, random, studio=random.random() < 0.3)
            yield filmed(look.picture(pose), random), camera.project(points)


def shaken(crop: Crop, amount: float, random: np.random.Generator) -> Crop:
    x, y, scale, turn = amount * random.normal(0, [0.05, 0.05, 0.15, 0.15])
    return Crop(
        crop.centre + crop.side * np.array([x, y]), crop.side * np.exp(scale), crop.angle + turn
    )


def inputs() -> dict[str, list[np.ndarray]]:
    random, found = np.random.default_rng(0), {name: [] for name in STEPS}
    for picture, points in pictures(random):
        hips, brow = points[lm.HIPS].mean(0), points[lm.FOREHEAD]
        whole = shaken(body.body_crop(hips, brow + 0.2 * (brow - hips)), 1, random)
        found[body.MODEL].append(whole.pixels(picture, body.SIZE))
        for part in lm.HANDS:
            crop = shaken(hand.hand_crop(points[part]), random.choice([0.5, 1, 5]), random)
            found[hand.MODEL].append(crop.pixels(picture, hand.SIZE))
    return found


def ranges(name: str, crops: list[np.ndarray]) -> dict[str, np.ndarray]:
    graph = Graph(model_file(name))
    steps = [step for step in graph.steps if graph.operator(step) != Operator.DEQUANTIZE]
    steps = steps[STEPS[name]]
    graph.outputs = [steps[0].inputs[0], *(step.outputs[0] for step in steps)]
    network, seen = Network(graph.content()), []
    for crop in crops:
        layers = network(crop * np.float32(1 / 255))
        seen.append([[f(layer, (0, 1)) for f in (np.min, np.mean, np.max)] for layer in layers])
    found = {}
    for tensor, samples in zip(graph.outputs, zip(*seen, strict=True), strict=True):
        least, mean, most = np.stack(samples, 1)
        found[tensor] = np.float16([least.min(0), mean.mean(0), most.max(0)])
    for step in steps:
        operator, source, output = graph.operator(step), step.inputs[0], step.outputs[0]
        if source not in found or (
            operator == Operator.DEPTHWISE_CONV_2D and found[source].min() < 0
        ):
            del found[output]  # levels that have an offset cannot be padded with zeros
        elif operator == Operator.PAD:
            found[output] = found[source].copy()
    return {f"{name}.{tensor}": array for tensor, array in found.items()}


if __name__ == "__main__":
    measured = [ranges(name, crops) for name, crops in inputs().items()]
    save_file(measured[0] | measured[1], CALIBRATION_FILE)
