"""The average body of a corpus, for any marker set."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Body:
    """Lengths are in spans: 1.6 m or, in a file with no unit, the path from hand to hand.

    A clip "on the body" is (frames, markers, 3) in spans and the corpus's axes, with no gaps.

    span      one span, in the corpus's `unit`
    order     (markers,) the root first, and each marker after its parent
    parents   (markers,) in the tree of steadiest distances; the root is its own parent
    hands     (markers,) the wrist-most marker of the hand that each belongs to, or -1
    face      the markers of a face mesh, if any
    keys      the few markers whose paths are edited, the root first
    leaders   (markers,) the place in `keys` of the marker that each moves with
    measured  the markers that the statistics describe: all but the root, in a small set
    trunk     the stillest markers, which tell how a clip is turned
    touches   (n, 2) a hand, and the hand or key marker that it may touch
    links     (n, 2) pairs at a steady distance; the first are each marker's parent and itself
    lengths   (n,) their mean distance
    sigma     (n,) how much one signer's distance varies, over its mean
    posture   (markers, 3) the mean place, from the root
    place     (3,) the root's mean place in the room
    """

    names: tuple[str, ...]
    rate: float
    unit: str
    span: float
    order: np.ndarray
    parents: np.ndarray
    hands: np.ndarray
    face: np.ndarray
    keys: np.ndarray
    leaders: np.ndarray
    measured: np.ndarray
    trunk: np.ndarray
    touches: np.ndarray
    links: np.ndarray
    lengths: np.ndarray
    sigma: np.ndarray
    posture: np.ndarray
    place: np.ndarray

    @property
    def root(self) -> int:
        return int(self.order[0])

    @property
    def carriers(self) -> np.ndarray:
        """(markers,) the marker that each is fixed to: its hand's, its face's or itself."""
        carriers = np.where(self.hands >= 0, self.hands, np.arange(len(self.names)))
        carriers[self.face] = self.face[:1]
        return carriers

    @property
    def stiffness(self) -> np.ndarray:
        """(links,) 1 for a bone, falling to 0 for a distance that says nothing about build."""
        return np.clip((0.25 - self.sigma) / 0.15, 0, 1) * (self.lengths > 0.005)

    def is_sound(self) -> bool:
        """Whether every index is a marker's; the compiled loops do not check."""
        indices = self.order, self.parents, self.face, self.keys, self.touches, self.links
        return len(self.hands) == len(self.names) and all(
            np.isin(each, np.arange(len(self.names))).all() for each in (*indices, self.carriers)
        )

    def from_root(self, clip: np.ndarray) -> np.ndarray:
        return clip - clip[:, [self.root]]

    def distances(self, clip: np.ndarray) -> np.ndarray:
        """(up to 256 frames, links)."""
        sample = clip[:: len(clip) // 256 + 1]
        return np.linalg.norm(sample[:, self.links[:, 0]] - sample[:, self.links[:, 1]], axis=-1)

    def own_lengths(self, clip: np.ndarray) -> np.ndarray:
        """(links,) NaN where never seen."""
        return np.ma.median(np.ma.masked_invalid(self.distances(clip)), 0).filled(np.nan)

    def size(self, clip: np.ndarray) -> float:
        """How large the clip's signer is, with the average at 1."""
        lengths = self.own_lengths(clip)
        weights = np.isfinite(lengths) / (self.sigma + 0.02) ** 2
        return float(np.nan_to_num(lengths) @ weights / (self.lengths @ weights))
