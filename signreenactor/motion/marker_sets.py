"""What the labels of the usual marker sets and rigs mean, as sites on an average adult.

The adult is 1.7 m tall and stands with hanging arms. Places are in mm from between the hip
joints: rightwards, forwards and up. Trunk, thigh and shank follow de Leva's (1996) proportions;
the other places are round figures for such a body. None is fitted to a recording.
"""

import re
from functools import lru_cache
from typing import NamedTuple

LEFT, RIGHT = -1, 1
HIP_HEIGHT = 900  # mm above the floor
TRUNK = "pelvis", "hip", "spine", "trunk", "shoulder"
FINGERS = "thumb", "index", "middle", "ring", "pinky"

# fmt: off
# A label without its side, separators and capitals; its part; and its place, for the right side.
_AXIAL = (
    ("pelvis|hips?|root|midhip|spinebase", "pelvis", 0, 0, 60),
    ("hipcent(er|re)", "pelvis", 0, 0, 130),  # the first Kinect's is at the waist
    ("v?sacr(um|al)?|waistback", "pelvis", 0, -110, 100),
    ("asi|waistfront", "pelvis", 0, 90, 80),
    (r"spine(\d*|mid|navel|chest)|ab|abdomen\w*|lowerback|(upper)?chest\d*|torso|thorax|l[35]|t12",
     "spine", 0, 0, 290),
    ("stomach|navel", "trunk", 0, 110, 170),
    ("strn|sxs|xiph|xp|sternum", "trunk", 0, 110, 350),
    ("clav|snj|sjn|ster|ij", "trunk", 0, 60, 505),
    ("t10|tv?[78]|back|mai", "trunk", 0, -115, 330),
    ("cv?7|tv?[12]|spinetop|backtop", "trunk", 0, -70, 555),
    ("spineshoulder", "trunk", 0, 0, 470),
    ("neck(01)?|shouldercent(er|re)", "trunk", 0, 0, 550),
    ("head", "head", 0, 10, 700),
    ("head(top|middle|tip|end|topend)|tophead", "head", 0, 0, 800),
    ("headfront|forehead|sgl", "head", 0, 100, 730),
    ("headback", "head", 0, -95, 715),
    ("headside", "head", 78, 0, 715),
    ("nose", "head", 0, 110, 655),
    ("chin", "head", 0, 85, 580),
)
_PAIRED = (
    ("asis?|ias|fwt|as1|waistfront", "pelvis", 120, 80, 80),
    ("psis?|ips|bwt|ps1|waistback", "pelvis", 50, -110, 100),
    ("waist", "pelvis", 150, 0, 100),
    ("ftc|troc|gtr", "pelvis", 170, 0, 0),
    ("hip|hjc|upleg|upperleg|femur", "hip", 90, 0, 0),
    ("ba[kc]|back|scap(ia)?", "trunk", 90, -115, 410),
    ("collar|clavicle", "trunk", 25, 10, 490),
    ("shoulder|shldr(bend)?|sjc|humerus", "shoulder", 175, 0, 450),
    ("sho|should|acr(o|omion|otip|1)?|sa[je]|shouldertop", "shoulder", 175, 0, 500),
    ("shoulderback", "shoulder", 170, -60, 460),
    ("elbow|ejc|radius", "elbow", 175, 0, 170),
    ("elb|hle|lel|elbowout|epicl", "elbow", 215, 0, 170),
    ("hme|mel|melb|elbm|elbowin|epicm", "elbow", 135, 0, 170),
    ("wrist|wjc|wr[ie]", "wrist", 175, 0, -85),
    ("wra|rsp|iwr|wristin|fwrist|stylr", "wrist", 175, 30, -85),
    ("wrb|usp|uhe|owr|wristout|bwrist|stylu", "wrist", 175, -30, -85),
    (r"hand|palm|pala\d?", "hand", 175, 0, -160),
    ("fin|hm2|ihand|fhand|handin|hand2|medh", "hand", 175, 30, -170),
    ("hm5|ohand|bhand|handout|lath", "hand", 175, -35, -165),
    ("hand(tip|end)", "middle", 175, 0, -265),
    *((rf"(in)?(hand)?({names})(finger)?(\d|metacarpal|cmc|mcp|[pd]?ip|tip|end|proximal"
       r"|intermediate|distal)*", finger, 175, 0, -265)
      for finger, names in zip(FINGERS, ("thumb|thm|finger0", "index|idx|finger1",
          "middle|mid|finger2", "ring|rng|finger3", "pinky|little|pnk|finger4"), strict=True)),
    ("knee|kjc|leg|lowleg|lowerleg|calf|tibia", "knee", 90, 0, -410),
    ("kne|fle|lfc|kneeout|knee1", "knee", 145, 0, -410),
    ("fme|mfc|knm|kneein", "knee", 40, 0, -410),
    ("ankle|ajc", "ankle", 90, 0, -830),
    ("ank|fal|lmal|ankleout", "ankle", 130, 0, -830),
    ("tam|mmal|med|anklein", "ankle", 55, 0, -830),
    ("heel?|heelback|fcc|cal", "foot", 90, -60, -865),
    ("foot|toes?|toebase|ball|met|fm2|forefoot2?|foottip", "foot", 90, 140, -875),
    ("mt5|fm5|toeout|forefootout|forefoot5|smalltoe", "foot", 135, 115, -875),
    ("mt1|fm1|toein|forefootin|bigtoe", "foot", 55, 135, -875),
    ("toe(s|base)?(tip|end)|footindex", "foot", 90, 195, -875),
    ("fhd|hdf|fhead|headfront", "head", 60, 80, 725),
    ("bhd|hdb|bhead|headback", "head", 65, -75, 715),
    ("head|ear", "head", 78, 0, 690),
    ("eye", "head", 32, 80, 690),
    ("eyeinner", "head", 18, 82, 690),
    ("eyeouter", "head", 46, 74, 690),
    ("mouth", "head", 25, 90, 620),
    (r"(u|up|upper|f|fore|low|lower)?arm(bend)?|thigh(bend)?|shin|upa\d?|frm|fra|thi|tib|shn",
     "limb", 0, 0, 0),
)
# fmt: on
# Rigs name a joint after the bone that starts there. Where no label is the second, the first is.
_RIG_JOINTS = (
    ("(f|fore|low|lower)arm(bend)?", "elbow"),
    ("hand", "wrist"),
    ("shin", "knee"),
    ("foot", "ankle"),
)
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]")
_SIDES = {"l": LEFT, "left": LEFT, "r": RIGHT, "right": RIGHT}
_OPENPOSE_FINGERS = dict(zip("TIMRP", FINGERS, strict=True))


class Site(NamedTuple):
    """`side` is 0 on the midline. A finger's, a spine's or a limb's `place` is only a rough one."""

    part: str
    side: int
    place: tuple[float, float, float]


def is_anatomical(label: str) -> bool:
    return _site(*_parsed(label), RIGHT) is not None


@lru_cache(64)
def sites(labels: tuple[str, ...], lone_side: int = RIGHT) -> tuple[Site | None, ...]:
    """Of one person's labels. If no arm has a side, as in a study of one, it is `lone_side`."""
    parsed = [_parsed(label) for label in labels]
    words = {word for word, _ in parsed}
    parts = {site.part for word, side in parsed if side and (site := _site(word, side))}
    renamed = {
        word: joint
        for pattern, joint in _RIG_JOINTS
        for word in words
        if joint not in parts and re.fullmatch(pattern, word)
    }
    if "elbow" in renamed.values() or "humerus" in words:
        upper = words & {"arm", "uarm", "uparm", "upperarm", "humerus"}
        renamed |= dict.fromkeys(upper, "shoulder") | ({"shoulder": "collar"} if upper else {})
    if "ankle" in renamed.values() and "hip" not in parts:
        renamed |= {"thigh": "hip", "thighbend": "hip"}
    if not words & {"spine", "spine1", "spine01", "ab", "abdomen", "hips", "hip"}:
        renamed["chest"] = "sternum"
    lone = 0 if parts & {"shoulder", "elbow", "wrist", "hand"} else lone_side
    found = [_site(renamed.get(word, word), side, lone) for word, side in parsed]
    for index, (word, side) in enumerate(parsed):
        if word == "spine" and "hipcenter" in words:  # the first Kinect's is just above that
            found[index] = Site("trunk", 0, (0, 0, 190))
        elif word == "head" and not side and words & {"headtip", "headend", "headtopend"}:
            found[index] = Site("head", 0, (0, 0, 630))  # a rig's is where the skull turns
    return tuple(found)


@lru_cache(4096)
def _parsed(label: str) -> tuple[str, int]:
    """The label's word and its side. A `.pose` label has its component before a slash."""
    component, _, name = label.rpartition(":")[2].rpartition("/")
    if "hand" in component.lower():
        name = _OPENPOSE_FINGERS[name[0]] if re.match("[TIMRP]_", name) else name
        name = f"{'left' if 'left' in component.lower() else 'right'}_{name}"
        name = name.replace("BASE", "wrist")
    elif component and name.upper().endswith(("_PINKY", "T_THUMB", "FT_INDEX", "HT_INDEX")):
        name = name.partition("_")[0] + {"Y": "_hm5", "B": "_palm", "X": "_hm2"}[name[-1].upper()]
    elif component and name == "Neck":
        name = "SpineShoulder"
    words = [word.lower() for word in _WORDS.findall(name)]
    whole = "".join(words)
    if _site(whole, 0):
        return whole, 0
    for index, word in enumerate(words):
        if word in _SIDES and _site(rest := "".join(words[:index] + words[index + 1 :]), RIGHT):
            return rest, _SIDES[word]
    if whole[:1] in _SIDES and _site(whole[1:], RIGHT):
        return whole[1:], _SIDES[whole[0]]
    if re.fullmatch("[ap]sis[lr]", whole):
        return whole[:-1], _SIDES[whole[-1]]
    return whole, 0


@lru_cache(4096)
def _site(word: str, side: int, lone: int = 0) -> Site | None:
    for pattern, part, x, y, z in _PAIRED if side else _AXIAL:
        if re.fullmatch(pattern, word):
            return Site(part, side, (x * (side or 1), y, z))
    return _site(word, lone) if lone and not side else None
