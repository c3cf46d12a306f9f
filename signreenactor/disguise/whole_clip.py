"""Disguise a performance, shot by shot."""

from dataclasses import replace

import numpy as np

from signreenactor.disguise.arms import disguise_arms
from signreenactor.disguise.face import disguise_face
from signreenactor.disguise.stranger import Stranger
from signreenactor.disguise.trunk import disguise_trunk
from signreenactor.errors import InputError
from signreenactor.motion.performance import Performance

DEFAULT_STRENGTH = 1.0
MAX_STRENGTH = 3.0
CHANGED = ("sway", "trunk_angles", "head_angles", "neck", "actions", "upper_arms", "hand_places")
CHANGED_AT_REST = ("hand_angles", "hand_turns", "hand_nearness", "hand_contact")


def check_strength(strength: float) -> None:
    if not 0 <= strength <= MAX_STRENGTH:
        raise InputError(f"{strength}: not a disguise strength; give 0 to {MAX_STRENGTH:g}")


def disguise(performance: Performance, strength: float = DEFAULT_STRENGTH) -> Performance:
    """The same in another manner. Handshapes, contacts, timing and face grammar stay."""
    check_strength(strength)
    if strength == 0:
        return performance
    copies = {name: getattr(performance, name).copy() for name in CHANGED + CHANGED_AT_REST}
    result = replace(performance, **copies)
    # The same clip always meets the same stranger, whom nobody can work out without the source.
    for number, frames in enumerate(result.shots()):
        shot = result[frames]
        stranger = Stranger(shot, strength, np.random.default_rng([2, number, performance.seed]))
        for change in (disguise_arms, disguise_trunk, disguise_face):
            change(shot, stranger)
    return result
