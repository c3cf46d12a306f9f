"""Where each of the 529 points lies in a frame of `Motion.points`.

Left and right are the signer's own. Pairs are ordered (left, right).
"""

POINT_COUNT = 529
FACE = slice(0, 478)
LEFT_HAND = slice(478, 499)
RIGHT_HAND = slice(499, 520)
TORSO = slice(520, 529)
HANDS = (LEFT_HAND, RIGHT_HAND)

# The torso, as indices into a whole frame.
NOSE = 520
SHOULDERS = [521, 522]
ELBOWS = [523, 524]
WRISTS = [525, 526]
HIPS = [527, 528]
TORSO_BONES = [(521, 522), (521, 523), (522, 524), (523, 525), (524, 526)]
TORSO_BONES += [(521, 527), (522, 528), (527, 528)]

# A hand, as indices into its own 21 points, in MediaPipe's order.
WRIST = 0
FINGERS = [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16], [17, 18, 19, 20]]
FINGERTIPS = [4, 8, 12, 16, 20]
KNUCKLES = [5, 9, 13, 17]
PALM = [WRIST, *KNUCKLES]
HAND_BONES = [
    bone for finger in FINGERS for bone in zip([WRIST, *finger[:-1]], finger, strict=True)
]

# The face, in MediaPipe Face Mesh's order. Outlines are closed loops.
NOSE_TIP, FOREHEAD, CHIN, UPPER_LIP, LOWER_LIP = 1, 10, 152, 13, 14
MOUTH_CORNERS = [291, 61]
INNER_EYE_CORNERS = [362, 133]
OUTER_EYE_CORNERS = [263, 33]
PUPILS = [473, 468]
IRISES = [[473, 474, 475, 476, 477], [468, 469, 470, 471, 472]]
# From the outer corner to the inner one, without the corners.
UPPER_LIDS = [[466, 388, 387, 386, 385, 384, 398], [246, 161, 160, 159, 158, 157, 173]]
LOWER_LIDS = [[249, 390, 373, 374, 380, 381, 382], [7, 163, 144, 145, 153, 154, 155]]
EYE_OUTLINES = [
    [outer, *upper, inner, *lower[::-1]]
    for outer, upper, inner, lower in zip(
        OUTER_EYE_CORNERS, UPPER_LIDS, INNER_EYE_CORNERS, LOWER_LIDS, strict=True
    )
]
# The upper edge from outer to inner, then the lower edge likewise.
BROWS = [
    [300, 293, 334, 296, 336, 276, 283, 282, 295, 285],
    [70, 63, 105, 66, 107, 46, 53, 52, 65, 55],
]
# fmt: off
# From the right corner over the upper lip, and back under the lower.
OUTER_LIPS = [61, 185, 40, 39, 37, 0, 267, 269, 270, 409,
              291, 375, 321, 405, 314, 17, 84, 181, 91, 146]
INNER_LIPS = [78, 191, 80, 81, 82, 13, 312, 311, 310, 415,
              308, 324, 318, 402, 317, 14, 87, 178, 88, 95]
FACE_OUTLINE = [10, 338, 297, 332, 284, 251, 389, 356, 454, 323, 361, 288, 397, 365, 379, 378, 400,
                377, 152, 148, 176, 149, 150, 136, 172, 58, 132, 93, 234, 127, 162, 21, 54, 103, 67,
                109]
# The 94 points that expressions move least: upper forehead, temples, nose, eye corners, cheekbones.
RIGID_FACE = [
    10, 168, 6, 197, 195, 5, 4, 1,
    109, 338, 67, 297, 103, 332, 54, 284, 21, 251, 162, 389, 127, 356, 234, 454, 93, 323,
    139, 368, 34, 264, 227, 447, 137, 366, 143, 372, 116, 345, 35, 265, 111, 340, 226, 446,
    33, 263, 133, 362, 243, 463, 244, 464, 245, 465, 122, 351, 188, 412, 196, 419, 174, 399,
    3, 248, 236, 456, 51, 281, 134, 363, 45, 275, 114, 343, 128, 357, 217, 437, 198, 420,
    47, 277, 121, 350, 233, 453, 220, 440, 44, 274, 131, 360, 100, 329,
]
# fmt: on
# An even cover of the face, the tip of the nose first: the places that a hand can be said to touch.
FACE_GUIDES = [NOSE_TIP, *FACE_OUTLINE, *OUTER_LIPS[::2], *PUPILS]
FACE_GUIDES += RIGID_FACE[::4] + RIGID_FACE[1::4]  # every other left and right pair
FACE_GUIDES += [9, 50, 280, 105, 334, 151, 199, 205, 425, 214, 434]
