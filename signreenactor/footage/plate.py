"""The background with nobody in it."""

from collections.abc import Iterable

import cv2
import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.curves import length
from signreenactor.motion.posture import shoulder_line
from signreenactor.rendering.filling import disk, filled, grown

View = tuple[np.ndarray, np.ndarray, np.ndarray]  # a picture, its matte and its landmarks

PLAIN = 2  # levels of detail in a wall
CLEARANCE = 7  # pixels kept between the matte and what counts as background
FEWEST_VIEWS = 0.1  # of the frames; less often uncovered, a pixel may be hair or a shadow


def background_plate(views: Iterable[View], filmed: np.ndarray) -> np.ndarray:
    """`filmed` is false where the crop passes the video's edge.

    Views differ in exposure and uncover different places, so a plain median would have patches.
    Each view's broad difference from that median is taken out before a second one.
    """
    pictures, clear, by_head = (
        np.stack(part) for part in zip(*map(_uncovered, views), strict=True)
    )
    clear &= filmed
    # Stray hair would smudge a plain wall, but on any other a filled-in patch would show more.
    grain = abs(pictures[0] - cv2.GaussianBlur(pictures[0].astype(np.float32), (0, 0), 4)).mean(-1)
    if np.median(np.append(grain[clear[0] & grown(by_head[0], 30)], 0)) < PLAIN:
        clear &= ~by_head
    known = clear.mean(0) > FEWEST_VIEWS
    always = clear.mean(0) > 0.8
    rough = _median(pictures, clear)
    for picture, own in zip(pictures, clear, strict=True):
        known_here = cv2.erode((own & always).astype(np.uint8), disk(6))
        drift = filled(cv2.blur(rough - picture, (9, 9)), known_here)
        picture[:] = (picture + cv2.GaussianBlur(drift, (0, 0), 8)).round().clip(0, 255)
    trust = cv2.blur(known.astype(np.float32) * np.minimum(clear.mean(0) * 3, 1), (9, 9)) * known
    return filled(_median(pictures, clear), trust).round().clip(0, 255).astype(np.uint8)


def _uncovered(view: View) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The picture, where it is background, and where hair may stray.

    The segmenter misses fingers and fast arms, so the landmarks cover those.
    """
    picture, matte, points = view
    covered, width = (matte > 0.1).astype(np.uint8), float(length(shoulder_line(points)))
    pixels = points[:, :2].round().astype(np.int32)
    for bone in lm.TORSO_BONES:
        cv2.polylines(covered, [pixels[list(bone)]], False, (1,), max(round(0.25 * width), 1))
    for hand in lm.HANDS:
        cv2.polylines(covered, [pixels[hand]], True, (1,), max(round(0.2 * width), 1))
    height = length(points[lm.FOREHEAD] - points[lm.CHIN])
    by_head = np.zeros_like(covered)
    cv2.circle(by_head, pixels[lm.FOREHEAD].tolist(), round(0.9 * height), (1,), cv2.FILLED)
    return picture, ~grown(covered, CLEARANCE), grown(by_head, CLEARANCE)


def _median(pictures: np.ndarray, clear: np.ndarray) -> np.ndarray:
    """Of the clear views of each pixel. The middle half is averaged, which leaves no banding."""
    ordered = np.where(clear[..., None], pictures, 255)
    ordered.sort(0, kind="stable")
    count, rank = clear.sum(0), np.arange(len(pictures))[:, None, None]
    middle = (rank >= count // 4) & (rank < count - count // 4)
    total = (ordered * middle[..., None]).sum(0, np.float32)
    return total / np.maximum(middle.sum(0), 1).astype(np.float32)[..., None]
