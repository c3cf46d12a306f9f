"""Extract the refiner's training patches from the footage."""

from pathlib import Path

import cv2
import numpy as np

from signreenactor.cores import threaded
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import length
from signreenactor.progress import Progress
from signreenactor.rendering.avatar import Avatar
from signreenactor.rendering.drawing import draw_through, light
from signreenactor.rendering.filling import filled, grown
from signreenactor.rendering.interpolation import interpolate
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.rendering.patches import FACE, HAND, KIND, MASK, PARTS, Patches, square
from signreenactor.rendering.scene import Camera
from signreenactor.training.frame_choice import face_faults, hand_faults, unrest
from signreenactor.training.puppet.alignment import face_offsets, flow, warp
from signreenactor.training.puppet.augmentation import augmented
from signreenactor.training.puppet.dataset import EXAMPLE, EXAMPLES, FLOW_STEPS, PAIR, PAIRS, SIDE
from signreenactor.training.puppet.retouching import HAZE
from signreenactor.training.puppet.views import PosedFootage, View

PAIR_EVERY = 6  # examples


def write_examples(
    folder: Path,
    avatar: Avatar,
    as_filmed: RiggedMesh,
    footage: PosedFootage,
    count: int,
    progress: Progress,
) -> None:
    """From `count` frames, or from all if there are fewer. `as_filmed` is not yet retouched."""
    patches = Patches(avatar.mesh, avatar.attributes)
    wanted = _wanted(footage.filmed, avatar, count)
    frames, paired = np.flatnonzero(wanted.any(1)), wanted.cumsum(0) % PAIR_EVERY == 1

    def records(view: View) -> tuple[bytes, bytes]:
        examples, pairs, random = b"", b"", np.random.default_rng(view.frame)
        table = patches.table(view.drawing, view.posed)
        for part in np.flatnonzero(wanted[view.frame]).tolist():
            low, high = patches.bounds(view.posed, part)
            jitter = np.maximum(high - low - 0.85 * SIDE, 0) * random.uniform(-0.5, 0.5, 2)
            corner = ((low + high - SIDE) / 2 + jitter).round().astype(int)
            corner[1] += (part == FACE) * round(0.1 * (high - low)[1])  # between eyes and mouth
            patch = patches.cut(view.drawing, table, part, corner, SIDE)
            examples += _example(view, part, patch, corner, as_filmed).tobytes()
            if paired[view.frame, part]:
                pairs += _pair(view, patches, part, patch, corner).tobytes()
        return examples, pairs

    made = threaded(records, augmented(footage).views(avatar.mesh, frames, avatar.billboard))
    with (folder / EXAMPLES).open("wb") as examples, (folder / PAIRS).open("wb") as pairs:
        for example, pair in progress(made, "Gathering", len(frames)):
            examples.write(example)
            pairs.write(pair)


def _wanted(motion: Motion, avatar: Avatar, count: int) -> np.ndarray:
    """(frames, 3) bool: sharp hands, and faces that are mostly uncovered and doing something."""
    random = np.random.default_rng(0)
    faults = np.column_stack([np.minimum(face_faults(motion), 1e3), hand_faults(motion)])
    odds = 1 / (1 + (faults / [1.5, 0.22, 0.22]) ** [2, 4, 4])
    expressive = unrest(motion, avatar.mesh.rest_points) - np.minimum(faults[:, FACE], 100)
    odds[:, FACE] *= (expressive / np.median(expressive).clip(1e-3)).clip(0.3, 2) ** 1.5
    frames = np.argsort(random.exponential(size=len(odds)) / (odds * [0.6, 1, 1]).sum(1))[:count]
    wanted = np.zeros((len(motion), len(PARTS)), bool)
    wanted[frames] = random.uniform(0.02, 0.5, (len(frames), len(PARTS))) < odds[frames]
    wanted[odds[:, FACE].argmax(), FACE] = True
    return wanted


def _example(
    view: View, part: int, patch: np.ndarray, corner: np.ndarray, as_filmed: RiggedMesh
) -> np.ndarray:
    drawn, mask = patch[..., :3].copy(), (patch[..., MASK] > 192).astype(np.float32)
    offsets, plain = np.zeros((SIDE, SIDE, 2), "f4"), drawn
    if part == FACE:
        offsets, camera = face_offsets(view, corner, SIDE), Camera((SIDE, SIDE), 1, tuple(corner))
        posed = view.posed._replace(creases=view.posed.creases.clip(0))
        plain = draw_through(camera, as_filmed, posed, light(as_filmed, posed), drawn).picture
    # On a face the flow is kept stiff, or it would close a mouth that is drawn too narrow.
    drift = flow(plain, warp(view.real, offsets, corner), 8 if part == FACE else 1.5)
    real = warp(view.real, offsets + drift, corner)
    # The real face is retouched as the drawn one was, or the refiner would learn to undo that.
    real = (
        ((real + HAZE) * (drawn + HAZE) / (plain + HAZE) - HAZE).round().clip(0, 255).astype("u1")
    )

    valid = square(np.pad(np.ones(view.real.shape[:2], bool), 1), corner + 1, SIDE)
    missed = 0.0
    if part == FACE:  # a real hand is seldom exactly where it is drawn
        valid &= ~grown(patch[..., HAND] > 140, 5)
    else:
        misses = _shows_behind(patch, real, square(view.mesh.background, corner, SIDE))
        missed, valid = (misses * mask).sum() / (mask.sum() + 1), valid & ~misses
    weights = mask * valid + 1e-6
    means = [
        np.average(p, (0, 1), np.broadcast_to(weights[..., None], p.shape)) for p in (drawn, real)
    ]
    apart = cv2.GaussianBlur(real / (means[1] + 8) - drawn / (means[0] + 8), (0, 0), 1.5)
    misfit = np.average(abs(apart).mean(-1), weights=weights) * (part != FACE) + missed
    misfit += np.average(length(drift), weights=weights) / 30
    mouth = (patch[..., KIND] < 100).sum() * (part == FACE)
    shot = np.searchsorted(view.footage.filmed.cuts, view.frame, "right")
    real = np.dstack([real, valid * cv2.blur(valid * np.uint8(255), (3, 3))])
    return np.array((patch, real, means, misfit, mouth, part == FACE, shot), EXAMPLE)


def _shows_behind(patch: np.ndarray, real: np.ndarray, plate: np.ndarray) -> np.ndarray:
    """Where a hand is drawn, but the real picture has what lies behind it."""
    drawn, hand = patch[..., :3].astype(np.float32), patch[..., MASK] > 135
    misses = [
        length(real - behind) < 0.4 * length(drawn - behind) - 6
        for behind in (plate.astype(np.float32), filled(real, ~grown(hand, 3)))
    ]
    return np.any(misses, 0) & hand


def _pair(
    view: View, patches: Patches, part: int, patch: np.ndarray, corner: np.ndarray
) -> np.ndarray:
    before, drawing = view.before(), view.drawing
    then, now = (np.mean(patches.bounds(v.posed, part), 0) for v in (before, view))
    shift, table = (then - now).round(), patches.table(before.drawing, before.posed)
    earlier = patches.cut(before.drawing, table, part, corner + shift.astype(int), SIDE)
    moves = ((before.posed.vertices - view.posed.vertices)[:, :2] - shift).astype(np.float32)
    back = interpolate(drawing.owner, drawing.planes, view.mesh.triangles, moves, corner, SIDE)
    steps = (FLOW_STEPS * back).round().clip(-127, 127)
    return np.array(((patch, earlier), steps, part == FACE), PAIR)
