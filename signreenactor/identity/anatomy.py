"""Finding the root, bones and hands of a marker set from how its markers move."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csgraph
from scipy.spatial.distance import pdist, squareform

from signreenactor.errors import InputError
from signreenactor.identity.body import Body
from signreenactor.identity.placement import named_points, place, unit_scale
from signreenactor.motion.markers import FACE_PREFIX, Markers

PELVIS = re.compile(r"pelvis|sacr|hips$|hip_?cent|mid_?hip|spine_?base|^root$|^asi$", re.IGNORECASE)
HAND = re.compile(
    r"hand|wrist|finger|thumb|index|pinky|palm|^[lr]_?(wr[abie]|fin|pal|[io]wr|hm\d|thm)",
    re.IGNORECASE,
)
MAX_KEYS = 20
MAX_MEASURED = 24
RIGID = 0.04  # the slack below which two markers share a bone
SAMPLED_CLIPS, SAMPLED_FRAMES = 200, 16


def learn_body(clips: Sequence[Markers], signers: np.ndarray) -> Body:
    """The average body of the markers that most clips have."""
    body = _structure(clips)
    for _ in range(2):  # placing needs lengths and a posture, which placing then improves
        body = _measured(body, *_placeable(clips, signers, body))
    return body


def _placeable(
    clips: Sequence[Markers], signers: np.ndarray, body: Body
) -> tuple[list[np.ndarray], np.ndarray]:
    """The clips that fit the body, on it. The caller meets the others again, and can name them."""
    placed, problems = {}, []
    for index, clip in enumerate(clips):
        try:
            placed[index] = place(clip, body).clip
        except InputError as error:
            problems.append(error)
    if not placed:
        raise problems[0]
    return list(placed.values()), signers[list(placed)]


def _structure(clips: Sequence[Markers]) -> Body:
    names = _shared_names(clips)
    face = np.flatnonzero(np.char.startswith(names, FACE_PREFIX))
    core = np.setdiff1d(np.arange(len(names)), face[1:])
    samples = _samples(clips, names)
    apart, sway = _distances(samples[:, :, core])
    tree = csgraph.minimum_spanning_tree(sway + 0.1 * apart + 1e-6 * apart.max()).toarray() > 0
    along = csgraph.shortest_path(tree * (apart + 1e-6 * apart.max()), directed=False)
    span = float(along.max())
    apart, sway, along, samples = apart / span, sway / span, along / span, samples / span
    core_names = [names[index] for index in core]
    root = _root(core_names, samples[:, :, core], along)
    order, parents = csgraph.breadth_first_order(tree, root, directed=False)
    parents[root] = root
    from_root = np.ma.masked_invalid(samples - samples[:, :, [core[root]]])
    mobility = np.sqrt(from_root[:, :, core].var(1).sum(-1)).mean(0).filled(1)
    hands = _hands(core_names, parents, mobility, apart, sway, along[root])
    keys = _keys(root, hands, np.isin(core, face), apart, sway)
    leaders = along[np.where(np.isin(np.arange(len(core)), keys), -1, hands)][:, keys].argmin(1)
    free = (hands < 0) | np.isin(np.arange(len(core)), keys)
    leaders[free] = along[free][:, keys].argmin(1)
    in_core = np.searchsorted(core, np.arange(len(names)))
    in_core[face] = in_core[face[:1]]  # a face mesh goes with its first point
    all_parents = core[parents[in_core]]
    all_parents[face[1:]] = face[:1]
    braces = np.triu((sway < RIGID * apart) & (apart < 0.2) & ~tree & ~tree.T & (hands < 0), 1)
    braces &= (hands < 0)[:, None] & _neighbours(apart)
    links = np.r_[np.c_[all_parents, np.arange(len(names))], core[np.argwhere(braces)]]
    posture = from_root[0].mean(0).filled(np.nan)
    lengths = np.ma.masked_invalid(
        np.linalg.norm(samples[:, :, links[:, 0]] - samples[:, :, links[:, 1]], axis=-1)
    )
    return Body(
        names=names,
        rate=min(clip.rate for clip in clips),
        unit=clips[0].unit,
        span=span,
        order=np.r_[core[order], face[1:]],
        parents=all_parents,
        hands=np.where(hands >= 0, core[hands], -1)[in_core],
        face=face,
        keys=core[keys],
        leaders=leaders[in_core],
        measured=np.sort(core[_spread_out(keys, apart, MAX_MEASURED + 1)[1:]]),
        trunk=core[np.argsort(mobility + (hands >= 0))[: max(3, (hands < 0).sum() * 3 // 4)]],
        touches=core[_touches(hands, keys, along)],
        links=links,
        lengths=lengths.mean((0, 1)).filled(0),
        slack=(lengths.std(1) / (lengths.mean(1) + 1e-6)).mean(0).filled(1),
        posture=posture,
        place=np.zeros(3),
    )


def _shared_names(clips: Sequence[Markers]) -> tuple[str, ...]:
    """The markers that every file lists and at least half of them see."""
    listed = set.intersection(*({name.casefold() for name in clip.names} for clip in clips))
    names = [name for name in clips[0].names if name.casefold() in listed]
    seen = np.mean([np.isfinite(named_points(c, names)[..., 0]).any(0) for c in clips], 0)
    names = [name for name, share in zip(names, seen, strict=True) if share >= 0.5]
    if len(names) < 4:
        raise InputError("its clips share fewer than 4 markers; give them the same labels")
    return tuple(names)


def _samples(clips: Sequence[Markers], names: Sequence[str]) -> np.ndarray:
    """(clips, frames, markers, 3), evenly drawn, in the first clip's unit."""
    samples, first = [], 0.0
    for clip in clips[:: len(clips) // SAMPLED_CLIPS + 1]:
        frames = np.linspace(0, len(clip) - 1, SAMPLED_FRAMES).astype(int)
        points = named_points(replace(clip, points=clip.points[frames]), names)
        radius = float(np.sqrt(np.ma.masked_invalid(points).var(1).sum(-1).mean()))
        if radius > 0:
            first = first or radius
            samples.append(points * unit_scale(clip.unit, clips[0].unit, radius / first))
    if not samples:
        raise InputError("its markers all lie at one point; export the 3D trajectories")
    return np.array(samples)


def _distances(samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's mean distance, and how much that varies: both (markers, markers)."""
    distances = np.ma.masked_invalid([[pdist(frame) for frame in clip] for clip in samples])
    means = distances.mean(1)
    sway = distances.std(1).mean(0) + 0.2 * means.std(0)
    return squareform(means.mean(0).filled(means.max())), squareform(sway.filled(means.max()))


def _root(names: Sequence[str], samples: np.ndarray, along: np.ndarray) -> int:
    """The pelvis by name, or else a still and central marker; either way, one that is well seen."""
    points = np.ma.masked_invalid(samples)
    travel = np.sqrt(points.var(1).sum(-1)).mean(0).filled(1)
    is_pelvis = np.array([bool(PELVIS.search(name)) for name in names])
    unseen = np.isnan(samples[..., 0]).mean((0, 1))
    return int((travel + 0.3 * along.mean(1) - 0.3 * is_pelvis + 3 * unseen).argmin())


def _hands(
    names: Sequence[str],
    parents: np.ndarray,
    mobility: np.ndarray,
    apart: np.ndarray,
    sway: np.ndarray,
    depth: np.ndarray,
) -> np.ndarray:
    """Hands by name or, where no name tells, as the ends of the limbs that move most."""
    seeds, radius = np.array([bool(HAND.search(name)) for name in names]), 0.05
    if not seeds.any():
        is_leaf = ~np.isin(np.arange(len(names)), parents)
        seeds, radius = is_leaf & (mobility > 0.3 * mobility.max()) & (depth > 0.4), 0.125
    steady = sway < 0.025
    members = (seeds | (steady & (apart < radius))[seeds].any(0)) & (depth > 0)
    together = steady & (apart < 0.125) & members & members[:, None]
    _, groups = csgraph.connected_components(together, directed=False)
    wrists = np.where(groups == groups[:, None], depth, np.inf).argmin(1)
    return np.where(members, wrists, -1)


def _keys(
    root: int, hands: np.ndarray, is_face: np.ndarray, apart: np.ndarray, sway: np.ndarray
) -> np.ndarray:
    """A hand has one key, so it keeps its shape. Two loose points, as a Kinect's, have no shape."""
    markers = np.arange(len(hands))
    pair = np.bincount(hands + 1)[hands + 1] == 2
    loose = pair & (sway[markers, hands] > 2 * RIGID * apart[markers, hands])
    needed = (hands == markers) | ((hands >= 0) & loose) | is_face
    first = np.r_[root, np.flatnonzero(needed & (markers != root))]
    return _spread_out(first, apart * (hands < 0), MAX_KEYS)


def _spread_out(chosen: np.ndarray, apart: np.ndarray, count: int) -> np.ndarray:
    """Add the markers farthest from those chosen, up to `count`."""
    while len(chosen) < count and (gaps := apart[chosen].min(0)).max() > 1e-3:
        chosen = np.append(chosen, gaps.argmax())
    return chosen


def _neighbours(apart: np.ndarray) -> np.ndarray:
    near = apart.argsort(1).argsort(1) <= 5
    return near | near.T


def _touches(hands: np.ndarray, keys: np.ndarray, along: np.ndarray) -> np.ndarray:
    """Each hand with every key beyond its own arm, then the pairs of hands."""
    wrists = np.unique(hands[hands >= 0])
    pairs = [(w, key) for w in wrists for key in keys if hands[key] < 0 and along[w, key] > 0.28]
    pairs += [(w, other) for w in wrists for other in wrists if w < other]
    return np.array(pairs, int).reshape(-1, 2)


def _measured(body: Body, clips: list[np.ndarray], signers: np.ndarray) -> Body:
    """`body` with the mean lengths, slack, posture and place of `clips`."""
    own = [
        np.concatenate([body.distances(clips[i]) for i in np.flatnonzero(signers == signer)])
        for signer in np.unique(signers)
    ]
    quartiles = np.array([np.percentile(distances, [16, 50, 84], 0) for distances in own])
    low, lengths, high = quartiles.mean(0)
    return replace(
        body,
        lengths=lengths,
        slack=(high - low) / (2 * lengths + 1e-6),
        posture=np.mean([body.from_root(clip).mean(0) for clip in clips], 0),
        place=np.mean([clip[:, body.root].mean(0) for clip in clips], 0),
    )
