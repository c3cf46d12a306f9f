"""Whether every form of one real clip is reenacted as well as the clean clip.

    python -m benchmarks.video_forms CLIP OTHER_CLIP LEGIBILITY.py OUT [--only FORM...]

Every output is scored against the clean clip, so that the judge need not read the form itself.
OUT keeps the videos, and sheet.png with one source and output frame of each. It shows the source.
"""

import argparse
import runpy
from pathlib import Path

import cv2
import numpy as np

from signreenactor import reenact
from signreenactor.media.video import VideoReader
from tests.video_forms import SAME_PICTURES, encode

FIGURES = ["hands_found", "shape_error", "path_error", "face_found"]
LEAD_IN = 25  # frames that come before the clip in the last two forms


def frames_of(path: Path) -> list[np.ndarray]:
    with VideoReader(path) as video:
        return [rgb for _, rgb in video]


def walks_in(frames: list[np.ndarray]) -> list[np.ndarray]:
    """An empty room, and then the first picture sliding in from the side."""
    height, width = frames[0].shape[:2]
    shifts = [*[width] * 10, *np.linspace(width, 0, LEAD_IN - 10)]
    room = frames[0][0, 0].tolist()
    return [
        cv2.warpAffine(
            frames[0], np.eye(2, 3) + [[0, 0, -x], [0] * 3], (width, height), borderValue=room
        )
        for x in shifts
    ]


def thumbnail(rgb: np.ndarray) -> np.ndarray:
    side = max(rgb.shape)
    square = np.pad(rgb, [(0, side - rgb.shape[0]), (0, side - rgb.shape[1]), (0, 0)])
    return cv2.resize(square, (200, 200), interpolation=cv2.INTER_AREA)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("clip", "other_clip", "judge", "output"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--only", nargs="+")
    args = parser.parse_args()
    judge, frames = runpy.run_path(str(args.judge)), frames_of(args.clip)
    other = [cv2.resize(rgb, frames[0].shape[1::-1]) for rgb in frames_of(args.other_clip)]
    forms = SAME_PICTURES | {
        "walks in late": lambda d, f: encode(d / "late.mp4", walks_in(f) + f),
        "after a cut": lambda d, f: encode(d / "cut.mp4", other[len(other) // 3 :][:LEAD_IN] + f),
    }
    clean, tiles = judge["track"](args.clip), []
    print(f"| Form | {' | '.join(FIGURES)} |\n{'|---' * (1 + len(FIGURES))}|")
    for index, name in enumerate(args.only or forms):
        folder = args.output / f"{index:02}"
        folder.mkdir(parents=True, exist_ok=True)
        source = forms[name](folder, frames)
        result = reenact(source, output=folder / "result.mp4", overwrite=True, progress=False)
        seen, shown = judge["track"](result.path), slice(-len(frames), None)
        assert len(seen.body) == len(frames) + (0 if name in SAME_PICTURES else LEAD_IN)
        seen.body, seen.face, seen.hands = seen.body[shown], seen.face[shown], seen.hands[shown]
        scores = judge["compare"](clean, seen)
        print(f"| {name} | {' | '.join(f'{scores[f].mean():.3f}' for f in FIGURES)} |", flush=True)
        middle = [frames_of(path)[-len(frames) // 2] for path in (source, result.path)]
        tiles.append(np.hstack([thumbnail(rgb) for rgb in middle]))
    tiles += [np.zeros_like(tiles[0])] * (-len(tiles) % 5)
    sheet = np.vstack([np.hstack(tiles[row : row + 5]) for row in range(0, len(tiles), 5)])
    cv2.imwrite(str(args.output / "sheet.png"), sheet[..., ::-1])


if __name__ == "__main__":
    main()
