"""What `check` says of real recordings, and of a few of their clips spoilt in known ways.

python benchmarks/footage_check.py DATA    # DATA/footage/<recording>/train/
"""

import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from signreenactor import check
from signreenactor.footage.chunks import find_videos
from signreenactor.media.video import VideoReader, VideoWriter

SPOILT, CLIPS, FRAMES = ("studio", "dim"), 2, 50
# From a picture, the time in seconds and the clip's number.
Spoil = Callable[[np.ndarray, float, int], np.ndarray]


def warped(picture: np.ndarray, shift: np.ndarray, zoom: float = 1) -> np.ndarray:
    """`shift` is in picture heights."""
    height, width = picture.shape[:2]
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), 0, zoom)
    matrix[:, 2] += shift * height
    return cv2.warpAffine(picture, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE)


def blurred(share: float) -> Spoil:
    return lambda p, *_: cv2.GaussianBlur(p, (0, 0), share * len(p))


def shaken(share: float, hertz: float) -> Spoil:
    turns = 2 * np.pi * hertz * np.array([1, 1.3])
    return lambda p, t, _: warped(p, share * np.sin(turns * t))


SPOILS: dict[str, Spoil] = {
    "only re-encoded": lambda p, *_: p,
    "blurred by 0.25% of the height": blurred(0.0025),
    "blurred by 0.5%": blurred(0.005),
    "shaken by 1%, twice a second": shaken(0.01, 2),
    "drifting by 2%, every 4 s": shaken(0.02, 0.25),
    "zooming by 3% a second": lambda p, t, _: warped(p, np.zeros(2), 1 + 0.03 * t),
    "a quarter as bright": lambda p, *_: p // 4,
    "every other clip 30% darker": lambda p, _, n: cv2.convertScaleAbs(p, alpha=0.7 ** (n % 2)),
}


def spoil_clip(source: Path, copy: Path, spoil: Spoil, number: int) -> None:
    with VideoReader(source) as video:
        frames = list(video.frames(0, FRAMES))
    height, width = np.array(frames[0][1].shape[:2]) // 2 * 2
    rate = (len(frames) - 1) / (frames[-1][0] - frames[0][0])
    with VideoWriter(copy, (width, height), rate) as writer:
        for seconds, picture in frames:
            writer.write(seconds, spoil(picture[:height, :width], seconds, number))


def main(data: Path) -> None:
    for recording in sorted((data / "footage").iterdir()):
        print(f"\n{recording.name}\n{check(recording / 'train')}")
    for name in SPOILT:
        clips, clean = find_videos(data / "footage" / name / "train")[:CLIPS], None
        print(f"\n{name}: {CLIPS} clips, and the verdicts that spoiling them changes")
        for fault, spoil in SPOILS.items():
            with TemporaryDirectory() as folder:
                for number, clip in enumerate(clips):
                    spoil_clip(clip, Path(folder, f"{number}.mp4"), spoil, number)
                report = check(folder)
            clean = clean or report
            changed = [f for f in report.findings if f.verdict != clean[f.topic].verdict]
            shown = changed or [report[topic] for topic in ("Face blur", "Camera movement")]
            print(f"  {fault}: " + "; ".join(f"{f.topic} {f.verdict} {f.value:.2f}" for f in shown))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
