"""Finding the root, bones and hands of a marker set from how its markers move."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.sparse import csgraph
from scipy.spatial.distance import pdist, squareform

from signreenactor.errors import InputError
from signreenactor.identity.body import Body
from signreenactor.identity.matching import named_points
from signreenactor.identity.placement import place
from signreenactor.media.mocap.alignment import unit_scale
from signreenactor.motion.markers import FACE_PREFIX, MILLIMETRES, PIXELS, Markers

PELVIS = re.compile(r"pelvis|sacr|hips$|hip_?cent|mid_?hip|spine_?base|^root$|^asi$", re.IGNORECASE)
HAND = re.compile(
    r"hand|wrist|finger|thumb|(?<!foot_)index|pinky|palm|^[lr]_?(wr[abie]|fin|pal|[io]wr|hm\d|thm)",
    re.IGNORECASE,
)
HIP = re.compile(r"hip|[ap]si|i[ap]s$|[fb]wt$|waist", re.IGNORECASE)
LEFT = re.compile(r"(?i:left)|(^|/)L[A-Z_]|[_.][Ll]($|[_.])")
RIGHT = re.compile(r"(?i:right)|(^|/)R[A-Z_]|[_.][Rr]($|[_.])")
SHOULDER = re.compile("shoulder", re.IGNORECASE)
ADULT_SPAN = 1600  # mm
SHOULDERS_IN_SPAN = 4.5
HAND_LENGTH = 0.135  # spans, at most
MAX_KEYS = 20
MAX_MEASURED = 24
RIGID = 0.04  # the sigma below which two markers share a bone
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


class _Pairs(NamedTuple):
    """(markers, markers) in spans: the mean distance, how much it varies, and the tree's path."""

    apart: np.ndarray
    sway: np.ndarray
    along: np.ndarray


def _structure(clips: Sequence[Markers]) -> Body:
    """A first body. It is found without the face mesh, which then goes with its first point."""
    names = _shared_names(clips)
    face = np.flatnonzero(np.char.startswith(names, FACE_PREFIX))
    core = np.setdiff1d(np.arange(len(names)), face[1:])
    in_core = np.searchsorted(core, np.arange(len(names)))
    in_core[face] = in_core[face[:1]]
    labels = [names[index] for index in core]
    samples = np.ma.masked_invalid(_samples(clips, names))
    tree, pairs, span = _tree(samples[:, :, core], labels, clips[0].unit)
    samples /= span
    in_picture = clips[0].unit == PIXELS

    root = _root(labels, samples[:, :, core], pairs, in_picture)
    order, parents = csgraph.breadth_first_order(tree, root, directed=False)
    parents[root] = root
    from_root = samples - samples[:, :, [core[root]]]
    mobility = np.sqrt(from_root[:, :, core].var(1).sum(-1)).mean(0).filled(1)
    if in_picture:
        hands = _by_side(labels, pairs.along[root])
    else:
        hands = _hands(labels, order, parents, mobility, pairs)
    keys = _keys(root, hands, np.isin(core, face), pairs)

    all_parents = core[parents[in_core]]
    all_parents[face[1:]] = face[:1]
    links = np.r_[np.c_[all_parents, np.arange(len(names))], core[_braces(tree, hands, pairs)]]
    lengths = np.sqrt(np.square(samples[:, :, links[:, 0]] - samples[:, :, links[:, 1]]).sum(-1))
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
        leaders=_leaders(keys, hands, pairs)[in_core],
        measured=np.sort(core[_spread_out(keys, pairs.apart, MAX_MEASURED + 1)[1:]]),
        trunk=core[np.argsort(mobility + (hands >= 0))[: max(3, (hands < 0).sum() * 3 // 4)]],
        touches=core[_touches(hands, keys, pairs)],
        links=links,
        lengths=lengths.mean((0, 1)).filled(0),
        sigma=(lengths.std(1) / (lengths.mean(1) + 1e-6)).mean(0).filled(1),
        posture=from_root[np.argmax(from_root.count((1, 2, 3)))].mean(0).filled(np.nan),
        place=np.zeros(3),
    )


def _shared_names(clips: Sequence[Markers]) -> tuple[str, ...]:
    """The markers that at least half of the clips see, so that one odd file costs none."""
    names = list({name.casefold(): name for clip in clips for name in clip.names}.values())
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


def _tree(samples: np.ndarray, names: Sequence[str], unit: str) -> tuple[np.ndarray, _Pairs, float]:
    """The tree of the steadiest and shortest distances, and the span in `unit`."""
    frames = np.ma.filled(samples, np.nan)
    distances = np.ma.masked_invalid([[pdist(frame) for frame in clip] for clip in frames])
    means = distances.mean(1)
    apart = squareform(means.mean(0).filled(means.max()))
    sway = squareform((distances.std(1).mean(0) + 0.2 * means.std(0)).filled(means.max()))
    nonzero = apart + 1e-6 * apart.max()
    tree = csgraph.minimum_spanning_tree(sway + 0.1 * nonzero).toarray() > 0
    along = csgraph.shortest_path(tree * nonzero, directed=False)
    named = _matching(HAND, names)
    arms = along[named][:, named].max(initial=0)
    span = float(arms if arms > along.max() / 2 else along.max())
    if unit in MILLIMETRES:
        span = ADULT_SPAN / MILLIMETRES[unit]
    elif unit == PIXELS and (shoulders := _matching(SHOULDER, names)).sum() == 2:
        span = SHOULDERS_IN_SPAN * float(nonzero[shoulders][:, shoulders].max())
    return tree | tree.T, _Pairs(apart / span, sway / span, along / span), span


def _matching(pattern: re.Pattern[str], names: Sequence[str]) -> np.ndarray:
    return np.array([bool(pattern.search(name)) for name in names])


def _root(names: Sequence[str], samples: np.ndarray, pairs: _Pairs, in_picture: bool) -> int:
    """The pelvis by name, or else a still and central marker; either way, one that is well seen."""
    travel = np.sqrt(samples.var(1).sum(-1)).mean(0).filled(1)
    named = 0.6 * _matching(PELVIS, names) + 0.4 * _matching(HIP, names)
    if in_picture:  # where the hips are mostly guessed
        named = 0.6 * _matching(SHOULDER, names)
    unseen = np.ma.getmaskarray(samples).mean((0, 1, 3))
    return int((travel + 0.3 * pairs.along.mean(1) - named + 3 * unseen).argmin())


def _hands(
    names: Sequence[str],
    order: np.ndarray,
    parents: np.ndarray,
    mobility: np.ndarray,
    pairs: _Pairs,
) -> np.ndarray:
    """Hands by name or, where no name tells, as the ends of the limbs that move most."""
    near = (pairs.sway < 0.025) & (pairs.apart < HAND_LENGTH)
    members, depth = _matching(HAND, names), pairs.along[order[0]]
    if not members.any():
        is_leaf = ~np.isin(np.arange(len(names)), parents)
        members = near[is_leaf & (mobility > 0.3 * mobility.max()) & (depth > 0.4)].any(0)
    for marker, parent in zip(order, parents[order], strict=True):
        members[marker] |= members[parent] and pairs.apart[marker, parent] < HAND_LENGTH / 2
    members[order[0]] = False
    left, right = _matching(LEFT, names), _matching(RIGHT, names)
    together = near & members & members[:, None] & ~(left & right[:, None] | right & left[:, None])
    _, groups = csgraph.connected_components(together, directed=False)
    return np.where(members, np.where(groups == groups[:, None], depth, np.inf).argmin(1), -1)


def _by_side(names: Sequence[str], depth: np.ndarray) -> np.ndarray:
    """Tracked hands are too noisy to group by distance, but their names give their side."""
    hands = np.full(len(names), -1)
    for side in (LEFT, RIGHT):
        members = _matching(side, names) & _matching(HAND, names) & (depth > 0)
        hands[members] = np.where(members, depth, np.inf).argmin()
    return hands


def _keys(root: int, hands: np.ndarray, is_face: np.ndarray, pairs: _Pairs) -> np.ndarray:
    """A hand has one key, so it keeps its shape. Two loose points, as a Kinect's, have no shape."""
    markers = np.arange(len(hands))
    is_pair = (hands >= 0) & (np.bincount(hands + 1)[hands + 1] == 2)
    loose = is_pair & (pairs.sway[markers, hands] > 2 * RIGID * pairs.apart[markers, hands])
    needed = ((hands == markers) | loose | is_face) & (markers != root)
    return _spread_out(np.r_[root, np.flatnonzero(needed)], pairs.apart * (hands < 0), MAX_KEYS)


def _leaders(keys: np.ndarray, hands: np.ndarray, pairs: _Pairs) -> np.ndarray:
    markers = np.arange(len(hands))
    return pairs.along[np.where((hands < 0) | np.isin(markers, keys), markers, hands)][
        :, keys
    ].argmin(1)


def _spread_out(chosen: np.ndarray, apart: np.ndarray, count: int) -> np.ndarray:
    """Add the markers farthest from those chosen, up to `count`."""
    while len(chosen) < count and (gaps := apart[chosen].min(0)).max() > 1e-3:
        chosen = np.append(chosen, gaps.argmax())
    return chosen


def _braces(tree: np.ndarray, hands: np.ndarray, pairs: _Pairs) -> np.ndarray:
    """(n, 2) the near neighbours that share a bone, as on a headband, besides the tree's."""
    near = (pairs.apart.argsort(1).argsort(1) <= 5) & (pairs.apart < 0.2)
    rigid = (pairs.sway < RIGID * pairs.apart) & (hands < 0) & (hands < 0)[:, None]
    return np.argwhere(np.triu((near | near.T) & rigid & ~tree, 1))


def _touches(hands: np.ndarray, keys: np.ndarray, pairs: _Pairs) -> np.ndarray:
    """Each hand with every key beyond its own forearm, then the pairs of hands."""
    wrists = np.unique(hands[hands >= 0])
    beyond = (pairs.along > 0.28) & ((pairs.apart > 0.15) | (pairs.sway > 0.02)) & (hands < 0)
    touches = [(wrist, key) for wrist in wrists for key in keys if beyond[wrist, key]]
    return np.array(touches + list(combinations(wrists, 2)), int).reshape(-1, 2)


def _measured(body: Body, clips: list[np.ndarray], signers: np.ndarray) -> Body:
    """`body` with the mean lengths, sigma, posture and place of `clips`."""
    own = [
        np.concatenate([body.distances(clips[i]) for i in np.flatnonzero(signers == signer)])
        for signer in np.unique(signers)
    ]
    quartiles = np.array([np.percentile(distances, [16, 50, 84], 0) for distances in own])
    low, lengths, high = quartiles.mean(0)
    return replace(
        body,
        lengths=lengths,
        sigma=(high - low) / (2 * lengths + 1e-6),
        posture=np.mean([body.from_root(clip).mean(0) for clip in clips], 0),
        place=np.mean([clip[:, body.root].mean(0) for clip in clips], 0),
    )
