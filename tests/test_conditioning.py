import numpy as np

from signreenactor.motion import landmarks
from signreenactor.rendering.conditioning import body_image, conditioning, gaze_image, joint_colours


def at(image, point):
    return image[round(float(point[1])), round(float(point[0]))].tolist()


def test_each_joint_has_its_own_colour_and_each_part_its_own_blue():
    colours = joint_colours()
    assert len(np.unique(colours, axis=0)) == landmarks.POINT_COUNT
    parts = (landmarks.FACE, *landmarks.HANDS, landmarks.TORSO)
    assert [len(set(colours[part, 2])) for part in parts] == [1] * 4
    assert len(set(colours[:, 2])) == 4


def test_joints_and_bones_keep_their_colours_wherever_they_are(waving):
    shoulder, elbow, tip = (
        landmarks.SHOULDERS[1],
        landmarks.ELBOWS[1],
        landmarks.RIGHT_HAND.start + 8,
    )
    for points in waving().points[[0, 3]]:
        image = body_image(points, 512)
        assert at(image, points[tip]) == joint_colours()[tip].tolist()
        third = [1 / 3, 2 / 3]
        blend = np.rint(third @ joint_colours()[[shoulder, elbow]])
        assert at(image, third @ points[[shoulder, elbow]]) == blend.tolist()


def test_the_gaze_image_has_white_contours_and_red_pupils(waving):
    points = waving().points[0] * 2 - (400, 0, 0)
    image = gaze_image(points, 512)
    assert [at(image, pupil) for pupil in points[landmarks.PUPILS]] == [[255, 0, 0]] * 2
    assert np.unique(image.reshape(-1, 3), axis=0).tolist() == [[0] * 3, [255, 0, 0], [255] * 3]
    np.testing.assert_array_equal(conditioning(points, 512)[..., 3:], image)
