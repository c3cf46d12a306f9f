"""The refiner's training set: drawn patches, each with the real picture warped onto it."""

from pathlib import Path

import numpy as np

from signreenactor.rendering.patches import CHANNELS

EXAMPLES, PAIRS = "examples.bin", "pairs.bin"
SIDE = 96
FLOW_STEPS = 8  # to a pixel
HAND_LIGHT = 1.08  # a factor on the real hands
EQUALISATION = 0.7  # how far each is brought to their usual brightness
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


class PatchDataset:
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
        odds = 1 + np.sqrt(self._all["mouth"][self._kept], dtype=float) / 2
        self._odds = odds / odds.sum()
        self._own_pairs = np.flatnonzero(np.array(self._pairs["is_face"]) == of_face)
        # Exposure differs from shot to shot; the face tells by how much.
        self._gains = np.ones((len(shots), 3), np.float32)
        for shot in np.unique(shots[is_face]):
            drawn, real = means[is_face & (shots == shot)].mean(0) + 1
            self._gains[shots == shot] = (drawn / real).clip(0.7, 1.4)
        if not of_face:  # a hand in shadow is hard to read, so hands are evened out and lifted
            drawn, real = means.mean(-1).T + 1
            typical = np.median((real * self._gains.mean(1) / drawn)[own]) if len(own) else 1
            equalising = (typical * drawn / real / self._gains.mean(1)) ** EQUALISATION
            self._gains *= HAND_LIGHT * equalising.clip(0.7, 1.8)[:, None]

    def __len__(self) -> int:
        return len(self._kept) if len(self._own_pairs) else 0

    def draw(self, random: np.random.Generator, count: int, side: int) -> list[np.ndarray]:
        """Patches, real pictures and exposure gains, cut to a random square."""
        chosen = random.choice(self._kept, count, p=self._odds)
        corners = random.integers(0, SIDE - side + 1, (count, 2))
        cuts = [np.s_[i, y : y + side, x : x + side] for i, x, y in np.c_[chosen, corners]]
        pictures = [np.stack([self._all[name][cut] for cut in cuts]) for name in ("patch", "real")]
        return [*pictures, self._gains[chosen]]

    def draw_pair(self, random: np.random.Generator) -> list[np.ndarray]:
        pair = self._pairs[random.choice(self._own_pairs)]
        return [pair["patches"].copy(), pair["back"][None].astype(np.float32) / FLOW_STEPS]
