"""Random draws that belong to one recording."""

from hashlib import sha256

import numpy as np


def seed_of(secret: np.ndarray) -> int:
    """The same numbers always draw the same, but nobody can work out the draws without them."""
    return int.from_bytes(sha256(secret.tobytes()).digest())


def seeded_by(secret: np.ndarray) -> np.random.Generator:
    return np.random.default_rng(list(seed_of(secret).to_bytes(32)))
