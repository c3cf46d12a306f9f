"""A picture of how training is going."""

import cv2
import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.rendering.avatar import Avatar
from signreenactor.rendering.patches import square
from signreenactor.rendering.refinement import RefinedRenderer
from signreenactor.rendering.refiner import Refiner
from signreenactor.training.frame_choice import best_spread, face_faults, hand_faults
from signreenactor.training.puppet.views import PosedFootage

FRAMES, CLOSE_UP = 3, 128


def preview(avatar: Avatar, refiner: Refiner, footage: PosedFootage) -> np.ndarray:
    """Rendered frames; under each, its face and a hand enlarged, rendered and then real."""
    motion, renderer, columns = footage.acted, RefinedRenderer(avatar, refiner.arrays()), []
    hands = np.minimum(hand_faults(motion), 10)
    for frame in best_spread(hands.min(1) + np.minimum(face_faults(motion), 10), FRAMES).tolist():
        picture = next(renderer.render(motion[frame : frame + 1]))
        rows = [picture]
        for part in (lm.FACE, lm.HANDS[hands[frame].argmin()]):
            corner = (motion.points[frame, part, :2].mean(0) - CLOSE_UP / 2).astype(int)
            both = [square(p, corner, CLOSE_UP) for p in (picture, footage.cache.picture(frame))]
            rows.append(
                cv2.resize(np.hstack(both), None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
            )
        columns.append(np.vstack(rows))
    return np.hstack(columns)
