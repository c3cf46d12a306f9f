"""The line segments that draw a face: its outline, brows, eyes, irises and lips."""

from signreenactor.motion import landmarks

_LOOPS = [
    landmarks.FACE_OUTLINE,
    landmarks.OUTER_LIPS,
    landmarks.INNER_LIPS,
    *landmarks.EYE_OUTLINES,
    *(iris[1:] for iris in landmarks.IRISES),
    *(brow[:5] + brow[:4:-1] for brow in landmarks.BROWS),
]
FACE_LINES = [(loop[i - 1], loop[i]) for loop in _LOOPS for i in range(len(loop))]
