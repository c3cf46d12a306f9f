import numpy as np

from signreenactor.rendering.label import Label
from signreenactor.rendering.scene import Camera


def test_the_label_takes_the_corner_that_hands_leave_free(waving):
    motion = waving()
    motion.hands[2, 0], motion.hands[5, 1] = (40, 20, 0), (600, 20, 0)
    (place,) = np.unique(Label(motion, Camera(motion.size)).places, axis=0)
    assert place[1] > 400


def test_it_moves_once_rather_than_cover_a_hand(waving):
    motion, grey = waving(), np.full((480, 640, 3), 128, np.uint8)
    corners = [(40, 15), (600, 15), (40, 465), (600, 465)]
    for frame, corner in zip([1, 3, 5, 7], corners, strict=True):
        motion.hands[frame, 0, :, :2] = corner
    label = Label(motion, Camera(motion.size))
    for frame, (x, y) in zip([1, 3, 5, 7], corners, strict=True):
        drawn = label.draw(grey, frame)
        assert (drawn[y, x] == 128).all() and 0.002 < (drawn != 128).mean() < 0.02
    assert np.diff(label.places, axis=0).any(1).sum() == 1
