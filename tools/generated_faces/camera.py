"""Film a person: a turn of the head, light, glasses, a covering hand, and a poor camera."""

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from generated_faces.people import Person
from generated_faces.template import CHARACTER, KEYS, SPRITE, Template
from signreenactor.motion import landmarks as lm
from signreenactor.motion.actions import GAZE_TRAVEL
from signreenactor.motion.alignment import unit
from signreenactor.rendering.drawing import Posed, draw

SIZE, PIXELS_A_MILLIMETRE = 176, 0.66
FACE_HEIGHT = 162  # head millimetres
NECK = np.array([0, 60, 70])
_X, _Y = np.meshgrid(*[np.linspace(-1, 1, 24)] * 2)
_NORMALS = unit(np.stack([_X, _Y, -np.sqrt(np.maximum(1 - _X**2 - _Y**2, 0))], -1))


def film(
    template: Template,
    person: Person,
    weights: np.ndarray,
    gaze: np.ndarray,
    random: np.random.Generator,
    sharp: bool = False,
) -> tuple[np.ndarray, np.ndarray]:
    """An RGB picture, and roughly where its (478, 3) landmarks are."""
    mesh, used = person.mesh, np.flatnonzero(weights)
    vertices = mesh.vertices + np.tensordot(np.float32(weights[used]), mesh.face_shapes[used], 1)
    angles = random.normal(0, [11, 13, 7]) * random.choice([0.6, 1, 1.9], p=[0.4, 0.45, 0.15])
    turn = Rotation.from_euler("xyz", angles.clip(-52, 52), degrees=True).as_matrix().T
    distance, stretch = random.uniform(450, 2500), [np.exp(random.normal(0, 0.035)), 1, 1]

    def project(points: np.ndarray) -> np.ndarray:
        seen = (points - NECK) @ turn - ([0, 25, 0] - NECK) @ turn
        seen[..., :2] *= distance / (distance + seen[..., 2:])
        return np.float32(seen * stretch * PIXELS_A_MILLIMETRE + [SIZE / 2, SIZE / 2, 0])

    key = random.choice(len(KEYS), p=[0.35, 0.3, 0.15, 0.2])
    exposure = template.exposures[key] ** np.float32(random.uniform(0.3, 1.7))
    exposure[template.parts < 2] *= random.uniform(0.45, 1.1)
    exposure[np.isin(template.parts, [2, 3])] *= random.uniform(0.3, 1.15)
    creases = np.float32(weights @ mesh.face_creases)
    # An open mouth may show a well lit tongue that is not out.
    creases[template.parts == 4] = np.maximum(
        creases[template.parts == 4] - random.exponential(0.35), -random.uniform(1, 2)
    )
    mesh = mesh._replace(
        exposure=exposure,
        light_maps=_light_maps(KEYS[key], random),
        background=_backdrop(person, random),
    )
    travel = gaze * GAZE_TRAVEL * FACE_HEIGHT * template.pixels_a_millimetre
    uvs = np.float32(mesh.uvs + mesh.gaze_shift @ np.tile(travel, (2, 1)))
    vertices = project(vertices)
    picture = draw(mesh, Posed.still(mesh, vertices)._replace(creases=creases, uvs=uvs)).picture
    marks = vertices[template.nearest]
    if person.glasses is not None:
        _add_glasses(picture, project(person.glasses)[..., :2], person.rim_colour, random)
    if random.random() < 0.22:
        picture = _add_hand(picture, template, person, marks, random)
    return _degrade(picture, marks, random, sharp)


def _light_maps(key: np.ndarray, random: np.random.Generator) -> np.ndarray:
    key, fill = unit(key + random.normal(0, 0.2, 3)), unit(random.normal([0, 0.1, -0.8], 0.5))
    wrap, share = random.uniform(0.05, 0.7) * np.array([1.2, 1, 0.9]), random.uniform(0.25, 0.85)
    lit = [(((_NORMALS @ way)[..., None] + wrap) / (1 + wrap)).clip(0) for way in (key, fill)]
    tints, ambient = np.exp(random.normal(0, 0.06, (2, 3))), random.uniform(0.3, 1)
    shine = (_NORMALS @ unit(key + [0, 0, -1])).clip(0)
    maps = np.dstack(
        [
            1.1 * share * lit[0] * tints[0],
            1.1 * (1 - share) * (ambient + (1 - ambient) * lit[1]) * tints[1],
            random.uniform(0.03, 0.3) * shine ** random.uniform(8, 45),
        ]
    )
    maps = np.tile(np.float32(maps), (6, 1, 1, 1))
    maps[4, ..., 6] = random.uniform(0, 1) * shine**150  # the eyes
    return maps


def _backdrop(person: Person, random: np.random.Generator) -> np.ndarray:
    blobs = (
        random.uniform(10, 250)
        + random.normal(0, 35, 3)
        + random.normal(0, random.uniform(0, 40), (5, 5, 3))
    )
    picture = cv2.resize(blobs.clip(0, 255).astype(np.uint8), (SIZE, SIZE))
    if random.random() < 0.45:  # long hair
        radii = random.integers([52, 70], [72, 100]).tolist()
        cv2.ellipse(
            picture, (SIZE // 2, SIZE // 2 - 5), radii, 0, 0, 360, (0.8 * person.hair).tolist(), -1
        )
    cv2.ellipse(
        picture,
        (SIZE // 2, SIZE + 12),
        (110, 42),
        0,
        0,
        360,
        random.uniform(0, 200, 3).tolist(),
        -1,
    )
    return picture


def _add_glasses(
    picture: np.ndarray, rims: np.ndarray, colour: list[float], random: np.random.Generator
) -> None:
    fixed, tinted = np.int32(rims * 16), picture.copy()
    cv2.fillPoly(tinted, list(fixed), [random.uniform(0, 255)] * 3, cv2.LINE_AA, 4)
    share = random.uniform(0, 0.22)
    cv2.addWeighted(picture, 1 - share, tinted, share, 0, picture)
    cv2.polylines(
        picture,
        [*fixed, fixed[:, 13].copy()],
        True,
        colour,
        int(random.integers(1, 3)),
        cv2.LINE_AA,
        4,
    )


def _add_hand(
    picture: np.ndarray,
    template: Template,
    person: Person,
    marks: np.ndarray,
    random: np.random.Generator,
) -> np.ndarray:
    """Its fingertip lies on the face, most often by the mouth."""
    feature = random.choice([lm.LOWER_LIP, lm.CHIN, random.integers(468)])
    tip = marks[feature, :2] + random.normal(0, 11, 2)
    matrix = cv2.getRotationMatrix2D(
        (SPRITE / 2, 12), random.normal(0, 50), 2 * PIXELS_A_MILLIMETRE * random.uniform(1, 1.4)
    )
    matrix[:, 2] += tip - (SPRITE / 2, 12)
    sprite = template.sprites[random.integers(len(template.sprites)), :, :: random.choice([-1, 1])]
    sprite = cv2.warpAffine(np.ascontiguousarray(sprite), matrix, (SIZE, SIZE))
    sprite = np.float32(cv2.blur(sprite, random.choice([1, 1, 2, 5, 11], 2).tolist()))
    opacity = sprite[..., 3:] / 255
    shadow = 1 - random.uniform(0, 0.5) * cv2.blur(np.roll(opacity, 4, 0), (9, 9))[..., None]
    tint = (
        person.skin
        / CHARACTER.skin
        * random.uniform(0.75, 1.15)
        * random.uniform([1, 0.9, 0.92], 1.03)
    )
    return (
        (picture * shadow * (1 - opacity) + sprite[..., :3] * np.float32(tint))
        .clip(0, 255)
        .astype(np.uint8)
    )


def _degrade(
    picture: np.ndarray, marks: np.ndarray, random: np.random.Generator, sharp: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Smaller, blurred, badly exposed, noisy and compressed."""
    size = round(SIZE * min(random.uniform(0.34, 1.2) + 0.3 * sharp, 1))
    if random.random() < 0.25 and not sharp:
        picture = cv2.blur(picture, random.integers(1, 6, 2).tolist())
    picture = np.float32(cv2.resize(picture, (size, size), interpolation=cv2.INTER_AREA))
    picture += np.float32(random.uniform(-1, 1.2)) * (
        picture - cv2.GaussianBlur(picture, (0, 0), random.uniform(0.6, 1.6))
    )
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)[..., None]
    picture = grey + (picture - grey) * np.float32(random.uniform(0.55, 1.35))
    shade = cv2.resize(
        np.float32(np.exp(random.normal(0, 0.1, (4, 4)))),
        (size, size),
        interpolation=cv2.INTER_CUBIC,
    )
    picture = picture * shade[..., None] + random.standard_normal(
        (size, size, 1), np.float32
    ) * np.float32(random.exponential(1.6))
    # A camera sets its own exposure, more or less.
    middle = picture[size // 3 : -size // 3, size // 3 : -size // 3].mean() / 255
    gamma, exposed = (
        np.exp(random.normal(0, 0.18)),
        0.5 * middle**0.35 * np.exp(random.normal(0.15, 0.2)),
    )
    levels = (np.arange(256)[:, None] / 255 / middle) ** gamma * min(exposed, 0.72)
    levels = levels * np.exp(random.normal(0, 0.05, 3)) + random.normal(0, 0.025)
    picture = cv2.LUT(
        picture.clip(0, 255).astype(np.uint8), np.uint8(255 * levels.clip(0, 1))[:, None]
    )
    packed = cv2.imencode(
        ".jpg", picture[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(40, 98))]
    )[1]
    return cv2.imdecode(packed, cv2.IMREAD_COLOR_RGB), marks * np.float32(size / SIZE)
