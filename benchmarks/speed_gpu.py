"""Time training and drawing on a GPU, and compare its pictures with the CPU's.

    python -m benchmarks.speed_gpu KIT [--minutes 2] [--renderer head2head] [--keep DIR]

KIT is a folder of 6 MB, or 24 for head2head: a training cache of the generated example, and the VGG
layers that the losses use. The first run makes it, which needs PyAV and the Hub; `--prepare` stops
there. Later runs need neither, so a kit can be carried to a machine that is offline. With no GPU,
torch on the CPU stands in for one. The exit status is 1 if the pictures differ.
"""

import argparse
import os
import shutil
import sys
import tempfile
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch
from safetensors.torch import save_file

from signreenactor import train
from signreenactor.cores import cores, lone_blas
from signreenactor.fitting import fit
from signreenactor.footage.cache import Cache
from signreenactor.motion.clip import Motion
from signreenactor.progress import Item, silent
from signreenactor.rendering.cpu_refiner import CpuRefiner
from signreenactor.rendering.device import best_device
from signreenactor.rendering.refinement import RefinedRenderer
from signreenactor.rendering.refiner import GpuRefiner
from signreenactor.rendering.signer import Signer
from signreenactor.repair import repair
from signreenactor.retargeting import retarget
from signreenactor.target.store import open_target
from signreenactor.training.choices import PRESETS, RENDERERS
from signreenactor.training.perceptual import Vgg

CACHE, VGG = "cache", "vgg.safetensors"
LAST_VGG_LAYER = {"puppet": 11, "head2head": 25}
COMPARED = 16  # frames
MOST_MEAN, MOST_RARE = 1.0, 12  # levels of difference: the mean, and the 99.99th percentile

Drawing = Callable[[Motion], Iterator[np.ndarray]]


def prepare_kit(kit: Path, renderer: str) -> None:
    from signreenactor.footage.chunks import track_footage
    from signreenactor.footage.preparation import prepare
    from signreenactor.pipeline import EXAMPLE

    layers = Vgg((LAST_VGG_LAYER[renderer],)).half().state_dict()
    shutil.copytree(prepare(track_footage(EXAMPLE, silent), silent).folder, kit / CACHE)
    save_file(layers, kit / VGG)


def on_each_device(signer: Signer, alike: bool = False) -> tuple[Drawing, Drawing]:
    """The GPU's way of drawing, and the CPU's. If `alike`, they see patches of the same sizes."""
    if isinstance(signer, RefinedRenderer):
        gpu, cpu = GpuRefiner(signer.weights, best_device()), CpuRefiner(signer.weights)
        cpu.step = gpu.step if alike else cpu.step
        return partial(signer.render, painter=gpu), partial(signer.render, painter=cpu)

    def on_cpu(motion: Motion) -> Iterator[np.ndarray]:
        with patch(f"{type(signer).__module__}.best_device", return_value=torch.device("cpu")):
            yield from signer.render(motion)

    return signer.render, on_cpu


def frames_a_second(draw: Drawing, motion: Motion, seconds: float) -> float:
    began, frames = time.perf_counter(), 0
    while time.perf_counter() - began < seconds:
        deque(draw(motion), maxlen=0)
        frames += len(motion)
    return frames / (time.perf_counter() - began)


@lone_blas
def drawing_figures(target: Path, cache: Cache, seconds: float) -> dict[str, float]:
    signer = open_target(target)
    motion = retarget(fit(repair(cache.motion)), signer.proportions)
    ways, middle = on_each_device(signer), motion[len(motion) // 2 :][:COMPARED]
    pictures = (np.array(list(draw(middle)), np.int16) for draw in on_each_device(signer, True))
    difference = abs(np.subtract(*pictures))
    return {
        "Drawing, fps": frames_a_second(ways[0], motion, seconds),
        "On the CPU": frames_a_second(ways[1], motion, seconds),
        "Difference, mean": difference.mean(),
        "99.99th percentile": np.percentile(difference, 99.99),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("kit", type=Path)
    parser.add_argument("--prepare", action="store_true", help="only make the kit")
    parser.add_argument("--minutes", type=float, default=2, help="of training")
    parser.add_argument("--renderer", choices=RENDERERS, default="puppet")
    parser.add_argument("--preset", choices=PRESETS, help="default: for this machine")
    parser.add_argument("--keep", type=Path, help="save the target here, to be evaluated")
    args, stages = parser.parse_args(), Counter()
    if not (args.kit / VGG).exists():
        prepare_kit(args.kit, args.renderer)
    if args.prepare:
        return 0
    os.environ["SIGNREENACTOR_VGG"] = str(args.kit / VGG)

    def timing(items: Iterable[Item], stage: str, total: int) -> Iterator[Item]:
        began = time.perf_counter()
        yield from items
        stages[stage] += time.perf_counter() - began

    with tempfile.TemporaryDirectory() as scratch:
        settings = {name: getattr(args, name) for name in ("minutes", "renderer", "preset")}
        folder = args.keep or Path(scratch, "target")
        trained = train(args.kit / CACHE, folder, progress=timing, **settings)
        figures = {"Training, steps a second": trained.steps and trained.steps / stages["Training"]}
        figures |= drawing_figures(trained.path, Cache(args.kit / CACHE), 5 * args.minutes)
    kind = best_device().type
    device = torch.cuda.get_device_name() if kind == "cuda" else kind
    print(f"{args.renderer} on {device}, with {cores()} cores\n\n| Figure | |\n|---|---|")
    print("\n".join(f"| {name} | {value:.2f} |" for name, value in figures.items()))
    *_, mean, rare = figures.values()
    return int(mean > MOST_MEAN or rare > MOST_RARE)


if __name__ == "__main__":
    sys.exit(main())
