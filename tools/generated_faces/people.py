"""A random person: a head's shape, and their own way of making each blendshape."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from baking import makehuman

from generated_faces.complexion import paint
from generated_faces.template import CHARACTER, Template
from signreenactor.motion.face import EXPRESSIONS
from signreenactor.rendering.mesh import RiggedMesh

# The spread of MakeHuman's morphs in each folder, and of those that people differ in most.
SPREADS = {"head": 0.3, "forehead": 0.3, "eyebrows": 0.36, "eyes": 0.25, "nose": 0.3}
SPREADS |= {"mouth": 0.24, "cheek": 0.35, "chin": 0.28}
WIDER = {"eye-height2": 0.45, "eyefold": 0.45, "lip-height": 0.42, "lip-volume": 0.45, "fat": 0.5}
# MakeHuman's people have fuller lips, higher brows and glummer mouths than most.
TYPICAL = {"mouth/mouth-angles-up": 0.4, "eyebrows/eyebrows-trans-down": 0.2}
TYPICAL |= {"mouth/mouth-upperlip-height-decr": 0.4, "mouth/mouth-lowerlip-height-decr": 0.3}
_ENDINGS = ("incr", "decr"), ("up", "down"), ("in", "out"), ("forward", "backward")
_ENDINGS += (("convex", "concave"),)
_UNUSED = ("head-trans", "head-angle", "mouth-trans-in", "nose-trans-in")


@dataclass
class Person:
    mesh: RiggedMesh  # in head millimetres; its blendshapes move every vertex
    skin: np.ndarray
    hair: np.ndarray
    glasses: np.ndarray | None  # (2, n, 3) the rims
    rim_colour: list[float]


@cache
def _morph_pairs() -> list[tuple[str, str, float]]:
    pairs = []
    for folder, spread in SPREADS.items():
        names = {p.name.split(".")[0] for p in (makehuman.MPFB / "targets" / folder).iterdir()}
        for name in sorted(n for n in names if not n.startswith(("r-", *_UNUSED))):
            stem, ending = name.rsplit("-", 1)
            if (other := f"{stem}-{dict(_ENDINGS).get(ending)}") in names:
                wider = [size for word, size in WIDER.items() if word in name]
                sided = (f"{folder}/{n}".replace("/l-", "/*-") for n in (name, other))
                pairs.append((*sided, max([spread, *wider])))
    return pairs


def make_person(template: Template, random: np.random.Generator) -> Person:
    male, old = random.beta(0.4, 0.4), random.beta(0.6, 1.4)
    vertices = _shape(template, random, male, old)
    shapes, gains = [], {}
    for name, terms in zip(EXPRESSIONS, template.terms, strict=True):
        stem = name.removesuffix("Left").removesuffix("Right")
        gain = gains.setdefault(stem, np.exp(random.normal(0, 0.4, len(terms))))
        shape, usual = np.tensordot(np.float32(gain), terms, 1), terms.sum(0)
        size = 1 if stem in ("eyeBlink", "jawDrop") else np.exp(random.normal(0, 0.07))
        mixed = usual if stem in ("jawDrop", "cheekSuck", "tongueOut") else shape
        shapes.append(mixed * np.float32(size * np.linalg.norm(usual) / np.linalg.norm(mixed)))
    shapes[-1][template.parts == 4] *= np.float32(random.uniform([0, -1.5, 0.85], [2.5, 2, 1.15]))
    creases = np.zeros((len(EXPRESSIONS), len(vertices)), np.float32)
    creases[:, template.mesh.face_vertices] = template.mesh.face_creases
    texture, skin, hair = paint(template, random, male, old)
    mesh = template.mesh._replace(
        vertices=vertices, face_shapes=np.array(shapes), face_creases=creases, texture=texture
    )
    glasses = _glasses(vertices, template, random) if random.random() < 0.22 else None
    rim_colour = (random.choice([25, 50, 150]) * random.uniform(0.7, 1.3, 3)).tolist()
    return Person(mesh, skin, hair, glasses, rim_colour)


def _shape(template: Template, random: np.random.Generator, male: float, old: float) -> np.ndarray:
    morphs = {
        f"macrodetails/{origin}-{sex}-{age}": share * by_sex * by_age
        for origin, share in zip(
            ("african", "asian", "caucasian"), random.dirichlet([0.25, 0.25, 0.6]), strict=True
        )
        for sex, by_sex in (("male", male), ("female", 1 - male))
        for age, by_age in (("old", old), ("young", 1 - old))
    }
    for more, less, spread in _morph_pairs():
        weight = np.clip(random.normal(0, spread), -1, 1)
        morphs[more if weight > 0 else less] = abs(weight)
    morphs |= {name: morphs.get(name, 0) + weight for name, weight in TYPICAL.items()}
    base, shaped = makehuman.shaped(CHARACTER.morphs), makehuman.shaped(morphs)
    vertices = template.mesh.vertices + template.origins @ (shaped - base) / template.millimetre
    for part, side in enumerate("lr"):  # an eyeball goes with its socket
        cage, ball = (
            makehuman.group(f"helper-{side}-eye"),
            template.mesh.vertices[template.parts == part],
        )
        centre = np.array([30 - 60 * part, 0, 0])
        growth = shaped[cage].std(0).mean() / base[cage].std(0).mean()
        travel = (shaped - base)[cage].mean(0) / template.millimetre
        vertices[template.parts == part] = centre + (ball - centre) * growth + travel
    vertices[template.parts == 2, 1] += random.normal(-0.3, 1.3)
    vertices[template.parts == 3, 1] += random.normal(0.5, 1.5)
    vertices[template.parts == 4, 1] -= random.uniform(0, 4)
    vertices -= vertices[template.parts < 2].mean(0) * [1, 1, 0] + [
        0,
        0,
        vertices[template.parts < 2, 2].max(),
    ]
    for _ in range(6):  # nobody is symmetric
        centre, push = random.normal([0, 25, -20], [35, 35, 5]), random.normal(0, 1.1, 3)
        vertices += push * np.exp(-np.square((vertices - centre) / 35).sum(1, keepdims=True))
    return np.float32(vertices)


def _glasses(vertices: np.ndarray, template: Template, random: np.random.Generator) -> np.ndarray:
    bearing, squareness = np.linspace(0, 2 * np.pi, 24, endpoint=False), random.uniform(0.45, 1)
    ring = np.column_stack([np.cos(bearing), np.sin(bearing)])
    ring = np.sign(ring) * abs(ring) ** squareness * random.uniform([22, 13], [28, 23])
    eye = vertices[template.parts == 0].mean(0) + [3, random.uniform(0, 8), -24]
    left = np.pad(ring, ((0, 0), (0, 1))) + eye
    return np.array([left, left * [-1, 1, 1]])
