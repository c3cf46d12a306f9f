"""How often a join of two clips gets the note that the signer changes.

    python -m benchmarks.signer_change PERSON_FOLDER... [--seconds 2]

Each folder holds at least two clips of one person. The last but one is joined to their own last
clip, and to that of the next person.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from signreenactor.media.video import VideoReader
from signreenactor.tracking.tracker import track_frames

RATE, DISSOLVE, ZOOM, EXPOSURE = 25, 16, 1.4, 0.6


def pictures(path: Path, seconds: float, size: tuple[int, int] | None = None) -> list[np.ndarray]:
    with VideoReader(path) as video:
        frames = video.frames(0, round(seconds * RATE))
        return [cv2.resize(picture, size or video.size) for _, picture in frames]


def zoomed(picture: np.ndarray) -> np.ndarray:
    height, width = picture.shape[:2]
    matrix = cv2.getRotationMatrix2D((width / 2, height / 6), 0, ZOOM)
    return cv2.warpAffine(picture, matrix, (width, height))


def joins(first: list, own: list, other: list) -> Iterator[tuple[str, list, float]]:
    """A name, the pictures, and the second at which the clips meet."""
    cut = len(first) / RATE
    darker = [cv2.convertScaleAbs(zoomed(picture), alpha=EXPOSURE) for picture in own]
    yield "One person: cut, zoom and exposure", first + darker, cut
    yield "Two people: cut", first + other, cut
    shares = np.linspace(0, 1, DISSOLVE)
    mixed = [
        cv2.addWeighted(old, 1 - share, new, share, 0)
        for old, new, share in zip(first[-DISSOLVE:], other, shares, strict=False)
    ]
    dissolved = first[:-DISSOLVE] + mixed + other[DISSOLVE:]
    yield "Two people: dissolve", dissolved, cut - DISSOLVE / 2 / RATE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("people", type=Path, nargs="+")
    parser.add_argument("--seconds", type=float, default=2)
    args = parser.parse_args()
    clips = [sorted(folder.iterdir())[-2:] for folder in args.people]
    noted, timely = Counter(), Counter()
    for (one, two), (_, stranger) in zip(clips, clips[1:] + clips[:1], strict=True):
        first = pictures(one, args.seconds)
        own, other = (pictures(p, args.seconds, first[0].shape[1::-1]) for p in (two, stranger))
        for name, joined, meeting in joins(first, own, other):
            notes = track_frames((i / RATE, picture) for i, picture in enumerate(joined)).notes
            said = re.search(r"signer changes at 0:([\d.]+), to", " ".join(notes))
            noted[name] += any("signer changes" in note for note in notes)
            timely[name] += bool(said) and abs(float(said[1]) - meeting) < 0.5
    print("| Join | Tried | Noted | Once, within 0.5 s |\n|---|---|---|---|")
    for name in noted:
        print(f"| {name} | {len(clips)} | {noted[name]} | {timely[name]} |")


if __name__ == "__main__":
    main()
