"""Whether each of two signers comes out as they do alone.

    python -m benchmarks.conversation OUT LEFT RIGHT [LEFT RIGHT ...]

Each pair takes turns, side by side and across cuts. Every clip's own frames of its own half go to
OUT/beside and OUT/cuts, and its result alone to OUT/alone. Score each against OUT/sources with
benchmarks.legibility.
"""

import argparse
import time
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from signreenactor import reenact
from signreenactor.media.video import VideoReader, VideoWriter
from signreenactor.pipeline.cast import PAIR

RATE, SIZE = 25, (640, 480)


def read(path: Path) -> list[np.ndarray]:
    with VideoReader(path) as video:
        return [picture for _, picture in video]


def write(path: Path, pictures: Iterable[np.ndarray]) -> Path:
    pictures = list(pictures)
    path.parent.mkdir(parents=True, exist_ok=True)
    with VideoWriter(path, pictures[0].shape[1::-1], RATE) as video:
        for frame, picture in enumerate(pictures):
            video.write(frame / RATE, picture)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("clips", type=Path, nargs="+")
    args = parser.parse_args()
    out, quietly = args.out, {"overwrite": True, "progress": False}
    for paths in zip(args.clips[::2], args.clips[1::2], strict=True):
        names = [f"{path.parent.name}_{path.stem}.mp4" for path in paths]
        left, right = (
            [np.array(ImageOps.pad(Image.fromarray(p), SIZE)) for p in read(path)] for path in paths
        )
        began = time.process_time()
        for name, own, target in zip(names, (left, right), PAIR, strict=True):
            reenact(write(out / "sources" / name, own), target, out / "alone" / name, **quietly)
        print(names, f"alone: {time.process_time() - began:.1f} CPU-s")
        waiting = left + left[-1:] * len(right), right[:1] * len(left) + right
        joins = {"beside": map(np.hstack, zip(*waiting, strict=True)), "cuts": left + right}
        for join, pictures in joins.items():
            source = write(out / "joined" / f"{join}_{names[0]}", pictures)
            began = time.process_time()
            result = reenact(source, **quietly)
            print(f"{join}: {time.process_time() - began:.1f} CPU-s\n{result.report}")
            drawn = [np.hsplit(picture, 2) for picture in read(result.path)]
            write(out / join / names[0], (halves[0] for halves in drawn[: len(left)]))
            write(out / join / names[1], (halves[1] for halves in drawn[len(left) :]))


if __name__ == "__main__":
    main()
