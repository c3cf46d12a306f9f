"""The paper's conditioning: the colour-coded body representation and the eye gaze image.

Each function takes one frame of `Motion.points`, (529, 2 or 3), in the pixels of the image.
"""

from functools import cache

import cv2
import numpy as np

from signreenactor.motion import landmarks
from signreenactor.motion.face import face_template

BLUE = {"torso": 64, "left hand": 128, "right hand": 192, "face": 255}
POINTS_PER_TORSO_BONE, POINTS_PER_HAND_BONE = 14, 3
FACE_RADIUS, HAND_RADIUS, TORSO_RADIUS, PUPIL_RADIUS = 0.6, 1.2, 2.0, 1.2  # pixels at 256
WHITE, RED = (255, 255, 255), (255, 0, 0)
SUBPIXEL_BITS = 4

# fmt: off
# The template body: the nose, then left and right shoulders, elbows, wrists and hips.
TORSO_TEMPLATE = [(0, 0), (2, 2), (-2, 2), (3, 5), (-3, 5), (4, 7), (-4, 7), (1, 8), (-1, 8)]
HAND_TEMPLATE = [
    (0, 9), (-2, 8), (-3, 7), (-4, 6), (-5, 5), (-2, 4), (-2.3, 3), (-2.6, 2), (-3, 1),
    (0, 4), (0, 2.6), (0, 1.3), (0, 0), (1.5, 4), (1.8, 3), (2.1, 2), (2.4, 1),
    (3, 5), (3.6, 4), (4.2, 3), (4.8, 2),
]
# fmt: on


def conditioning(points: np.ndarray, size: int) -> np.ndarray:
    """The renderer's input x_t: uint8 (size, size, 6), the body image and then the gaze image."""
    return np.dstack([body_image(points, size), gaze_image(points, size)])


def body_image(points: np.ndarray, size: int) -> np.ndarray:
    """uint8 RGB: a disk for each joint and interpolated point, in a colour that names it."""
    image = np.zeros((size, size, 3), np.uint8)
    start, end, along, radii, colours = _disks()
    centres = _fixed(points[start, :2] * (1 - along) + points[end, :2] * along).tolist()
    for centre, radius, colour in zip(centres, _fixed(radii * size / 256), colours, strict=True):
        cv2.circle(image, centre, radius, colour, cv2.FILLED, cv2.LINE_8, SUBPIXEL_BITS)
    return image


def gaze_image(points: np.ndarray, size: int) -> np.ndarray:
    """uint8 RGB: the eyes' contours in white and the pupils as red disks."""
    image = np.zeros((size, size, 3), np.uint8)
    contours = list(_fixed(points[landmarks.EYE_OUTLINES, :2]))
    cv2.polylines(image, contours, True, WHITE, 1, cv2.LINE_8, SUBPIXEL_BITS)
    radius = round(PUPIL_RADIUS * size / 256 * 2**SUBPIXEL_BITS)
    for pupil in _fixed(points[landmarks.PUPILS, :2]).tolist():
        cv2.circle(image, pupil, radius, RED, cv2.FILLED, cv2.LINE_8, SUBPIXEL_BITS)
    return image


@cache
def joint_colours() -> np.ndarray:
    """uint8 (529, 3): red and green are a joint's place in its template, and blue is its part."""
    templates = {
        "face": face_template()[:, :2],
        "left hand": np.array(HAND_TEMPLATE),
        "right hand": np.array(HAND_TEMPLATE) * [-1, 1],
        "torso": np.array(TORSO_TEMPLATE),
    }
    colours: list[tuple[int, int, int]] = []
    for part, places in templates.items():
        for red, green in np.rint(255 * (places - places.min(0)) / np.ptp(places, axis=0)):
            while (red, green, BLUE[part]) in colours:  # closed lips meet in the template
                green = (green + 1) % 256
            colours.append((red, green, BLUE[part]))
    return np.array(colours, np.uint8)


@cache
def _disks() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, list[list[int]]]:
    """Each disk in drawing order: two joints, how far it is between them, its radius and colour."""
    parts = [
        (landmarks.TORSO, landmarks.TORSO_BONES, POINTS_PER_TORSO_BONE, TORSO_RADIUS),
        (landmarks.FACE, [], 0, FACE_RADIUS),
    ]
    for hand in landmarks.HANDS:
        bones = [(hand.start + a, hand.start + b) for a, b in landmarks.HAND_BONES]
        parts.append((hand, bones, POINTS_PER_HAND_BONE, HAND_RADIUS))
    rows = []
    for joints, bones, count, radius in parts:
        rows += [(a, b, (i + 1) / (count + 1), radius) for a, b in bones for i in range(count)]
        rows += [(joint, joint, 0, radius) for joint in range(joints.start, joints.stop)]
    start, end, along, radii = (np.array(column) for column in zip(*rows, strict=True))
    along = along[:, None]
    colours = np.rint(joint_colours()[start] * (1 - along) + joint_colours()[end] * along)
    return start, end, along, radii, colours.astype(int).tolist()


def _fixed(pixels: np.ndarray) -> np.ndarray:
    return np.rint(np.clip(pixels, -1e5, 1e5) * 2**SUBPIXEL_BITS).astype(np.int32)
