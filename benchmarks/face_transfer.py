"""Whether blinks, gaze, head turns and held brows come through, which legibility.py cannot see.

    python -m benchmarks.face_transfer SOURCES OUTPUTS

OUTPUTS is the folder that `reenact SOURCES` wrote. Stock Holistic tracks both sides. For held
brows, each clip with a clear raise is cut down to the raise and reenacted again.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from scipy.ndimage import label
from scipy.spatial.transform import Rotation

from benchmarks.holistic import observe
from signreenactor import reenact
from signreenactor.media.video import VIDEO_SUFFIXES, VideoReader, VideoWriter
from signreenactor.motion.face import to_template
from signreenactor.motion.face_measures import measure

SIGNALS = ["brow height", "eye opening", "gaze across", "mouth width", "nod", "turn", "tilt"]
CLEAR_RAISE = 0.02  # face heights above the clip's lowest


def signals(video: Path) -> np.ndarray:
    """(frames, len(SIGNALS)); NaN where no face was found."""
    faces = observe(video).faces
    found = np.isfinite(faces[:, 0, 0])
    fit = to_template(faces[found])
    seen = measure(fit(faces[found]))
    values = np.full((len(faces), len(SIGNALS)), np.nan)
    face = seen.brow_height, seen.eye_opening.mean(1), seen.gaze[:, 0], seen.mouth_width
    values[found] = np.column_stack([*face, Rotation.from_matrix(fit.rotation).as_rotvec()])
    return values


def closures(opening: np.ndarray) -> list[np.ndarray]:
    runs, count = label(opening < 0.5 * np.nanmedian(opening))
    return [np.flatnonzero(runs == run + 1) for run in range(count)]


def held_brows(source: Path, before: np.ndarray, after: np.ndarray, target: str | None) -> float:
    """The share of the longest raise that is left when the clip holds nothing else."""
    resting, target_resting = np.nanpercentile([before, after], 10, axis=1)
    runs, count = label(before > resting + CLEAR_RAISE)
    raised = np.flatnonzero(runs == np.bincount(runs)[1:].argmax() + 1) if count else []
    if len(raised) < 8:
        return np.nan
    with tempfile.TemporaryDirectory() as folder:
        cut = Path(folder, "cut.mp4")
        with VideoReader(source) as video, VideoWriter(cut, video.size, 25) as writer:
            for index, (_, rgb) in enumerate(video):
                if index in raised:
                    writer.write((index - raised[0]) / 25, rgb)
        held = signals(reenact(cut, target, progress=False).path)[:, 0]
    return (np.nanmean(held) - target_resting) / (before[raised].mean() - resting)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path)
    parser.add_argument("outputs", type=Path)
    parser.add_argument("--target")
    args = parser.parse_args()
    pairs, blinks, held = [], [], []
    for source in sorted(p for p in args.sources.iterdir() if p.suffix.lower() in VIDEO_SUFFIXES):
        before, after = signals(source), signals(args.outputs / f"{source.stem}.mp4")
        pair = np.stack([before, after])[:, np.isfinite(before + after).all(1)]
        pairs.append(pair - pair.mean(1, keepdims=True))
        shut = np.concatenate([[], *closures(after[:, 1])])
        blinks += [np.isin(blink, shut).any() for blink in closures(before[:, 1])]
        held.append(held_brows(source, before[:, 0], after[:, 0], args.target))

    print("| Signal | Correlation | Gain |\n|---|---|---|")
    for name, (x, y) in zip(SIGNALS, np.concatenate(pairs, 1).transpose(2, 0, 1), strict=True):
        print(f"| {name} | {np.corrcoef(x, y)[0, 1]:.2f} | {x @ y / (x @ x):.2f} |")
    print(f"Blinks kept: {sum(blinks)} of {len(blinks)}")
    print("Share kept of each held raise:", [round(h, 2) for h in held if np.isfinite(h)])


if __name__ == "__main__":
    main()
