"""Photos of our own generated characters, so that no test needs a real person's."""

from functools import cache

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.motion.actions import per_action
from signreenactor.rendering.scene import Camera, Scene
from signreenactor.target.calibration import making_faces
from signreenactor.target.store import open_target
from signreenactor.training.photo.shape import HeadSpace

GREEN = (20, 200, 40)
GRIN = {"smile": 0.9, "upper": 0.6, "lower": 0.3, "jaw_open": 0.1}
built_in = cache(open_target)


def photograph(signer, face=200, field=2.6, yaw=0, background=GREEN, **actions):
    """A square `field` face heights wide, in which the face is `face` pixels high."""
    signer = built_in(signer) if isinstance(signer, str) else signer
    (x, y, _), unit = HeadSpace.of(signer.proportions.rest_points)
    side = round(face * field)
    camera = Camera((side, side), face / unit, (x - field * unit / 2, y - 1.05 * unit))
    turn = Rotation.from_euler("y", [[yaw]], degrees=True).as_matrix()
    pose = making_faces(signer.proportions, per_action(0, **actions)[None], turn)
    return next(signer.render(pose, Scene(camera, np.full((side, side, 3), background, np.uint8))))
