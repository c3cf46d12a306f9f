"""A character's shaped MakeHuman body: its joints, its landmarks and its skin weights."""

import zlib
from functools import cached_property

import numpy as np
from scipy import sparse

from baking import makehuman
from baking.characters import Character
from baking.patterns import line
from baking.surface import Surface, from_quads
from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import axes, unit
from signreenactor.motion.curves import smoothstep
from signreenactor.rendering.rig import BONES

SIDES = (("left", "l"), ("right", "r"))
# MediaPipe marks a body a little away from MakeHuman's joints. For a hand, in palm lengths along
# it, toward the thumb and toward its back: the wrist, the thumb, then each finger from its knuckle.
_THUMB = [[-0.12, 0.04, -0.07], [-0.015, 0, 0.02], [-0.025, 0, 0.03], [-0.04, 0, 0.035]]
_FINGER = [[-0.1, 0.04, -0.03], [-0.07, 0.02, -0.02], [-0.045, 0.015, 0], [-0.01, 0.015, 0]]
HAND_MARKS = np.array([[0.05, 0.005, 0], *_THUMB, *_FINGER * 4])
SHOULDER_MARK = np.array([-0.004, -0.018, 0])  # of the left one


class Body:
    def __init__(self, character: Character) -> None:
        self.character = character
        self.vertices = makehuman.shaped(character.morphs)
        self._relax_shoulders()
        self.vertices += 0.04 * makehuman.face_unit("mouthClose")
        for name, weight in character.lids.items():
            self.vertices += weight * makehuman.both_sides(name)
        self.eye = self.joint("l-eye")
        # Faces are painted and dressed in millimetres, as if the eyes were 60 apart.
        self.millimetre = self.eye[0] / 30
        self._soften_face()
        self.skin = self.surface("body")

    def _relax_shoulders(self) -> None:
        """MakeHuman stands with arms out and shoulders up; let the shoulders drop."""
        shoulder, (x, y, _) = self.joint("l-shoulder"), self.vertices.T
        on_girdle = np.maximum(smoothstep(y, shoulder[1] + 0.3, shoulder[1] + 0.1), abs(x) > 0.23)
        below_head = smoothstep(y, self.joint("neck")[1] - 0.03, self.joint("neck")[1])
        self.vertices[:, 1] += (
            0.012 * smoothstep(abs(x), 0.02, 0.7 * shoulder[0]) * on_girdle * below_head
        )

    def _soften_face(self) -> None:
        """Lift the corners of the mouth and the cheeks. MakeHuman's own morph parts the lips."""
        x, y, z = self.on_head(self.vertices).T
        x, y = abs(x), y - self.mouth_height
        skin = np.isin(np.arange(len(x)), makehuman.group("body")) * smoothstep(z, 25, 5)
        curve = np.minimum(x / 26, 1) ** 2 * smoothstep(x, 52, 27) * line(y, 16)
        cheek = 0.4 * line(x - 38, 20) * line(y + 28, 20)
        pulled = np.linalg.norm(makehuman.face_unit("mouthSmileLeft"), axis=1) * (skin > 0)
        off_seam = y - y[np.argsort(-pulled)[:12]].mean() - 1.1  # a smile moves the corner most
        closing = (
            0.96 * smoothstep(x, 12, 20) * smoothstep(x, 34, 27) * line(off_seam, 3) * off_seam
        )
        warmth = self.character.warmth  # the corners close too, or teeth would glint there
        self.vertices[:, 1] -= (
            self.millimetre * (warmth * (curve + cheek) + min(warmth, 1) * closing) * skin
        )

    def random(self, purpose: str) -> np.random.Generator:
        """The same numbers at every bake, and other ones for another character."""
        return np.random.default_rng(zlib.crc32(f"{self.character.skin}{purpose}".encode()))

    def joint(self, name: str) -> np.ndarray:
        return self.vertices[makehuman.group(f"joint-{name}")].mean(0)

    def surface(self, group: str) -> Surface:
        _, uvs, groups = makehuman.base_mesh()
        quads, itself = groups[group], sparse.eye_array(len(self.vertices), format="csr")
        return from_quads(self.vertices, quads[..., 0], uvs[quads[..., 1]], itself)

    def on_head(self, points: np.ndarray) -> np.ndarray:
        """Millimetres from between the centres of the eyeballs."""
        return (points - self.eye * [0, 1, 1]) / self.millimetre

    @cached_property
    def mouth_height(self) -> float:
        """In head millimetres."""
        return self.on_head(self.surface("helper-upper-teeth").vertices)[:, 1].max()

    @cached_property
    def points(self) -> np.ndarray:
        """(529, 3) with the hands and torso filled in."""
        points = np.zeros((lm.POINT_COUNT, 3))
        for side, (_, s) in enumerate(SIDES):
            fingers = [
                f"{s}-finger-{finger}-{joint}" for finger in range(1, 6) for joint in range(1, 5)
            ]
            hand = np.array([self.joint(name) for name in [f"{s}-hand", *fingers]])
            frame = axes(hand[9] - hand[0], hand[5] - hand[17]) * [[1], [1], [2 * side - 1]]
            hand += np.linalg.norm(hand[9] - hand[0]) * HAND_MARKS @ frame
            tips = np.array(lm.FINGERTIPS)
            hand[tips] -= 0.004 * unit(hand[tips] - hand[tips - 1])
            points[lm.HANDS[side]] = hand
            points[lm.WRISTS[side]] = hand[lm.WRIST]
            points[lm.SHOULDERS[side]] = self.joint(f"{s}-shoulder") + SHOULDER_MARK * [
                1 - 2 * side,
                1,
                1,
            ]
            points[lm.ELBOWS[side]] = self.joint(f"{s}-elbow")
            points[lm.HIPS[side]] = self.joint(f"{s}-upper-leg")
        return points

    def along_forearm(self, points: np.ndarray) -> np.ndarray:
        """0 at the elbow and 1 at the wrist, on the nearer arm."""
        elbow, wrist = self.joint("l-elbow"), self.joint("l-hand")
        on_left = np.column_stack([abs(points[:, 0]), points[:, 1:]])
        return (on_left - elbow) @ (wrist - elbow) / np.square(wrist - elbow).sum()

    @cached_property
    def weights(self) -> np.ndarray:
        """(base vertices, len(BONES)): MakeHuman's weights, gathered onto the puppet's bones."""
        weights = np.zeros((len(self.vertices), len(BONES)))
        for name, weight in makehuman.skin_weights().items():
            for bone, share in self._heirs(name).items():
                weights[:, BONES.index(bone)] += weight * share
        weights[weights.sum(1) == 0, BONES.index("head")] = 1
        return weights / weights.sum(1, keepdims=True)

    def share(self, surface: Surface, *words: str) -> np.ndarray:
        """How much of each vertex's weight is on bones with any of these words in their names."""
        bones = [any(word in bone for word in words) for bone in BONES]
        return surface.origins @ self.weights[:, bones].sum(1)

    def _heirs(self, name: str) -> dict[str, float | np.ndarray]:
        stem, side = name.split(".")[0], "left" if name.endswith(".L") else "right"
        if stem.startswith("finger"):
            return {f"{side}_hand_{lm.FINGERS[int(stem[6]) - 1][int(stem[8])]}": 1}
        if stem.startswith("metacarpal"):
            return {f"{side}_hand_{lm.KNUCKLES[int(stem[-1]) - 1]}": 1}
        if stem.startswith("lowerarm"):
            along = np.clip(self.along_forearm(self.vertices) * 1.1, 0, 1)
            shares = {
                "forearm": 1 - 2 * along,
                "mid_forearm": 1 - abs(2 * along - 1),
                "cuff": 2 * along - 1,
            }
            return {f"{side}_{bone}": np.maximum(share, 0) for bone, share in shares.items()}
        if stem.startswith(
            ("spine", "root", "pelvis", "breast", "upperleg", "lowerleg", "foot", "toe")
        ):
            high = smoothstep(
                self.vertices[:, 1], self.joint("pelvis")[1], self.joint("spine-1")[1]
            )
            return {"chest": high, "hips": 1 - high}
        if stem.startswith("neck"):
            high = (0.15, 0.45, 0.8)[int(stem[-1]) - 1]
            return {"head": high, "chest": 1 - high}
        return {
            "wrist": {f"{side}_palm": 1},
            "upperarm01": {f"{side}_upper_arm": 0.9, f"{side}_shoulder": 0.1},
            "upperarm02": {f"{side}_upper_arm": 1},
            "shoulder01": {f"{side}_shoulder": 0.8, f"{side}_upper_arm": 0.2},
            "clavicle": {f"{side}_shoulder": 0.4, "chest": 0.6},
        }.get(stem, {"head": 1})
