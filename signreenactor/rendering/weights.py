"""Check a network's stored weights, strictly."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from signreenactor.rendering.formats import Arrays


def check_weights(found: Arrays, wanted: Mapping[str, tuple[tuple[int, ...], Any]]) -> None:
    """`wanted` is each one's shape and type. Raises ValueError at any mismatch."""
    if odd := found.keys() ^ wanted.keys():
        raise ValueError(f"missing or unknown weights: {', '.join(sorted(odd)[:5])}")
    for name, weight in found.items():
        if (weight.shape, weight.dtype) != wanted[name]:
            raise ValueError(f"{name} has the wrong shape or type")
        if not np.isfinite(weight).all():
            raise ValueError(f"{name} is not finite")
