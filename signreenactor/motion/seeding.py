"""Random draws that belong to one recording."""

from hashlib import sha256

import numpy as np


def seeded_by(secret: np.ndarray) -> np.random.Generator:
    """The same numbers always draw the same, but nobody can work out the draws without them."""
    return np.random.default_rng(list(sha256(secret.tobytes()).digest()))
