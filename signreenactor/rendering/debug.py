"""Source, skeleton, conditioning and output side by side. This picture shows the source."""

import cv2
import numpy as np

from signreenactor.motion import landmarks
from signreenactor.motion.clip import Evidence, Motion, Part
from signreenactor.motion.face_lines import FACE_LINES
from signreenactor.rendering.conditioning import body_image, gaze_image

PANELS = ("source", "skeleton", "conditioning", "output")
EVIDENCE_COLOURS = {
    Evidence.TRACKED: (255, 255, 255),
    Evidence.RECOVERED: (86, 180, 233),
    Evidence.GUESSED: (255, 150, 0),
    Evidence.RESTING: (120, 120, 120),
}


def side_by_side(
    source: np.ndarray | None, repaired: Motion, retargeted: Motion, output: np.ndarray
) -> np.ndarray:
    """Four square panels for one frame, which each motion holds alone. A .pose has no `source`."""
    size, points = retargeted.size[0], retargeted.points[0]
    gaze = gaze_image(points, size)
    panels = [
        np.zeros((size, size, 3), np.uint8) if source is None else _fitted(source, size),
        _skeleton(repaired, size),
        np.where(gaze.any(-1, keepdims=True), gaze, body_image(points, size)),
        _fitted(output, size),
    ]
    for panel, title in zip(panels, PANELS, strict=True):
        panel[-24:, :130] = 0
        _write(panel, title, (6, size - 7), (255, 255, 255))
    return np.hstack(panels)


def _fitted(picture: np.ndarray, size: int) -> np.ndarray:
    height, width = picture.shape[:2]
    rows, columns = max(height * size // max(height, width), 1), width * size // max(height, width)
    top, left = (size - rows) // 2, (size - columns) // 2
    panel = np.zeros((size, size, 3), np.uint8)
    panel[top : top + rows, left : left + columns] = cv2.resize(
        picture, (columns, rows), interpolation=cv2.INTER_AREA
    )
    return panel


def _skeleton(frame: Motion, size: int) -> np.ndarray:
    """The source's landmarks, placed as in `_fitted`, each part coloured by its evidence."""
    panel = np.zeros((size, size, 3), np.uint8)
    centred = (frame.points[0, :, :2] - np.divide(frame.size, 2)) * size / max(frame.size)
    points = np.rint((centred + size / 2) * 16).astype(np.int32)
    lines = {
        Part.TORSO: points[landmarks.TORSO_BONES],
        Part.FACE: points[FACE_LINES],
        Part.LEFT_HAND: points[landmarks.LEFT_HAND][landmarks.HAND_BONES],
        Part.RIGHT_HAND: points[landmarks.RIGHT_HAND][landmarks.HAND_BONES],
    }
    for part, segments in lines.items():
        colour = EVIDENCE_COLOURS[Evidence(frame.evidence[0, part])]
        cv2.polylines(panel, list(segments), False, colour, 1, cv2.LINE_AA, shift=4)
    for row, (evidence, colour) in enumerate(EVIDENCE_COLOURS.items(), 1):
        _write(panel, evidence.name.lower(), (6, 18 * row), colour)
    return panel


def _write(panel: np.ndarray, text: str, at: tuple[int, int], colour: tuple[int, ...]) -> None:
    cv2.putText(panel, text, at, cv2.FONT_HERSHEY_SIMPLEX, 0.55, colour, 1, cv2.LINE_AA)
