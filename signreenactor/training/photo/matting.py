"""Separate the head from the background and the clothes."""

from typing import NamedTuple

import cv2
import numpy as np
from scipy import ndimage

from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import unit
from signreenactor.motion.curves import smoothstep
from signreenactor.rendering.filling import filled, grown, shrunk
from signreenactor.tracking.segmentation import Segmenter
from signreenactor.training.photo.portrait import FACE, Portrait, blurred

# Lengths are in face heights, and levels are below the eyes.
FRINGE = 0.028  # the band inside the outline in which the background may show through
SPILL = 0.06  # and the band that it may tint
EAR_LOBE, JAW, LOWEST_HAIR = 0.36, 0.5, 1.4
THINNEST_LOCK = 0.05
FLARE = 0.3  # how fast hair may widen as it falls; shoulders widen faster
NAPE_SHADE = 0.5  # of hair that is seen behind the neck
CLOSE_UP = np.s_[70:630, 150:710]  # the part of a portrait that a head fills


class Matte(NamedTuple):
    """Masks and colours, of a portrait's size. No colour is the background's."""

    person: np.ndarray  # bool
    hair: np.ndarray  # bool: and ears, and whatever else is worn on the head
    opacity: np.ndarray  # of the head without its jaw, from 0 to 1
    colour: np.ndarray  # float RGB


def matte(portrait: Portrait) -> Matte:
    face, (x, y) = portrait.polygon(lm.FACE_OUTLINE), portrait.grid()
    person = _without_halo(portrait.picture, _segmented(portrait.picture))
    person = _joined_to(person | shrunk(face, FACE // 30), face)
    hair = _hair(portrait, person, face)
    upper_face = face & person & (y < EAR_LOBE - 0.08)
    head = _completed(hair | upper_face, portrait.inside, y)
    nape = _nape(head, y) & ~head & (abs(x) < 0.45)
    tidy = (blurred(head | nape | face, 0.06) > 0.5) | (y < 0.45)  # no stray piece of a collar
    head, nape = head & tidy, nape & tidy

    fringe = round(FRINGE * FACE * max(portrait.enlargement / 2.5, 1))
    coverage = _coverage(portrait.picture.astype(np.float32), person, fringe)
    picture = _despilled(portrait.picture.astype(np.float32), person, face)
    pure = shrunk(person, fringe) | (shrunk(coverage > 0.97, 1) & shrunk(person, fringe // 3))
    own = pure & portrait.inside & (hair | upper_face)
    # Hair that the photo cuts short lies on clothes there, so it is drawn on from higher up.
    cut_short = (y > JAW) & (head & ~portrait.inside & (y > JAW)).any()
    locks = own & ~grown(face, FACE // 40) & ~cut_short
    colour, unseen = filled(picture, own), blurred(nape | cut_short | ~portrait.inside, 0.012)
    colour += unseen[..., None] * (_continued(picture, locks if locks.any() else own) - colour)
    colour *= 1 - ((1 - NAPE_SHADE) * blurred(nape, 0.04) * smoothstep(y, 0.2, 0.6))[..., None]

    # Against the background the edge is as soft as the photo's; elsewhere it is only feathered.
    feathered = smoothstep(blurred(head | nape, 0.008), 0.25, 0.85)
    coverage *= blurred(grown(head, FACE // 80), 0.005)
    open_air = blurred(grown(~person, fringe + 3) & shrunk(portrait.inside, 8) & ~nape, 0.01)
    opacity = feathered + open_air * (coverage - feathered)
    return Matte(person, hair, opacity.clip(0, 1), colour)


def _segmented(picture: np.ndarray) -> np.ndarray:
    """The mean of the segmenter's answers for the picture, its mirror image and a close-up."""
    segmenter = Segmenter()

    def chance(part: np.ndarray) -> np.ndarray:
        both = segmenter(part) / 510 + segmenter(part[:, ::-1])[:, ::-1] / 510
        return cv2.resize(both, part.shape[1::-1])

    person = chance(picture)
    person[CLOSE_UP] = (person[CLOSE_UP] + chance(picture[CLOSE_UP])) / 2
    return blurred(person, 0.005) > 0.5


def _without_halo(picture: np.ndarray, person: np.ndarray) -> np.ndarray:
    """The segmenter rounds off notches, as above an ear, where a light background would show."""
    inner = shrunk(person, round(SPILL * FACE))
    front, back = filled(picture, inner), filled(picture, ~grown(person, 4))
    plain = np.linalg.norm(picture - back, axis=-1) < ((back - front).mean(-1) - 30).clip(0, 45)
    return person & ~_joined_to(plain & ~inner, ~person)


def _joined_to(mask: np.ndarray, seed: np.ndarray) -> np.ndarray:
    labels, _ = ndimage.label(mask | seed)
    return mask & np.isin(labels, labels[seed])


def _likeness(picture: np.ndarray, samples: np.ndarray) -> np.ndarray:
    """The log density of each pixel's colour among those of the `samples` mask."""
    bins = cv2.cvtColor(picture, cv2.COLOR_RGB2Lab) // np.array([8, 2, 2])
    counts = np.zeros((32, 128, 128), np.float32)
    np.add.at(counts, tuple(bins[samples].T), 1 / max(samples.sum(), 1))
    density = ndimage.gaussian_filter(counts, (2, 1.2, 1.2))
    return np.log(density[tuple(np.moveaxis(bins, -1, 0))] + 1e-6)


def _hair(portrait: Portrait, person: np.ndarray, face: np.ndarray) -> np.ndarray:
    """All of the person down to the ears, and below them what hangs on in the same colours."""
    (x, y), picture = portrait.grid(), portrait.picture
    around = person & portrait.inside & ~face
    throat = around & (abs(x) < 0.15) & (y > 0.5) & (y < 0.85)
    skin = _likeness(picture, (shrunk(face, FACE // 20) & (y > 0.1)) | throat)
    low = around & (y > min(y[around].max(initial=0) - 0.2, 1))
    hair = around & (y < 0.25)
    for level in (0.45, 0.65, 0.9, LOWEST_HAIR):  # hair changes colour toward its ends
        own = _likeness(picture, hair & shrunk(person, FACE // 40) & (y > level - 0.9))
        clothes = _likeness(picture, low & (own < np.log(2e-4)))
        other = np.maximum(np.maximum(clothes, skin - 0.7), np.log(1e-5))
        hanging = around & (y < level) & (blurred((own - other).clip(-2, 2), 0.025) > 0)
        hair = _falling(hanging | hair, face, x, y)
    lobes = around & (y < EAR_LOBE + 0.05) & (blurred(skin > clothes, 0.01) > 0.5)
    hair |= lobes & ~shrunk(grown(face, FACE // 30) & (y > EAR_LOBE - 0.05), 1)
    hair = (
        (blurred(ndimage.binary_fill_holes(hair | face), 0.02) > 0.5)
        | (y < 0.05)
        | (hair & (y < 0.25))
    )
    return _joined_to(hair & around, face & (y < 0.1))


def _falling(hair: np.ndarray, face: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """As much of it as has the outline of hair, and not of a collar or shoulders."""
    levels, kept = y[:, 0], np.zeros_like(hair)
    for side in (x < 0, x >= 0):
        widths = (hair & side & ~grown(face, FACE // 40)).sum(1) / FACE
        ended = np.cumsum((widths < THINNEST_LOCK) & (levels > 0.25)) > 0
        reach = np.where(levels > 0.05, (abs(x) * (hair & side)).max(1), np.inf)
        reach = np.minimum.accumulate(reach + 0.02 - FLARE * levels) + FLARE * levels
        kept |= hair & side & ~ended[:, None] & (abs(x) <= reach[:, None])
    return kept


def _completed(head: np.ndarray, inside: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Where the photo's edge or a hand cuts it, hair falls on, or is rounded off."""
    cut = grown(head, 2) & ~inside
    falls = cut & (y > 0.5) & np.roll(head, 4, 0)
    added = (np.maximum.accumulate(falls) & (y < LOWEST_HAIR)).astype(np.uint8)
    labels, count = ndimage.label(grown(cut & (y < 0.5), 3))
    for label in range(1, count + 1):
        centre, (width, height), angle = cv2.minAreaRect(np.argwhere(labels == label)[:, ::-1])
        length = max(width, height)
        cv2.ellipse(added, (centre, (length, 0.24 * length), angle + 90 * (height > width)), 1, -1)
    smooth = blurred(head | ((added > 0) & ~inside), 0.045) > 0.5
    return np.where(grown(cut, FACE // 20) | ~inside, smooth, head)


def _nape(head: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Hair that hangs on both sides of the neck also hangs behind it."""
    hanging = head & (y > 0.3)
    middle = head.shape[1] // 2
    depth = min(y[:, side][hanging[:, side]].max(initial=0) for side in np.s_[:middle, middle:])
    if depth < 0.5:
        return np.zeros_like(head)
    hull = cv2.convexHull(np.argwhere(head & (y > 0.1))[:, ::-1])
    between = cv2.fillPoly(np.zeros(head.shape, np.uint8), [hull], (1,)) > 0
    return shrunk(between | head, FACE // 30) & (y > 0.1)


def _continued(picture: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Filled in smoothly, with the detail of the known part mirrored across its edge."""
    smooth = filled(picture, known)
    broad = blurred(smooth, 0.04) + 8
    detail = (smooth + 8) / broad
    for _ in range(3):  # each mirror image is itself mirrored
        _, nearest = ndimage.distance_transform_edt(~known, return_indices=True)
        rows, columns = (2 * nearest - np.indices(known.shape)).clip(0, len(known) - 1)
        detail, known = detail[rows, columns], known[rows, columns]
    return broad * detail - 8


def _despilled(picture: np.ndarray, person: np.ndarray, face: np.ndarray) -> np.ndarray:
    """Near its edge, hair is tinted by the background. It keeps its lightness, but not that hue."""
    inner = shrunk(person, round(SPILL * FACE))
    near, behind = (filled(picture, known) + 8 for known in (inner, ~grown(person, 4)))
    own, near, behind = (np.log(c / c.mean(-1, keepdims=True)) for c in (picture + 8, near, behind))
    toward = unit(behind - near)
    spill = (own - near + ((own - near) * toward).sum(-1, keepdims=True).clip(0) * toward) / 2
    return (picture + 8) * np.exp(-spill * blurred(~inner & ~face, 0.008)[..., None]) - 8


def _coverage(picture: np.ndarray, person: np.ndarray, fringe: int) -> np.ndarray:
    """How far each pixel's colour lies from the background's nearby toward the person's."""
    inner, outer = shrunk(person, fringe), ~grown(person, fringe // 2)
    front, back = filled(picture, inner), filled(picture, outer)
    contrast = np.square(front - back).sum(-1)
    mixed = smoothstep(((picture - back) * (front - back)).sum(-1) / (contrast + 1), 0.2, 0.9)
    plain = smoothstep(blurred(person, 0.01), 0.45, 0.95)
    trust = smoothstep(np.sqrt(contrast), 20, 60)
    coverage = np.where(inner, 1, np.where(outer, 0, plain + trust * (mixed - plain)))
    # A shadow in an ear may have the background's colour, but is not open to it.
    coverage = np.where(ndimage.binary_fill_holes(coverage > 0.8) & (coverage <= 0.8), 1, coverage)
    return blurred(np.maximum(coverage, smoothstep(blurred(person, 0.012), 0.85, 1)), 0.003)
