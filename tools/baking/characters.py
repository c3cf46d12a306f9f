"""The computer-generated people. None is modelled on anyone."""

from dataclasses import dataclass, field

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
    hairstyle: str  # of hairstyles.STYLES
    brows: Colour
    brow_width: float  # millimetres
    lash_length: float  # share of MakeHuman's
    top: Colour
    trousers: Colour
    backdrop: Colour
    neckline: tuple[float, float] = (0.003, 0.52)  # metres below the neck's base, and its slope
    sleeve: float = 0.62  # of the way from elbow to wrist
    bust: float = 0  # metres that the top stands out
    waist: float = 0.004  # metres that it is taken in
    heather: float = 0.008  # the contrast of the flecks in the top's yarn
    # Face units that put the lids at ease: neither staring nor sleepy.
    lids: dict[str, float] = field(default_factory=lambda: {"eyeBlink": 0.04})
    brow_drop: float = 0  # millimetres; high brows read as raised
    pupil: tuple[float, float] = (0, 0)  # millimetres out and down, to the middle of the lids
    lip_height: float = 1  # a factor on how far the lips must turn in to be pressed
    squint_reach: float = 1  # and likewise on how far the lids must close in a squint
    warmth: float = 3.4  # millimetres that the corners of the mouth are lifted
    # From 0 to 1:
    age: float = 0  # lines and spots
    greying: float = 0
    stubble: float = 0
    freckles: float = 0
    detail: float = 1  # pores, veins and blemishes


def _ancestry(sex: str, old: float, **origins: float) -> dict[str, float]:
    return {
        f"macrodetails/{origin}-{sex}-{age}": share * by_age
        for origin, share in origins.items()
        for age, by_age in (("young", 1 - old), ("old", old))
    }


_SIGNING = {  # sturdy fingers and open eyes read best at 512 px; the mouth is at ease
    "hands/*-hand-fingers-diameter-incr": 0.65,
    "hands/measure-wrist-circ-incr": 0.3,
    "ears/*-ear-flap-decr": 0.15,
    "ears/*-ear-scale-decr": 0.55,
    "arms/*-upperarm-shoulder-muscle-decr": 0.8,
    "arms/*-upperarm-muscle-decr": 0.5,
    "mouth/mouth-angles-up": 0.1,
    "breast/nipple-point-decr": 1,
    "breast/breast-point-decr": 0.6,
    "head/head-scale-horiz-incr": 0.3,
    "head/head-scale-vert-incr": 0.3,
}
_WOMAN = _SIGNING | {
    "hands/*-hand-scale-incr": 0.5,
    "neck/measure-neck-height-decr": 0.2,
    "neck/measure-neck-circ-decr": 0.45,
    "head/head-invertedtriangular": 0.1,
    "chin/chin-bones-decr": 0.5,
    "mouth/mouth-scale-horiz-incr": 0.3,
    "torso/measure-hips-circ-decr": 0.4,
    "eyes/*-eye-scale-incr": 0.2,
    "eyebrows/eyebrows-trans-up": 0.2,
}
_MAN = _SIGNING | {
    "hands/*-hand-fingers-diameter-incr": 0.35,
    "hands/*-hand-scale-incr": 0.1,
    "head/head-scale-horiz-incr": 0.5,
    "head/head-scale-vert-incr": 0.45,
    "neck/measure-neck-circ-decr": 0.35,
    "torso/torso-scale-vert-decr": 0.4,
    "torso/measure-shoulder-dist-decr": 0.6,
    "eyes/*-eye-scale-incr": 0.35,
    "eyebrows/eyebrows-trans-up": 0.15,
}

BUILT_IN = {
    "navy": Character(
        description="A computer-generated young woman with light skin, in a navy top.",
        morphs=_WOMAN
        | _ancestry("female", 0, caucasian=0.75, asian=0.12, african=0.13)
        | {
            "head/head-oval": 0.4,
            "head/head-scale-horiz-incr": 0.05,
            "eyes/*-eye-bag-decr": 0.4,
            "eyes/*-eye-height2-decr": 0.12,
            "cheek/*-cheek-bones-incr": 0.3,
            "cheek/*-cheek-inner-incr": 0.2,
            "nose/nose-point-width-decr": 0.3,
            "nose/nose-scale-horiz-decr": 0.15,
            "head/head-scale-vert-incr": 0.2,
            "mouth/mouth-scale-horiz-incr": 0.3,
            "chin/chin-width-decr": 0.3,
            "chin/chin-height-decr": 0.3,
        },
        skin=(226, 181, 157),
        palm=(232, 182, 163),
        lips=(196, 114, 112),
        nails=(236, 190, 180),
        iris=(104, 70, 48),
        hair=(72, 48, 35),
        hairstyle="tied",
        brows=(64, 44, 34),
        brow_width=5.2,
        lash_length=0.42,
        freckles=0.6,
        neckline=(-0.003, 0.55),
        brow_drop=0.5,
        bust=0.026,
        waist=0.014,
        top=(46, 57, 86),
        trousers=(112, 112, 116),
        backdrop=(150, 168, 182),
    ),
    "sky": Character(
        description="A computer-generated young man with dark skin, in a pale blue top.",
        morphs=_MAN
        | _ancestry("male", 0, african=0.8, caucasian=0.2)
        | {
            "head/head-oval": 0.3,
            "eyes/*-eye-bag-decr": 0.3,
            "eyes/*-eye-height2-incr": 0.2,
            "chin/chin-width-incr": 0.2,
        },
        skin=(150, 108, 84),
        palm=(194, 144, 119),
        lips=(134, 82, 74),
        nails=(198, 154, 136),
        iris=(70, 42, 26),
        hair=(26, 22, 21),
        hairstyle="cropped",
        brows=(22, 18, 17),
        brow_width=6,
        lash_length=0.22,
        stubble=0.45,
        pupil=(0, 0.9),
        brow_drop=0.5,
        top=(172, 194, 215),
        trousers=(50, 58, 76),
        backdrop=(134, 152, 156),
        heather=0.014,
    ),
    "lilac": Character(
        description="A computer-generated young woman with very dark skin, in a lilac top.",
        morphs=_WOMAN
        | _ancestry("female", 0.1, african=0.92, caucasian=0.08)
        | {
            "head/head-oval": 0.5,
            "head/head-scale-horiz-incr": 0.05,
            "eyes/*-eye-bag-decr": 0.4,
            "eyes/*-eye-height2-decr": 0.1,
            "cheek/*-cheek-bones-incr": 0.4,
            "chin/chin-width-decr": 0.2,
            "mouth/mouth-scale-horiz-incr": 0.2,
        },
        skin=(120, 85, 67),
        palm=(182, 132, 108),
        lips=(118, 68, 66),
        lip_height=1.4,
        nails=(190, 144, 130),
        iris=(60, 36, 24),
        hair=(28, 22, 21),
        hairstyle="afro",
        brows=(17, 14, 14),
        brow_width=5.2,
        lash_length=0.42,
        top=(196, 184, 216),
        trousers=(56, 54, 64),
        backdrop=(172, 170, 164),
        bust=0.026,
        waist=0.016,
        sleeve=0.5,
        neckline=(-0.003, 0.55),
    ),
    "moss": Character(
        description="A computer-generated old man with light skin, in a dark green top.",
        morphs=_MAN
        | _ancestry("male", 0.8, caucasian=1)
        | {
            "head/head-oval": 0.4,
            "head/head-scale-vert-incr": 0.15,
            "eyes/*-eye-height2-incr": 0.1,
            "mouth/mouth-upperlip-height-incr": 0.6,
            "mouth/mouth-upperlip-volume-incr": 0.5,
            "mouth/mouth-lowerlip-height-incr": 0.45,
            "mouth/mouth-lowerlip-volume-incr": 0.4,
            "mouth/mouth-scale-horiz-decr": 0.15,
            "torso/measure-waist-circ-incr": 0.5,
        },
        skin=(222, 174, 154),
        palm=(230, 178, 162),
        lips=(188, 118, 116),
        nails=(232, 190, 180),
        iris=(92, 110, 126),
        hair=(84, 78, 74),
        hairstyle="receding",
        brows=(82, 74, 70),
        brow_width=6.8,
        lash_length=0.16,
        age=1,
        greying=0.5,
        warmth=3.6,
        brow_drop=0.8,
        pupil=(0, 1),
        lids={"eyeWide": 0.3, "eyeSquint": 0.2},
        stubble=0.55,
        freckles=0.3,
        top=(58, 71, 58),
        trousers=(132, 120, 100),
        backdrop=(170, 170, 168),
        heather=0.024,
        sleeve=0.66,
    ),
    "teal": Character(
        description="A computer-generated middle-aged man with brown skin, in a dark teal top.",
        morphs=_MAN
        | _ancestry("male", 0.3, caucasian=0.6, asian=0.2, african=0.2)
        | {
            "head/head-oval": 0.5,
            "nose/nose-hump-incr": 0.25,
            "nose/nose-scale-vert-incr": 0.15,
            "eyes/*-eye-height2-incr": 0.15,
            "mouth/mouth-scale-horiz-incr": 0.2,
        },
        skin=(186, 140, 112),
        palm=(214, 160, 134),
        lips=(156, 92, 86),
        nails=(214, 168, 150),
        iris=(72, 44, 28),
        hair=(30, 26, 25),
        hairstyle="swept",
        brows=(26, 22, 21),
        brow_width=7,
        lash_length=0.25,
        age=0.35,
        greying=0.05,
        brow_drop=1.8,
        pupil=(0, 0.5),
        stubble=0.6,
        top=(34, 70, 78),
        trousers=(60, 60, 64),
        backdrop=(184, 178, 168),
        sleeve=0.55,
    ),
    "wine": Character(
        description="A computer-generated old woman with tan skin, in a dark red top.",
        morphs=_WOMAN
        | _ancestry("female", 0.75, asian=0.85, caucasian=0.15)
        | {
            "head/head-oval": 0.4,
            "head/head-scale-horiz-incr": 0,
            "eyebrows/eyebrows-trans-up": 0,
            "eyes/*-eye-scale-incr": 0.45,
            "eyes/*-eye-height2-incr": 0.55,
            "eyes/*-eye-bag-decr": 0.6,
            "cheek/*-cheek-bones-incr": 0.2,
            "mouth/mouth-scale-horiz-incr": 0.35,
            "neck/measure-neck-height-decr": 0.1,
        },
        skin=(216, 174, 146),
        palm=(228, 178, 154),
        lips=(180, 112, 104),
        nails=(230, 186, 170),
        iris=(66, 42, 30),
        hair=(92, 88, 88),
        hairstyle="bob",
        brows=(70, 60, 56),
        brow_width=4.8,
        lash_length=0.25,
        age=0.85,
        greying=0.58,
        pupil=(0.7, -0.2),
        warmth=3.8,
        lids={"eyeWide": 0.4, "eyeSquint": -0.25},
        squint_reach=1.55,
        neckline=(-0.008, 0.55),
        brow_drop=1.8,
        top=(88, 40, 54),
        trousers=(48, 48, 56),
        backdrop=(140, 156, 166),
        heather=0.016,
        bust=0.026,
        waist=0.008,
    ),
}

EXAMPLE = Character(
    description="A computer-generated man in a plum top, who performs the example video.",
    morphs=_SIGNING
    | _ancestry("male", 0, asian=0.6, caucasian=0.4)
    | {"head/head-round": 0.3, "eyes/*-eye-scale-incr": 0.4},
    skin=(206, 158, 122),
    palm=(222, 168, 142),
    lips=(176, 108, 98),
    nails=(226, 180, 162),
    iris=(64, 42, 28),
    hair=(30, 26, 26),
    hairstyle="cropped",
    brows=(24, 21, 21),
    brow_width=7,
    lash_length=0.22,
    stubble=0.5,
    top=(84, 44, 66),
    trousers=(60, 60, 64),
    backdrop=(200, 194, 180),
)
