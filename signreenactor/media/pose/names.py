"""What Holistic and OpenPose files call each of the 529 points."""

import warnings

from signreenactor.motion import landmarks

with warnings.catch_warnings():  # it has an invalid escape, which Python 3.12 prints on compiling
    warnings.simplefilter("ignore")
    from pose_format.utils import openpose

SIDES = ("LEFT", "RIGHT")


def _paired(*names: str) -> list[str]:
    return [f"{side}_{name}" for name in names for side in SIDES]


HOLISTIC_BODY = [
    "NOSE",
    *(f"{side}_{name}" for side in SIDES for name in ("EYE_INNER", "EYE", "EYE_OUTER")),
    *_paired("EAR"),
    *(f"MOUTH_{side}" for side in SIDES),
    *_paired("SHOULDER", "ELBOW", "WRIST", "PINKY", "INDEX", "THUMB"),
    *_paired("HIP", "KNEE", "ANKLE", "HEEL", "FOOT_INDEX"),
]
HOLISTIC_HAND = [
    "WRIST",
    *(f"THUMB_{joint}" for joint in ("CMC", "MCP", "IP", "TIP")),
    *(
        f"{finger}_{joint}"
        for finger in ("INDEX_FINGER", "MIDDLE_FINGER", "RING_FINGER", "PINKY")
        for joint in ("MCP", "PIP", "DIP", "TIP")
    ),
]
_HOLISTIC_TORSO = ["NOSE", *_paired("SHOULDER", "ELBOW", "WRIST", "HIP")]
_OPENPOSE_TORSO = ["Nose"] + [s + n for n in ("Shoulder", "Elbow", "Wrist", "Hip") for s in "LR"]
# fmt: off
# The nearest Face Mesh point to each of OpenPose's 70.
_OPENPOSE_FACE = [
    127, 234, 132, 58, 172, 136, 149, 148, 152, 377, 378, 365, 397, 288, 361, 454, 356,  # jaw
    70, 63, 105, 66, 107, 336, 296, 334, 293, 300,  # brows
    168, 197, 5, 4, 98, 97, 2, 326, 327,  # nose
    33, 160, 158, 133, 153, 144, 362, 385, 387, 263, 373, 380,  # eyes
    61, 39, 37, 0, 267, 269, 291, 405, 314, 17, 84, 181,  # outer lips
    78, 82, 13, 312, 308, 317, 14, 87,  # inner lips
    468, 473,  # pupils
]
# fmt: on


def _numbered(names: list[str], part: slice) -> dict[str, int]:
    return dict(zip(names, range(part.start, part.stop), strict=True))


# Component name, then point name, to an index into a frame of `Motion.points`.
HOLISTIC = {
    "POSE_LANDMARKS": _numbered(_HOLISTIC_TORSO, landmarks.TORSO),
    "FACE_LANDMARKS": {str(point): point for point in range(landmarks.FACE.stop)},
    "LEFT_HAND_LANDMARKS": _numbered(HOLISTIC_HAND, landmarks.LEFT_HAND),
    "RIGHT_HAND_LANDMARKS": _numbered(HOLISTIC_HAND, landmarks.RIGHT_HAND),
}
OPENPOSE = {
    "pose_keypoints_2d": _numbered(_OPENPOSE_TORSO, landmarks.TORSO),
    "face_keypoints_2d": dict(zip(openpose.FACE_POINTS, _OPENPOSE_FACE, strict=True)),
    "hand_left_keypoints_2d": _numbered(openpose.HAND_POINTS, landmarks.LEFT_HAND),
    "hand_right_keypoints_2d": _numbered(openpose.HAND_POINTS, landmarks.RIGHT_HAND),
}
