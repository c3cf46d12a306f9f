"""Check that the paper's renderer learns: train it on one clip, then have it perform that clip.

head2head.py CLIP OUTPUT --preset cpu --seconds 240    overfits to a sharp picture
head2head.py CLIP OUTPUT --preset gpu --seconds 60     the paper's size trains and renders

OUTPUT gets the checkpoint and overfit.png, real above rendered. Prints JSON.
"""

import argparse
import json
import time
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from signreenactor.footage.chunks import track_footage
from signreenactor.footage.preparation import prepare
from signreenactor.progress import silent
from signreenactor.rendering.head2head.recurrence import render_shot
from signreenactor.target.store import open_target
from signreenactor.training.head2head.module import PRESETS, Head2HeadModule
from signreenactor.training.head2head.rollouts import Reference
from signreenactor.training.trainer import train_module

SHOWN = 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--preset", choices=PRESETS, default="cpu")
    parser.add_argument("--seconds", type=float, default=240)
    parser.add_argument("--frames", type=int, help="render only so many")
    args = parser.parse_args()

    cache = prepare(track_footage(args.clip, silent), silent)
    # Nothing is retargeted here, so any proportions will do.
    module = Head2HeadModule(cache, open_target().proportions, PRESETS[args.preset])
    effort = train_module(module, args.output, args.seconds)

    reference, began = Reference(cache), time.process_time()
    points = reference.points(slice(args.frames))
    made = np.stack(list(render_shot(module.generator, reference.plate, points)))
    spent = time.process_time() - began
    real = np.stack([reference.picture(frame) for frame in range(len(made))])
    shown = np.linspace(0, len(made), SHOWN + 2)[1:-1].astype(int)
    sheet = np.vstack([np.hstack(pictures[shown]) for pictures in (real, made)])
    Image.fromarray(sheet).save(args.output / "overfit.png")
    figures = {
        "parameters": sum(weight.numel() for weight in module.generator.parameters()),
        "steps": effort.steps,
        "frames": len(made),
        "psnr": round(float(np.mean([*map(cv2.PSNR, real, made)])), 1),
        "cpu_seconds_a_frame": round(spent / len(made), 3),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
