"""The computer-generated people. None is modelled on anyone."""

from dataclasses import dataclass

Colour = tuple[float, float, float]


@dataclass(frozen=True)
class Character:
    description: str
    morphs: dict[str, float]  # MakeHuman's targets
    skin: Colour
    palm: Colour
    lips: Colour
    nails: Colour
    iris: Colour
    hair: Colour
    hairstyle: str  # "tied" or "cropped"
    brow_width: float  # millimetres
    lash_length: float  # share of MakeHuman's
    stubble: float
    top: Colour
    backdrop: Colour


_SIGNING = {  # sturdy fingers and open eyes read best at 512 px; the mouth is at ease
    "hands/*-hand-fingers-diameter-incr": 0.65,
    "ears/*-ear-flap-decr": 0.4,
    "ears/*-ear-scale-decr": 0.3,
    "arms/*-upperarm-shoulder-muscle-decr": 0.6,
    "arms/*-upperarm-muscle-decr": 0.4,
    "mouth/mouth-angles-up": 0.35,
    "neck/measure-neck-height-incr": 0.1,
    "breast/nipple-point-decr": 1,
    "breast/breast-point-decr": 0.6,
    "head/head-scale-horiz-incr": 0.3,
    "head/head-scale-vert-incr": 0.3,
}

BUILT_IN = {
    "navy": Character(
        description="A computer-generated woman with light skin, in a navy top.",
        morphs=_SIGNING
        | {
            "macrodetails/caucasian-female-young": 0.75,
            "macrodetails/asian-female-young": 0.12,
            "macrodetails/african-female-young": 0.13,
            "hands/*-hand-scale-incr": 0.55,
            "head/head-oval": 0.4,
            "head/head-scale-horiz-incr": 0.15,
            "eyes/*-eye-scale-incr": 0.25,
            "eyes/*-eye-bag-decr": 0.4,
            "cheek/*-cheek-bones-incr": 0.3,
            "nose/nose-point-width-decr": 0.3,
            "mouth/mouth-scale-horiz-incr": 0.3,
            "chin/chin-width-decr": 0.3,
            "chin/chin-height-decr": 0.3,
            "chin/chin-bones-decr": 0.4,
            "cheek/*-cheek-inner-incr": 0.2,
            "eyebrows/eyebrows-trans-up": 0.2,
            "eyes/*-eye-height2-decr": 0.15,
            "neck/measure-neck-circ-decr": 0.4,
            "mouth/mouth-angles-up": 0.45,
            "torso/measure-shoulder-dist-incr": 0.2,
            "torso/measure-hips-circ-decr": 0.5,
            "torso/measure-bust-circ-decr": 0.3,
        },
        skin=(226, 178, 152),
        palm=(232, 180, 160),
        lips=(194, 112, 108),
        nails=(238, 190, 180),
        iris=(92, 76, 52),
        hair=(74, 48, 34),
        hairstyle="tied",
        brow_width=5.5,
        lash_length=0.4,
        stubble=0,
        top=(44, 56, 86),
        backdrop=(150, 168, 182),
    ),
    "sky": Character(
        description="A computer-generated man with dark skin, in a pale blue top.",
        morphs=_SIGNING
        | {
            "macrodetails/african-male-young": 0.8,
            "macrodetails/caucasian-male-young": 0.2,
            "hands/*-hand-fingers-diameter-incr": 0.35,
            "head/head-oval": 0.3,
            "head/head-scale-horiz-incr": 0.55,
            "head/head-scale-vert-incr": 0.5,
            "torso/torso-scale-vert-decr": 0.4,
            "neck/measure-neck-circ-decr": 0.3,
            "eyes/*-eye-scale-incr": 0.4,
            "eyes/*-eye-bag-decr": 0.3,
            "chin/chin-width-incr": 0.2,
            "torso/measure-shoulder-dist-decr": 0.6,
            "hands/*-hand-scale-incr": 0.1,
            "eyebrows/eyebrows-trans-up": 0.3,
            "eyes/*-eye-height2-incr": 0.2,
        },
        skin=(160, 110, 80),
        palm=(196, 142, 116),
        lips=(132, 74, 66),
        nails=(204, 156, 138),
        iris=(70, 42, 26),
        hair=(22, 18, 17),
        hairstyle="cropped",
        brow_width=6,
        lash_length=0.22,
        stubble=0.2,
        top=(176, 198, 218),
        backdrop=(134, 152, 156),
    ),
}

EXAMPLE = Character(
    description="A computer-generated man in a plum top, who performs the example video.",
    morphs=_SIGNING
    | {
        "macrodetails/asian-male-young": 0.6,
        "macrodetails/caucasian-male-young": 0.4,
        "head/head-round": 0.3,
        "eyes/*-eye-scale-incr": 0.4,
    },
    skin=(206, 158, 122),
    palm=(222, 168, 142),
    lips=(176, 108, 98),
    nails=(226, 180, 162),
    iris=(64, 42, 28),
    hair=(30, 26, 26),
    hairstyle="cropped",
    brow_width=7,
    lash_length=0.22,
    stubble=0.5,
    top=(84, 44, 66),
    backdrop=(200, 194, 180),
)
