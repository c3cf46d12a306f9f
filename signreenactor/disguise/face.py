"""Replace how broadly the face moves, and its play while it says nothing."""

import numpy as np

from signreenactor.disguise.stranger import Stranger
from signreenactor.motion.actions import BLINKS, BROWS, columns
from signreenactor.motion.curves import limited, smoothstep
from signreenactor.motion.performance import Performance

# Actions that grow and shrink together, and their peak on a standard face.
GROUPS = [
    (BROWS + columns("inner_brows_up"), 0.5),
    (columns("squint", "sneer"), 0.4),
    (columns("jaw_open", "upper_lip_up", "lower_lip_down", "funnel"), 0.35),
    (columns("pucker"), 0.55),
    (columns("press", "chin_up", "roll_lower", "roll_upper"), 0.45),
]
# Actions that drift at rest, and by about how much: far too little to be taken for grammar.
PLAY = [
    (BROWS, 0.05),
    (BLINKS, 0.07),
    (columns("squint"), 0.05),
    (columns("pucker"), 0.04),
    (columns("jaw_drop"), 0.14),
    (columns("press"), 0.06),
    (columns("jaw_open"), 0.012),
]
SLIGHT = (0.1, 0.22)  # a peak below this is noise, and must not be made into an expression
WIDER, NARROWER, BREADTH = 0.25, 0.12, 0.13  # logs: the most toward the standard; a stranger's SD
SLIGHT_IF_STRONG = 0.45  # of the standard peak: what goes for each step of strength above 1
MOST_CHANGE = (-0.16, 0.45)  # in all; an expression must never become hard to see


def disguise_face(shot: Performance, stranger: Stranger) -> None:
    """In place."""
    actions = shot.actions
    for group, standard in GROUPS:
        peak = np.percentile(abs(actions[:, group]).max(1), 92) + 1e-3
        toward = np.log(standard / peak)
        toward = limited(toward, WIDER if toward > 0 else NARROWER) * smoothstep(peak, *SLIGHT)
        change = np.clip(toward + BREADTH * stranger.trait(), *MOST_CHANGE)
        actions[:, group] *= np.exp(stranger.removal * change)
        if stranger.strength > 1:
            slightest = SLIGHT_IF_STRONG * standard * (stranger.strength - 1)
            actions[:, group] *= smoothstep(abs(actions[:, group]), slightest / 2, slightest)
    play = stranger.removal * stranger.habit(np.array([size for _, size in PLAY]))
    for (moved, _), habit in zip(PLAY, play.T, strict=True):
        actions[:, moved] += habit[:, None] * smoothstep(abs(actions[:, moved]), 0.5, 0.2)
