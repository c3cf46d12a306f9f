"""Random face actions, in the combinations that signers make."""

import numpy as np

from signreenactor.motion.actions import ACTIONS, BLINKS, BROWS, GAZE, SIGNED, as_weights
from signreenactor.motion.face import blendshape_weights, named

# Each pattern's odds, then each action's range at the pattern's full strength.
UPPER = [
    (30, {}),
    (20, {"brow": (0.6, 1.25), "inner_brows_up": (-0.4, 0.6), "blink": (-0.7, 0.3)}),
    (
        20,
        {"brow": (-1.25, -0.6), "squint": (-0.3, 1), "sneer": (-0.9, 0.7), "blink": (-0.15, 0.15)},
    ),
    (9, {"inner_brows_up": (0.6, 1.2), "brow": (-0.7, 0.3), "squint": (-0.5, 0.7)}),
    (9, {"squint": (0.6, 1.2), "brow": (-0.4, 0.3)}),
    (4, {"sneer": (0.6, 1.2), "squint": (0, 0.9), "brow": (-0.8, 0)}),
    (3, {"blink": (-1.1, -0.5)}),
]
LOWER = [
    (17, {}),
    (
        15,
        {
            "jaw_open": (0.1, 0.5),
            "lower_lip_down": (-0.3, 0.5),
            "upper_lip_up": (-0.3, 0.6),
            "pucker": (-0.4, 0.4),
            "smile": (-0.2, 0.3),
        },
    ),
    (3, {"jaw_open": (0.5, 0.9), "upper_lip_up": (-0.5, 0.6), "smile": (-0.3, 0.5)}),
    (
        8,
        {
            "upper_lip_up": (0.2, 1.1),
            "lower_lip_down": (0, 1),
            "pucker": (-0.8, 0.2),
            "jaw_open": (0, 0.15),
            "smile": (-0.5, 0.2),
        },
    ),
    (7, {"funnel": (0.3, 1), "pucker": (0, 0.8), "jaw_open": (0, 0.35)}),
    (
        8,
        {
            "pucker": (0.6, 1.15),
            "chin_up": (-0.5, 0.7),
            "jaw_drop": (-0.5, 0.5),
            "press": (-0.6, 0.5),
        },
    ),
    (8, {"smile": (0.5, 1.1), "press": (-0.6, 0.7), "pucker": (-0.3, 0.1)}),
    (
        11,
        {
            "smile": (0.6, 1.2),
            "upper_lip_up": (0.3, 1.1),
            "lower_lip_down": (0, 0.9),
            "jaw_open": (-0.05, 0.3),
        },
    ),
    (9, {"press": (0.6, 1.2), "chin_up": (-0.3, 0.8), "smile": (-0.5, 0.3), "pucker": (-0.4, 0.3)}),
    (7, {"smile": (-1.1, -0.3), "chin_up": (0, 1.2), "press": (-0.5, 0.5)}),
    (
        3,
        {
            "roll_lower": (0.5, 1.1),
            "roll_upper": (0.4, 1.1),
            "jaw_drop": (0, 0.5),
            "press": (-0.3, 0.4),
        },
    ),
    (3, {"roll_lower": (0.6, 1.2), "upper_lip_up": (0.2, 0.9), "jaw_open": (0, 0.1)}),
    (2, {"jaw_drop": (0.5, 1.1), "pucker": (-0.2, 0.4)}),
    (2, {"mouth_left": (-1, 1), "press": (-0.4, 0.6), "pucker": (-0.3, 0.5)}),
    (5, {"cheek_puff": (0.8, 1.25), "press": (-0.4, 0.7), "pucker": (-0.1, 0.5)}),
    (3, {"cheek_puff": (-1.2, -0.7), "pucker": (0, 0.6), "funnel": (-0.4, 0.5)}),
    (
        7,
        {
            "tongue": (0.8, 1.2),
            "jaw_open": (-0.1, 0.35),
            "pucker": (-0.4, 0.4),
            "upper_lip_up": (-0.6, 0.5),
            "smile": (-0.2, 0.4),
        },
    ),
]
# What faces also do, and the reader is to overlook.
NUISANCES = ["jawLeft", "jawRight", "cheekSquint", "mouthShrugUpper"]
_SIDED = {"brow": BROWS, "blink": BLINKS}


def random_actions(random: np.random.Generator, rare: bool = False) -> np.ndarray:
    """`rare` favours the patterns that are seldom made, and makes all of them more strongly."""
    actions = np.zeros(len(ACTIONS))
    for patterns in (UPPER, LOWER):
        odds = np.array([odds for odds, _ in patterns])
        if rare:
            odds = np.sqrt(odds) * [
                1 + 2 * bool({"cheek_puff", "tongue"} & set(p)) for _, p in patterns
            ]
        ranges = patterns[random.choice(len(odds), p=odds / odds.sum())][1]
        strength = random.uniform(0.7 if "tongue" in ranges else 0.2 + 0.3 * rare, 1)
        for name, (low, high) in ranges.items():
            columns = _SIDED.get(name) or ACTIONS.index(name)
            actions[columns] = strength * random.uniform(low, high)
    stray = (random.random(len(ACTIONS)) < 0.06) & (np.arange(len(ACTIONS)) < len(ACTIONS) - 2)
    stray[BROWS + BLINKS] = False
    actions += stray * random.normal(0, 0.15, len(ACTIONS))
    if random.random() < 0.03:
        actions[random.choice(BROWS)] += random.uniform(0.4, 0.9)
    actions[GAZE] = random.normal(0, 0.55, 2).clip(-1.3, 1.3) * random.choice([0.15, 1])
    actions[GAZE[1]] *= 1 + 0.5 * rare
    actions[BLINKS] += 0.3 * actions[GAZE[1]]  # the lids follow the eyes up and down
    if random.random() < 0.13:
        shut = BLINKS if random.random() < 0.88 else [random.choice(BLINKS)]
        actions[shut] = min(random.uniform(0.3, 1.4), 1)
    return np.where(SIGNED, actions, actions.clip(0))


def performed(actions: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The blendshape weights, a little lopsided and impure."""
    weights = as_weights(actions)
    weights *= np.where(named("eyeBlink"), 1, np.exp(random.normal(0, 0.12, len(weights))))
    weights[named("eyeBlink")] *= 1 - 0.3 * weights[named("eyeSquint")]
    return weights + blendshape_weights(**{n: max(random.normal(-0.1, 0.15), 0) for n in NUISANCES})
