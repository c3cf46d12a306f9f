import numpy as np
import pytest

from signreenactor.motion import hand, landmarks
from signreenactor.motion.hand import Joint, hand_points


def test_no_pose_changes_a_bone():
    angles = np.random.default_rng(0).uniform(hand.LOWEST, hand.HIGHEST, (50, 5, 7))
    bases, tips = np.array(landmarks.HAND_BONES).T
    points = hand_points(angles)
    assert np.linalg.norm(points[:, tips] - points[:, bases], axis=-1).std(0).max() < 1e-9
    assert hand.palm_length(3 * points) == pytest.approx(3)


def test_palms_face_the_camera_with_thumbs_toward_each_other():
    bent = np.zeros((5, 7))
    bent[:, Joint.BASE] = 1
    left, right = hand_points(bent, 0), hand_points(bent, 1)
    assert (right[landmarks.FINGERTIPS, 2] < -0.3).all()
    assert left[1, 0] < 0 < right[1, 0]  # the signer's left hand is on the picture's right
    assert np.allclose(left[:, 1:], right[:, 1:])
