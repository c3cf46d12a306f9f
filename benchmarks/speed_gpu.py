"""Train a target from a training cache, then render with it, on a GPU if there is one.

    python -m benchmarks.speed_gpu CACHE [--minutes 2] [--renderer head2head] [--keep DIR]

CACHE is the folder that `signreenactor train` names at its end. Neither av nor mediapipe is needed.
Rendering runs from landmarks to RGB pictures in the host's memory, with no encoding.
"""

import argparse
import tempfile
import time
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from pathlib import Path

import torch

from signreenactor import train
from signreenactor.cores import cores, lone_blas
from signreenactor.fitting import fit
from signreenactor.footage.cache import Cache
from signreenactor.progress import Item
from signreenactor.rendering.device import best_device
from signreenactor.repair import repair
from signreenactor.retargeting import retarget
from signreenactor.target.store import open_target
from signreenactor.training.api import PRESETS, RENDERERS

WARM_UP = 32  # frames


@lone_blas
def rendering_fps(target: Path, cache: Cache, frames: int) -> float:
    signer = open_target(target)
    motion = retarget(fit(repair(cache.motion[:frames])), signer.proportions)
    deque(signer.render(motion[:WARM_UP]), maxlen=0)
    began = time.perf_counter()
    return sum(1 for _ in signer.render(motion)) / (time.perf_counter() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("cache", type=Path)
    parser.add_argument("--minutes", type=float, default=2)
    parser.add_argument("--renderer", choices=RENDERERS, default=RENDERERS[0])
    parser.add_argument("--preset", choices=PRESETS, help="default: for this machine")
    parser.add_argument("--frames", type=int, default=3000, help="to render")
    parser.add_argument("--keep", type=Path, help="save the target here, to be evaluated")
    args, stages = parser.parse_args(), Counter()

    def timing(items: Iterable[Item], stage: str, total: int) -> Iterator[Item]:
        began = time.perf_counter()
        yield from items
        stages[stage] += time.perf_counter() - began

    with tempfile.TemporaryDirectory() as scratch:
        settings = {name: getattr(args, name) for name in ("minutes", "renderer", "preset")}
        began = time.perf_counter()
        trained = train(args.cache, args.keep or Path(scratch, "a"), progress=timing, **settings)
        seconds = time.perf_counter() - began
        fps = rendering_fps(trained.path, Cache(args.cache), args.frames)
    device = torch.cuda.get_device_name() if best_device().type == "cuda" else "no GPU"
    pace = trained.steps and trained.steps / stages["Training"]
    print("| Device | Cores | Renderer | Training, s | Steps | Steps a second | Rendering, fps |")
    print("|---" * 7 + "|")
    cells = device, cores(), args.renderer, f"{seconds:.0f}", trained.steps, f"{pace:.1f}"
    print(f"| {' | '.join(map(str, cells))} | {fps:.1f} |")


if __name__ == "__main__":
    main()
