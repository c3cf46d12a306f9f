"""A clip's markers as sites of the built-in body, in its axes and at its size."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.errors import InputError
from signreenactor.media.pose.names import OPENPOSE
from signreenactor.motion import hand, marker_sets
from signreenactor.motion.alignment import procrustes
from signreenactor.motion.curves import length
from signreenactor.motion.face import face_template
from signreenactor.motion.marker_sets import LEFT, RIGHT, TRUNK, Site
from signreenactor.motion.markers import FACE_PREFIX, MILLIMETRES, PIXELS, Markers

HAND = "wrist", "hand", *marker_sets.FINGERS
FACE_HEIGHT, FACE_CENTRE = 165, np.array([0, 75, 665])  # mm
SPINE_ENDS = 60, 520  # mm up
STRAY = 450  # mm from the rest of its part, beyond which a marker is a prop's or another person's
PICTURE_AXES = np.array([[-1.0, 0, 0], [0, 0, -1], [0, -1, 0]])  # of someone facing the camera
PICTURE_SIZES = 4  # that a body may have, in each doubling
PICTURE_GRID = 100  # mm
RIGID = 0.005  # of a distance: how much it varies by rounding and noise alone
OR_A_MODEL = ", or fit a model on clips with these labels"
FEWEST_FRAMES = 5
AXIS_TURNS = Rotation.create_group("O").as_matrix().round()
UNIT_RATIOS = np.outer(10.0 ** np.arange(-4, 5), [1, 2.54, 1 / 2.54]).ravel()
PALM = 90  # mm from the wrist to the middle knuckle
# (finger, joint) mm from the wrist, along the finger: the carpal end, the four joints of the
# generic hand, and the end site that some rigs put beyond the tip.
_JOINTS = PALM * np.c_[length(hand.ROOTS), hand.BONE_LENGTHS].cumsum(1)
STATIONS = np.c_[0.35 * _JOINTS[:, 0], _JOINTS, _JOINTS[:, -1] + 20]


class UnknownBody(InputError):
    """The labels do not tell enough of where the markers are on the body."""


@dataclass(frozen=True)
class Aligned:
    """Lengths are in the built-in body's mm, and axes are its own: right, forward and up.

    points        (frames, markers, 3), with gaps bridged; NaN for a marker never seen
    parts, sides  (markers,) of each one's `Site`; "" and 0 where it has none
    template      (markers, 3) each one's place on the built-in body
    is_flat       whether it is a picture, in which only hands and face have depth
    back          (3, 3) and `origin` (3,) lead to the file's axes and unit
    """

    points: np.ndarray
    parts: np.ndarray
    sides: np.ndarray
    template: np.ndarray
    rate: float
    is_flat: bool
    back: np.ndarray
    origin: np.ndarray

    def of(self, *parts: str, side: int | None = None) -> np.ndarray:
        """The markers of these parts."""
        return np.flatnonzero(np.isin(self.parts, parts) & ((self.sides == side) | (side is None)))

    @property
    def frame_markers(self) -> np.ndarray:
        return _frame_markers(self.parts, self.template)


def align(markers: Markers) -> Aligned:
    check_length(markers)
    is_flat = markers.unit == PIXELS
    layouts = [_layout(markers, side) for side in (RIGHT, LEFT)]
    if (layouts[0][1] == layouts[1][1]).all():
        del layouts[1]
    points = _bridged(markers.points, *layouts[0][:2])
    sample = points[:: len(points) // 64 + 1]
    parts, sides, template = min(layouts, key=lambda each: _misfit(sample, each[0], each[2]))
    trunk = _frame_markers(parts, template)
    _space_spine(sample, parts, template)
    fit = procrustes(template[trunk], sample[:, trunk])
    size = _size(sample, parts, sides, template, float(np.median(fit.scale)), is_flat)
    if not size > 0:
        raise InputError("its markers are never seen apart; export the 3D trajectories")
    _forget_strays(sample / size, parts, sides)
    turns = PICTURE_AXES[None] if is_flat else AXIS_TURNS
    usual = fit.rotation.mean(0) * [[1], [1], [100]]  # up comes first, for someone who turns
    axes = turns[(turns * usual).sum((1, 2)).argmax()]
    origin, scale = np.zeros(3), 1 / MILLIMETRES.get(markers.unit, 1)
    if is_flat:
        axes = axes * [[np.sign((fit.rotation.mean(0) * axes)[0].sum()) or 1], [1], [1]]
        scale = 2 ** (np.round(PICTURE_SIZES * np.log2(size)) / PICTURE_SIZES)
        hips = fit(np.zeros((1, 3))).mean((0, 1)) * [1, 1, 0]
        origin = np.round(hips / scale / PICTURE_GRID) * PICTURE_GRID * scale
    elif markers.unit not in MILLIMETRES:
        scale = 1 / unit_scale("", "mm", size)
    elif not 0.3 < size / scale < 3:
        raise InputError(
            f"its body is {size / scale:.3g} times an adult's; correct the unit in its header"
        )
    points = points @ axes.T / size
    return Aligned(points, parts, sides, template, markers.rate, is_flat, axes * scale, origin)


def check_length(markers: Markers) -> None:
    if len(markers) < FEWEST_FRAMES:
        raise InputError(f"has {len(markers)} frames; give a clip of at least {FEWEST_FRAMES}")


def unit_scale(unit: str, wanted: str, size: float) -> float:
    """The factor from `unit` to `wanted`, for a body that measures `size` times the usual."""
    if unit in MILLIMETRES and wanted in MILLIMETRES:
        return MILLIMETRES[unit] / MILLIMETRES[wanted]
    if PIXELS in (unit, wanted):
        return 1 / size
    return float(UNIT_RATIOS[np.abs(np.log(UNIT_RATIOS * size)).argmin()])


def from_the_wrist(markers: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """A finger's markers in order. A chain's are listed so; a curled tip may be near the wrist."""
    if len(markers) > 2:
        reach = length(offsets).max(0)
        steady = length(offsets).std(0)
        is_reversed = reach[0] > reach[-1] and steady[0] > steady[-1] + RIGID * reach[-1]
        return markers[::-1] if is_reversed else markers
    return markers[np.argsort(length(offsets).max(0))]


def _layout(markers: Markers, lone_side: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each marker's part, side and place."""
    nowhere = Site("", 0, (0, 0, 0))
    body = tuple(name for name in markers.names if not name.startswith(FACE_PREFIX))
    by_name = dict(zip(body, marker_sets.sites(body, lone_side), strict=True))
    found = [
        seen and (by_name[name] if name in by_name else _face_site(name)) or nowhere
        for name, seen in zip(markers.names, markers.seen, strict=True)
    ]
    parts, sides, places = (np.array(column) for column in zip(*found, strict=True))
    template = places.astype(float)
    if markers.unit == PIXELS:
        has_relief = np.nan_to_num(markers.points[:, parts == "face", 2]).any()
        template[(parts != "face") | ~has_relief, 1] = 0
    if not is_spread(template[_frame_markers(parts, template)]):
        raise UnknownBody(
            "its labels do not tell where the trunk is; label the markers as a usual set does "
            f"(LSHO, RSHO, LASI...){OR_A_MODEL}"
        )
    return parts, sides, template


def _face_site(name: str) -> Site | None:
    point = name.removeprefix(FACE_PREFIX)
    index = OPENPOSE["face_keypoints_2d"].get(point, int(point) if point.isdecimal() else -1)
    if not 0 <= index < len(face_template()):
        return None
    return Site(
        "face", 0, tuple(FACE_CENTRE + FACE_HEIGHT * face_template()[index] @ PICTURE_AXES.T)
    )


def _frame_markers(parts: np.ndarray, template: np.ndarray) -> np.ndarray:
    """Those that tell how the trunk is turned: its own and, if they lie in a line, the head's."""
    own = np.isin(parts, TRUNK)
    return np.flatnonzero(own if is_spread(template[own]) else own | (parts == "head"))


def is_spread(places: np.ndarray, least: float = 40) -> bool:
    return len(places) > 2 and np.linalg.svd(places - places.mean(0), compute_uv=False)[1] > least


def _misfit(sample: np.ndarray, parts: np.ndarray, template: np.ndarray) -> float:
    trunk = _frame_markers(parts, template)
    seen = sample[:, trunk]
    return float(length(procrustes(template[trunk], seen)(template[trunk]) - seen).mean())


def _space_spine(sample: np.ndarray, parts: np.ndarray, template: np.ndarray) -> None:
    """Rigs differ in their number of spine joints, which are spread evenly. In place."""
    spine, others = np.flatnonzero(parts == "spine"), np.flatnonzero(np.isin(parts, TRUNK))
    highest = others[template[others, 2] == template[others, 2].max()]
    below = length(sample[:, spine] - sample[:, highest].mean(1, keepdims=True)).mean(0)
    template[spine[np.argsort(-below)], 2] = np.linspace(*SPINE_ENDS, len(spine) + 2)[1:-1]


def _size(
    sample: np.ndarray,
    parts: np.ndarray,
    sides: np.ndarray,
    template: np.ndarray,
    of_trunk: float,
    is_flat: bool,
) -> float:
    """File units for each mm: by the trunk or, in a picture, which guesses hips, the shoulders."""
    pair = [np.flatnonzero((parts == "shoulder") & (sides == side)) for side in (LEFT, RIGHT)]
    if not is_flat or not all(map(len, pair)):
        return of_trunk
    left, right = pair[0][0], pair[1][0]
    width = np.median(length(sample[:, left] - sample[:, right]))
    return float(width / length(template[left] - template[right]))


def _forget_strays(sample: np.ndarray, parts: np.ndarray, sides: np.ndarray) -> None:
    """In place."""
    for group in (parts == "head", *(np.isin(parts, HAND) & (sides == s) for s in (LEFT, RIGHT))):
        if group.sum() > 2:
            centre = np.median(sample[:, group], 1, keepdims=True)
            parts[
                np.flatnonzero(group)[np.median(length(sample[:, group] - centre), 0) > STRAY]
            ] = ""


def _bridged(points: np.ndarray, parts: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """In a gap, a marker moves on with the rest of its hand, its head or the body."""
    groups = np.where(np.isin(parts, HAND), sides, 2 * np.isin(parts, ("head", "face")))
    points, frames = points.copy(), np.arange(len(points))
    gaps = np.isnan(points[..., 0])
    for group in np.unique(groups[gaps.any(0) & ~gaps.all(0)]):
        steps = np.ma.masked_invalid(np.diff(points[:, groups == group], axis=0))
        path = np.r_[np.zeros((1, 3)), steps.mean(1).filled(0).cumsum(0)]
        for marker in np.flatnonzero((groups == group) & gaps.any(0) & ~gaps.all(0)):
            seen = ~gaps[:, marker]
            offsets = (points[:, marker] - path)[seen].T
            points[:, marker] = path + np.transpose(
                [np.interp(frames, frames[seen], a) for a in offsets]
            )
    return points
