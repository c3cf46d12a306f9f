"""The chart of faces: for each part, the shapes that it can be set to."""

import numpy as np

from signreenactor.motion.actions import ACTIONS, BROWS, LOWER_FACE, RARE, columns, per_action

_LIPS_FREE: dict[str, float] = {"press": 0, "roll": 0, "pucker": 0, "funnel": 0, "chin_up": 0}
# Actions as `per_action` takes them. The rest of the part's actions are at rest.
FACES: dict[str, dict[str, dict[str, float]]] = {
    "brows": {
        "relaxed": {},
        "raised": {"brow": 1.2, "inner_brows_up": 0.35},
        "furrowed": {"brow": -1},
        "worried": {"brow": -0.3, "inner_brows_up": 1},
    },
    "mouth": {
        "closed": {},
        "open": {"jaw_open": 0.3},
        "wide open": {"jaw_open": 0.7},
        "round": {"jaw_open": 0.2, "funnel": 0.7, "pucker": 0.5},
        "pursed": {"pucker": 1},
        "pressed": {"press": 1, "roll": 0.5},
        "teeth": {"pucker": -0.7, "upper_lip_up": 0.6, "lower_lip_down": 0.7},
        "lip bitten": {"roll_lower": 1, "upper_lip_up": 0.5},
        "smile": {"smile": 0.8},
        "corners down": {"smile": -1, "chin_up": 0.5},
    },
    "tongue": {"in": {}, "tip": {"tongue": 0.6} | _LIPS_FREE, "out": {"tongue": 1.0} | _LIPS_FREE},
    "cheeks": {
        "relaxed": {},
        "puffed": {"cheek_puff": 1, "jaw_open": 0},
        "sucked in": {"cheek_puff": -1},
    },
}
PART_ACTIONS = {
    "brows": BROWS + columns("inner_brows_up"),
    "mouth": [column for column in np.flatnonzero(LOWER_FACE).tolist() if column not in RARE],
    "tongue": columns("tongue"),
    "cheeks": columns("cheek_puff"),
}


def face_actions(part: str, shape: str) -> tuple[np.ndarray, np.ndarray]:
    """Which of the (A,) actions a shape sets, and their values."""
    values = per_action(np.nan, **FACES[part][shape])
    chosen = np.isfinite(values) | np.isin(np.arange(len(ACTIONS)), PART_ACTIONS[part])
    return chosen, np.nan_to_num(values[chosen])
