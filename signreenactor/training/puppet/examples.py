"""What the refiner learns from: drawn patches, each with the real picture bent onto it."""

from pathlib import Path

import cv2
import numpy as np

from signreenactor.cores import threaded
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import length
from signreenactor.progress import Progress
from signreenactor.rendering.filling import disk, filled
from signreenactor.rendering.interpolation import interpolate
from signreenactor.rendering.likeness import Likeness
from signreenactor.rendering.patches import CHANNELS, FACE, HAND, KIND, MASK, PARTS, Patches, square
from signreenactor.training.frame_choice import face_faults, hand_faults, unrest
from signreenactor.training.puppet.alignment import bent, face_offsets, flow
from signreenactor.training.puppet.views import Rehearsal, View

EXAMPLES, PAIRS = "examples.bin", "pairs.bin"
SIDE = 96
PAIR_EVERY = 6  # examples
FLOW_STEPS = 8  # to a pixel
HAND_LIGHT, EVENING = 1.08, 0.7
KEPT = 0.85  # of the examples: in the rest, the hand or face was probably tracked wrongly
EXAMPLE = np.dtype(
    [
        ("patch", "u1", (SIDE, SIDE, CHANNELS)),
        ("real", "u1", (SIDE, SIDE, 4)),  # RGB, and where it shows this part
        ("means", "f4", (2, 3)),  # of the drawn and real colours in the mask
        ("misfit", "f4"),
        ("mouth", "f4"),  # pixels of its inside that show
        ("is_face", "?"),
        ("shot", "i4"),
    ]
)
PAIR = np.dtype(
    [
        ("patches", "u1", (2, SIDE, SIDE, CHANNELS)),  # a frame, then the one before
        ("back", "i1", (SIDE, SIDE, 2)),  # where each pixel was
        ("is_face", "?"),
    ]
)


class Examples:
    """Those of the face or of the hands, read from disk as they are drawn."""

    def __init__(self, folder: Path, of_face: bool) -> None:
        self._all = np.memmap(folder / EXAMPLES, EXAMPLE, "r")
        self._pairs = np.memmap(folder / PAIRS, PAIR, "r")
        is_face, misfit, means, shots = (
            np.array(self._all[name]) for name in ("is_face", "misfit", "means", "shot")
        )
        own = np.flatnonzero(is_face == of_face)
        self._kept = own[np.argsort(misfit[own])[: int(np.ceil(KEPT * len(own)))]]
        # An open mouth is rare, small, and carries meaning.
        odds = 1 + np.sqrt(self._all["mouth"][self._kept]) / 2
        self._odds = np.float64(odds) / np.float64(odds).sum()
        self._own_pairs = np.flatnonzero(np.array(self._pairs["is_face"]) == of_face)
        # Exposure differs from take to take; the face tells by how much.
        self._gains = np.ones((len(shots), 3), np.float32)
        for shot in np.unique(shots[is_face]):
            drawn, real = means[is_face & (shots == shot)].mean(0) + 1
            self._gains[shots == shot] = (drawn / real).clip(0.7, 1.4)
        if not of_face:  # a hand in shadow is hard to read, so hands are evened out and lifted
            drawn, real = means.mean(-1).T + 1
            typical = np.median((real * self._gains.mean(1) / drawn)[own]) if len(own) else 1
            evening = (typical * drawn / real / self._gains.mean(1)) ** EVENING
            self._gains *= HAND_LIGHT * evening.clip(0.7, 1.8)[:, None]

    def __len__(self) -> int:
        return len(self._kept) if len(self._own_pairs) else 0

    def draw(self, random: np.random.Generator, count: int, side: int) -> list[np.ndarray]:
        """Patches, real pictures and exposure gains, cut to a random square."""
        chosen = random.choice(self._kept, count, p=self._odds)
        corners = random.integers(0, SIDE - side + 1, (count, 2))
        return [
            np.stack(
                [
                    self._all[name][i, y : y + side, x : x + side]
                    for i, (x, y) in zip(chosen, corners, strict=True)
                ]
            )
            for name in ("patch", "real")
        ] + [self._gains[chosen]]

    def draw_pair(self, random: np.random.Generator) -> list[np.ndarray]:
        pair = self._pairs[random.choice(self._own_pairs)]
        return [pair["patches"].copy(), np.float32(pair["back"][None]) / FLOW_STEPS]


def write_examples(
    folder: Path, likeness: Likeness, rehearsal: Rehearsal, count: int, progress: Progress
) -> None:
    """From `count` frames, or from all if there are fewer."""
    patches = Patches(likeness.figure, likeness.traits)
    wanted = _wanted(rehearsal.filmed, likeness, count)
    frames, paired = np.flatnonzero(wanted.any(1)), wanted.cumsum(0) % PAIR_EVERY == 1

    def records(view: View) -> tuple[bytes, bytes]:
        examples, pairs, random = b"", b"", np.random.default_rng(view.frame)
        table = patches.table(view.drawing, view.posed)
        for part in np.flatnonzero(wanted[view.frame]).tolist():
            low, high = patches.bounds(view.posed, part)
            play = np.maximum(high - low - 0.85 * SIDE, 0) * random.uniform(-0.5, 0.5, 2)
            corner = ((low + high - SIDE) / 2 + play).round().astype(int)
            corner[1] += (part == FACE) * round(0.1 * (high - low)[1])  # between eyes and mouth
            patch = patches.cut(view.drawing, table, part, corner, SIDE)
            examples += _example(view, part, patch, corner).tobytes()
            if paired[view.frame, part]:
                pairs += _pair(view, patches, part, patch, corner).tobytes()
        return examples, pairs

    made = threaded(records, rehearsal.views(likeness.figure, frames, likeness.backing))
    with (folder / EXAMPLES).open("wb") as examples, (folder / PAIRS).open("wb") as pairs:
        for example, pair in progress(made, "Gathering", len(frames)):
            examples.write(example)
            pairs.write(pair)


def _wanted(motion: Motion, likeness: Likeness, count: int) -> np.ndarray:
    """(frames, 3) bool: sharp hands, and faces that are mostly uncovered and doing something."""
    random = np.random.default_rng(0)
    faults = np.column_stack([np.minimum(face_faults(motion), 1e3), hand_faults(motion)])
    odds = 1 / (1 + (faults / [1.5, 0.22, 0.22]) ** [2, 4, 4])
    expressive = unrest(motion, likeness.figure.rest_points) - np.minimum(faults[:, FACE], 100)
    odds[:, FACE] *= (expressive / np.median(expressive).clip(1e-3)).clip(0.3, 2) ** 1.5
    frames = np.argsort(random.exponential(size=len(odds)) / (odds * [0.6, 1, 1]).sum(1))[:count]
    wanted = np.zeros((len(motion), len(PARTS)), bool)
    wanted[frames] = random.uniform(0.02, 0.5, (len(frames), len(PARTS))) < odds[frames]
    wanted[odds[:, FACE].argmax(), FACE] = True
    return wanted


def _example(view: View, part: int, patch: np.ndarray, corner: np.ndarray) -> np.ndarray:
    drawn, mask = patch[..., :3].copy(), np.float32(patch[..., MASK] > 192)
    offsets = face_offsets(view, *corner, SIDE) if part == FACE else np.zeros((SIDE, SIDE, 2), "f4")
    offsets += flow(drawn, bent(view.real, offsets, *corner), 8 if part == FACE else 1.5)
    real = bent(view.real, offsets, *corner)

    valid = square(np.pad(np.ones(view.real.shape[:2], np.uint8), 1), corner + 1, SIDE)
    missed = 0.0
    if part == FACE:  # a real hand is seldom exactly where it is drawn
        valid &= 1 - cv2.dilate(np.uint8(patch[..., HAND] > 140), disk(5))
    else:
        misses = _shows_behind(patch, real, square(view.figure.background, corner, SIDE))
        missed, valid = (misses * mask).sum() / (mask.sum() + 1), valid & 1 - misses
    weights = mask * valid + 1e-6
    means = [
        np.average(p, (0, 1), np.broadcast_to(weights[..., None], p.shape)) for p in (drawn, real)
    ]
    apart = cv2.GaussianBlur(real / (means[1] + 8) - drawn / (means[0] + 8), (0, 0), 1.5)
    misfit = np.average(abs(apart).mean(-1), weights=weights) * (part != FACE) + missed
    misfit += np.average(np.hypot(*offsets.transpose(2, 0, 1)), weights=weights) / 30
    mouth = (patch[..., KIND] < 100).sum() * (part == FACE)
    shot = np.searchsorted(view.rehearsal.filmed.cuts, view.frame, "right")
    real = np.dstack([real, valid * cv2.blur(255 * valid, (3, 3))])
    return np.array((patch, real, means, misfit, mouth, part == FACE, shot), EXAMPLE)


def _shows_behind(patch: np.ndarray, real: np.ndarray, plate: np.ndarray) -> np.ndarray:
    """Where a hand is drawn, but the real picture has what lies behind it."""
    drawn, near = np.float32(patch[..., :3]), cv2.dilate(np.uint8(patch[..., MASK] > 135), disk(3))
    misses = [
        length(real - behind) < 0.4 * length(drawn - behind) - 6
        for behind in (np.float32(plate), filled(real, 1 - near))
    ]
    return np.uint8(np.any(misses, 0) & (patch[..., MASK] > 135))


def _pair(
    view: View, patches: Patches, part: int, patch: np.ndarray, corner: np.ndarray
) -> np.ndarray:
    before = view.before()
    shift = (
        np.mean(patches.bounds(before.posed, part), 0)
        - np.mean(patches.bounds(view.posed, part), 0)
    ).round()
    earlier = patches.cut(
        before.drawing,
        patches.table(before.drawing, before.posed),
        part,
        corner + shift.astype(int),
        SIDE,
    )
    moves = np.float32((before.posed.vertices - view.posed.vertices)[:, :2] - shift)
    back = interpolate(
        view.drawing.owner, view.drawing.planes, view.figure.triangles, moves, *corner, SIDE
    )
    return np.array(
        ((patch, earlier), (FLOW_STEPS * back).round().clip(-127, 127), part == FACE), PAIR
    )
