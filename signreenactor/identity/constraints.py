"""After an edit: bones back to their lengths, and hands back on whatever they touched."""

import numpy as np
from numba import njit
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from signreenactor.identity.body import Body
from signreenactor.motion.alignment import unit

# Marker distances, in spans, at which a contact is certain and at which there is none.
HAND_REACH = 0.05, 0.10
BODY_REACH = 0.085, 0.125
SMOOTHING, APPROACH = 0.04, 0.1  # seconds, for corrections and for easing into a contact
TOLERANCE = 0.005  # spans
ROUNDS = 24
BONE_SIGMAS = 3.0  # how far a bone may stretch, in multiples of what it does in the corpus
HAND_WEIGHT = 0.2  # how readily a hand gives way to a bone, against 1 for other markers
FACE_STEP = 8  # contacts look at every eighth point of a face mesh


class Constraints:
    """What must still hold in any edit of `source`, a clip on the body.

    `built` is that clip on the average body, or `source` itself to keep the signer's own.
    """

    def __init__(self, body: Body, source: np.ndarray, built: np.ndarray, rate: float) -> None:
        self._body, self._source, self._built, self._rate = body, source, built, rate
        self._growth = body.size(built) / body.size(source)
        ends = body.carriers[body.links]
        moved_apart = body.leaders[body.links[:, 0]] != body.leaders[body.links[:, 1]]
        self._bones = (body.stiffness > 0) & ((ends[:, 0] != ends[:, 1]) | moved_apart)
        found = [self._contact(*pair) for pair in body.touches]
        self._contacts = [contact for contact in found if contact[2].any()]

    def _members(self, marker: int) -> np.ndarray:
        body = self._body
        if body.hands[marker] >= 0:
            return np.flatnonzero(body.hands == marker)
        led = np.flatnonzero((body.leaders == body.leaders[marker]) & (body.hands < 0))
        return led[~np.isin(led, body.face) | (led % FACE_STEP == 0) | (led == marker)]

    def _contact(self, hand: int, other: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each frame's nearest two markers, their offset, and how surely they touch."""
        pairs = nearest_pairs(self._source, self._members(hand), self._members(other))
        offsets = _offsets(self._source, pairs) * self._growth
        touching, apart = HAND_REACH if self._body.hands[other] >= 0 else BODY_REACH
        nearness = np.clip((apart - np.linalg.norm(offsets, axis=1)) / (apart - touching), 0, 1)
        held = maximum_filter1d(nearness**2, 2 * round(2 * APPROACH * self._rate) + 1)
        return (
            pairs,
            offsets,
            np.maximum(gaussian_filter1d(held, APPROACH * self._rate), nearness**4),
        )

    def settled(self, edit: np.ndarray) -> np.ndarray:
        """The nearest clip to `edit` that keeps the bones and contacts. Hands move as wholes."""
        body, links = self._body, self._body.links[self._bones]
        give = np.where(body.hands >= 0, HAND_WEIGHT, 1.0)
        give[body.root] = 0
        lengths = np.linalg.norm(self._built[:, links[:, 0]] - self._built[:, links[:, 1]], axis=-1)
        usual, sigma = np.median(lengths, 0), body.sigma[self._bones]
        if self._built is not self._source:  # braces too, which hold the signer's posture
            growth = (body.lengths[self._bones] / (usual + 1e-9)) ** body.stiffness[self._bones]
            lengths, usual = lengths * growth, usual * growth
        limits = (
            np.minimum(lengths, usual * (1 - BONE_SIGMAS * sigma)),
            np.maximum(lengths, usual * (1 + BONE_SIGMAS * sigma)),
        )
        result = edit.copy()
        _settle(result, body.carriers, give, links, *limits, *self._pulls(result))
        # Rival constraints can switch abruptly, so start again from a smoothed answer.
        result = edit + gaussian_filter1d(result - edit, SMOOTHING * self._rate, 0)
        _settle(result, body.carriers, give, links, *limits, *self._pulls(result))
        return result

    def resistance(self) -> np.ndarray:
        """(key channels, key channels): a quadratic cost of the changes that would be undone."""
        body, sample = self._body, self._built[:: len(self._built) // 256 + 1]
        terms = []
        for (a, b), sigma, length in zip(
            body.links[self._bones], body.sigma[self._bones], body.lengths[self._bones], strict=True
        ):
            along = unit(sample[:, a] - sample[:, b]) / (BONE_SIGMAS * sigma * length + TOLERANCE)
            terms.append((a, b, along.T @ along / len(along)))
        for pairs, _, weight in self._contacts:
            terms.append((*pairs[0], weight.mean() * np.eye(3) / TOLERANCE**2))
        keys = np.eye(len(body.keys))
        cost = np.zeros((3 * len(keys), 3 * len(keys)))
        for a, b, metric in terms:
            between = keys[body.leaders[a]] - keys[body.leaders[b]]
            cost += np.kron(np.outer(between, between), metric)
        return cost

    def _pulls(self, edit: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Each contact's markers, the shift that restores it, its weight, and the other's share."""
        count, frames = len(self._contacts), len(edit)
        pairs, shifts = np.zeros((frames, count, 2), np.int64), np.zeros((frames, count, 3))
        weights, shares = np.zeros((frames, count)), np.zeros(count)
        for index, (pair, offsets, weight) in enumerate(self._contacts):
            pairs[:, index] = pair
            weights[:, index] = 1 - (1 - np.minimum(weight, 1)) ** (
                3 / ROUNDS
            )  # the rounds compound
            missed = gaussian_filter1d(offsets - _offsets(edit, pair), SMOOTHING * self._rate, 0)
            shifts[:, index] = weight[:, None] * missed
            shares[index] = 0.5 if self._body.hands[pair[0, 1]] >= 0 else 0
        return pairs, shifts, weights, shares


def _offsets(clip: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    frames = np.arange(len(clip))
    return clip[frames, pairs[:, 0]] - clip[frames, pairs[:, 1]]


@njit(cache=True, nogil=True)
def nearest_pairs(clip: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    pairs = np.zeros((len(clip), 2), np.int64)
    for frame in range(len(clip)):
        least = np.inf
        for a in first:
            for b in second:
                squared = 0.0
                for axis in range(3):
                    squared += (clip[frame, a, axis] - clip[frame, b, axis]) ** 2
                if squared < least:
                    least, pairs[frame, 0], pairs[frame, 1] = squared, a, b
    return pairs


@njit(cache=True, nogil=True)
def _settle(
    clip: np.ndarray,
    carriers: np.ndarray,
    give: np.ndarray,
    links: np.ndarray,
    shortest: np.ndarray,
    longest: np.ndarray,
    pairs: np.ndarray,
    pulls: np.ndarray,
    weights: np.ndarray,
    shares: np.ndarray,
) -> None:
    """Project each frame onto the constraints in turn, in place, by shifting the carriers."""
    bone = np.zeros(3)
    for frame in range(len(clip)):
        points, shift = clip[frame], np.zeros((clip.shape[1], 3))
        for _ in range(ROUNDS):
            for link in range(len(links)):
                a, b = links[link, 0], links[link, 1]
                near, far, squared = carriers[a], carriers[b], 1e-24
                for axis in range(3):
                    bone[axis] = points[b, axis] + shift[far, axis]
                    bone[axis] -= points[a, axis] + shift[near, axis]
                    squared += bone[axis] ** 2
                length = np.sqrt(squared)
                stretch = min(max(length, shortest[frame, link]), longest[frame, link]) / length - 1
                for axis in range(3 if stretch else 0):
                    if near == far:
                        points[b, axis] += stretch * bone[axis]
                    else:
                        step = stretch * bone[axis] / (give[near] + give[far])
                        shift[near, axis] -= give[near] * step
                        shift[far, axis] += give[far] * step
            for contact in range(len(shares)):
                hand, other = carriers[pairs[frame, contact, 0]], carriers[pairs[frame, contact, 1]]
                for axis in range(3 if weights[frame, contact] else 0):
                    missed = pulls[frame, contact, axis] - shift[hand, axis] + shift[other, axis]
                    step = weights[frame, contact] * missed
                    shift[hand, axis] += (1 - shares[contact]) * step
                    shift[other, axis] -= shares[contact] * step
        for marker in range(len(points)):
            for axis in range(3):
                points[marker, axis] += shift[carriers[marker], axis]
