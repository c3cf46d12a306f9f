"""Rebuild the docs' charts: each face action at half and full strength on each built-in target."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from signreenactor import targets
from signreenactor.motion import landmarks as lm
from signreenactor.motion.actions import per_action
from signreenactor.rendering.patches import square
from signreenactor.target.calibration import making_faces
from signreenactor.target.store import open_target

DOCS = Path(__file__).parents[1] / "docs"
SIDE, COLUMNS, CAPTION = 120, 5, 16  # faces are shown at the size at which they are drawn
FACES = {
    "rest": {},
    "brows up": {"brow": 1},
    "one brow up": {"brow_left": 1},
    "furrow": {"brow": -1},
    "inner brows up": {"inner_brows": 1},
    "squint": {"squint": 1},
    "blink": {"blink": 1},
    "wide eyes": {"blink": -1},
    "gaze aside": {"gaze_x": 1},
    "gaze down": {"gaze_y": 1, "blink": 0.3},
    "sneer": {"sneer": 1},
    "smile": {"smile": 1},
    "smile with teeth": {"smile": 1, "upper_lip": 0.7, "jaw_open": 0.1},
    "corners down": {"smile": -1},
    "jaw open": {"jaw_open": 0.8},
    "jaw dropped, lips shut": {"jaw_drop": 1},
    "pucker": {"pucker": 1},
    "stretch": {"pucker": -1},
    "funnel": {"funnel": 1},
    "press": {"press": 1},
    "lower lip rolled": {"roll_lower": 1},
    "upper lip rolled": {"roll_upper": 1},
    "chin up": {"chin_up": 1},
    "upper lip up": {"upper_lip": 1},
    "lower lip down": {"lower_lip": 1},
    "mouth aside": {"mouth_left": 1},
    "cheeks puffed": {"cheek_puff": 1},
    "cheeks sucked in": {"cheek_puff": -1},
    "tongue": {"tongue": 1},
    "scowl": {"brow": -1, "squint": 0.6, "sneer": 0.4, "chin_up": 0.5},
}


def chart(target: str) -> Image.Image:
    signer = open_target(target)
    actions = np.array(
        [share * per_action(0, **face) for face in FACES.values() for share in (0.5, 1)]
    )
    centre = signer.proportions.rest_points[lm.FACE_OUTLINE, :2].mean(0)
    pictures = signer.render(making_faces(signer.proportions, actions, np.eye(3)[None]))
    sheet = Image.new(
        "RGB", (2 * SIDE * COLUMNS, len(FACES) // COLUMNS * (SIDE + CAPTION)), "white"
    )
    for number, name in enumerate(FACES):
        left, top = number % COLUMNS * 2 * SIDE, number // COLUMNS * (SIDE + CAPTION)
        pair = [square(next(pictures), (centre - SIDE / 2).astype(int), SIDE) for _ in range(2)]
        sheet.paste(Image.fromarray(np.hstack(pair)[:, 2:-2]), (left, top + CAPTION))
        ImageDraw.Draw(sheet).text((left + 2, top + 1), name, "black", ImageFont.load_default(12))
    return sheet


if __name__ == "__main__":
    for info in targets():
        chart(info.name).save(DOCS / f"actions-{info.name}.jpg", quality=90)
