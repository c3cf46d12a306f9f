"""Cut the backing, with its hair, ears and collar, out of the reference frame."""

import cv2
import numpy as np
from scipy import ndimage

from signreenactor.motion import landmarks as lm
from signreenactor.motion.curves import length, ramp
from signreenactor.rendering.backing import Backing
from signreenactor.rendering.filling import disk
from signreenactor.retargeting.torso import shoulder_centre, shoulder_line
from signreenactor.training.puppet.views import View

STRAY_HAIR = 14  # pixels beyond the segmenter's edge
FAINT = 0.06  # less opacity than this is noise


def cut_backing(view: View) -> Backing:
    opacity, behind = view.cut_out(STRAY_HAIR)
    opacity = ((opacity - FAINT) / (1 - FAINT)).clip(0, 1)[..., None]
    colour = (view.real - (1 - opacity) * behind).clip(0, 255 * opacity)
    layer = np.dstack([colour, 255 * opacity])

    # The face and neck must leave no copy of themselves here when they move.
    points, rows = view.rehearsal.acted.points[view.frame], np.arange(len(layer))[:, None]
    covered = np.uint8(view.drawing.owner[:, ::4] >= 0)
    below_eyes = rows > points[lm.NOSE_TIP, 1]
    hidden = np.where(below_eyes, cv2.dilate(covered, disk(1)), cv2.erode(covered, disk(3)))
    # A sliver along the shoulders is only the mesh's error, and would come apart from it.
    beyond = cv2.morphologyEx(
        np.uint8(opacity[..., 0] > 0.5) & 1 - covered, cv2.MORPH_OPEN, disk(3)
    )
    sliver = (rows > points[lm.CHIN, 1]) & (cv2.dilate(beyond, disk(3)) == 0)
    layer[sliver & (cv2.dilate(covered, disk(6)) > 0)] = 0
    # Under the mesh, it goes on as it is at the mesh's edge.
    _, nearest = ndimage.distance_transform_edt(hidden, return_indices=True)
    layer = np.where(hidden[..., None], cv2.GaussianBlur(layer[tuple(nearest)], (0, 0), 1.5), layer)
    attached = (rows < points[lm.CHIN, 1]) | (cv2.dilate(beyond, disk(12)) > 0) | (covered == 0)
    layer *= cv2.blur(np.float32(attached), (3, 3))[..., None]

    rest = view.figure.rest_points
    height, width = length(rest[lm.FOREHEAD] - rest[lm.CHIN]), length(shoulder_line(rest))
    left, top = shoulder_centre(rest)[0] - 0.7 * width, rest[lm.FOREHEAD, 1] - height
    shoulders, ears = shoulder_centre(rest)[1], rest[lm.FACE_OUTLINE, 2].max()
    place = np.float32([round(left), round(top), ears, rest[lm.CHIN, 1] - 0.1 * height, shoulders])
    place[4] = max(shoulders - 0.12 * width, place[3] + 0.25 * height)
    y, x = np.indices((round(shoulders - top), round(1.4 * width)), np.float32)
    blank = Backing(np.zeros((*x.shape, 4), np.uint8), place)
    layer = cv2.remap(layer, *blank.in_picture(view.posed.bones, x, y), cv2.INTER_CUBIC)

    # It stops short of the shoulders' ends, which rise and fall with the mesh.
    aside = abs(x - 0.7 * width) / width - 0.25 * (1 - blank.following_chest(y))
    layer *= ramp(aside, 0.42, 0.32)[..., None]
    opacity = layer[..., 3:].clip(0, 255)
    layer = np.dstack([layer[..., :3].clip(0, opacity), opacity]).round().astype(np.uint8)
    layer[[0, -1]] = layer[:, [0, -1]] = 0
    return Backing(layer, place)
