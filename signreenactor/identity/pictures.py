"""Point-light videos and the paper's plots, of a clip before and after an edit."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from PIL import Image, ImageDraw

from signreenactor.identity.body import Body
from signreenactor.identity.placement import place
from signreenactor.media.mocap.alignment import HAND, UnknownBody, align
from signreenactor.media.mocap.labels import SUBJECT, people
from signreenactor.media.video import VideoWriter
from signreenactor.motion.curves import length
from signreenactor.motion.marker_sets import FINGERS
from signreenactor.motion.markers import PIXELS, Markers

PANEL = 480  # pixels
HIGHEST_RATE = 50
SUPERSAMPLING = 2
VERSIONS = "before", "after"


class Comparison(NamedTuple):
    """`clips` (2, frames, markers, 2): before and after, rightwards and upwards from the front."""

    clips: np.ndarray
    root: int
    names: Sequence[str]
    is_hand: np.ndarray
    is_fine: np.ndarray  # a finger's or a face's
    rate: float
    unit: str


def compared(before: Markers, after: Markers, body: Body | None) -> Comparison:
    """On the model's body where the clip has its markers, or else on the built-in one."""
    with suppress(UnknownBody):
        if body and (placed := place(before, body)).by_label:
            clips = np.stack([placed.clip, placed.alike(after)]) @ _screen_axes(body).T * body.span
            is_fine = np.bincount(body.carriers)[body.carriers] > 5
            return Comparison(
                clips, body.root, body.names, body.hands >= 0, is_fine, before.rate, body.unit
            )
    person = next(columns for columns in people(after).values() if after.seen[columns].sum() > 3)
    shown = person[after.seen[person]]
    names = tuple(SUBJECT.sub("", after.names[column]) for column in shown)
    pair = [align(replace(m, points=m.points[:, shown], names=names)) for m in (before, after)]
    clips = np.stack([clip.points[..., [0, 2]] * [-1, 1] for clip in pair])
    parts, root = (
        pair[0].parts,
        int(length(pair[0].template + 1e4 * (pair[0].parts == "")[:, None]).argmin()),
    )
    return Comparison(
        clips,
        root,
        names,
        np.isin(parts, HAND),
        np.isin(parts, (*FINGERS, "face")),
        before.rate,
        "mm",
    )


def write_point_lights(path: Path, comparison: Comparison) -> None:
    """White dots on black, seen from the front, at one scale."""
    rate = comparison.rate
    step = int(np.ceil(rate / HIGHEST_RATE))
    clips = comparison.clips[:, ::step].swapaxes(0, 1)
    flat = clips - clips[:, :, [comparison.root]].mean(0)
    low, high = np.percentile(flat, [0.1, 99.9], axis=(0, 1, 2))
    flat = ((flat - (low + high) / 2) * [0.85, -0.85] / (high - low).max() + 0.5) * PANEL
    flat[:, 1, :, 0] += PANEL
    with VideoWriter(path, (2 * PANEL, PANEL), rate / step) as writer:
        for index, frame in enumerate(flat):
            writer.write(index * step / rate, _dots(frame, np.where(comparison.is_fine, 1.5, 5)))


def _dots(frame: np.ndarray, radii: np.ndarray) -> np.ndarray:
    picture = Image.new("L", (2 * PANEL * SUPERSAMPLING, PANEL * SUPERSAMPLING))
    pen = ImageDraw.Draw(picture)
    for panel, (title, points) in enumerate(zip(VERSIONS, frame, strict=True)):
        corner = (panel * PANEL + 12) * SUPERSAMPLING, 8 * SUPERSAMPLING
        pen.text(corner, title, 160, font_size=18 * SUPERSAMPLING)
        for point, radius in zip(points * SUPERSAMPLING, radii * SUPERSAMPLING, strict=True):
            pen.circle(tuple(point), radius, 255)
    return np.array(picture.reduce(SUPERSAMPLING).convert("RGB"))


def write_plots(path: Path, comparison: Comparison, kind: str) -> None:
    """The busiest hand's height and its velocity: over time (figure 6) and spread (figure 2)."""
    rate, heights = comparison.rate, comparison.clips[..., 1]
    clips = heights - heights[..., [comparison.root]]
    marker = int((clips[0].std(0) + np.ptp(clips) * comparison.is_hand).argmax())
    figure = Figure((10, 5.5), layout="constrained")
    axes = figure.subplots(2, 2, sharey="row", sharex="col", width_ratios=[4, 1])
    unit = comparison.unit or "units"
    for title, clip in zip(VERSIONS, clips, strict=True):
        height = clip[:, marker]
        for (curve, spread), values in zip(axes, (height, np.gradient(height) * rate), strict=True):
            (line,) = curve.plot(np.arange(len(values)) / rate, values, label=title)
            spread.hist(values, 30, orientation="horizontal", histtype="step")
            spread.axhline(values.mean(), linestyle="--", color=line.get_color())
    axes[0, 0].set(ylabel=f"position ({unit})")
    axes[0, 0].set_title(f"{comparison.names[marker]}, vertically, from the root", parse_math=False)
    axes[0, 0].legend()
    axes[1, 0].set(xlabel="time (s)", ylabel=f"velocity ({unit}/s)")
    axes[1, 1].set(xlabel="frames")
    figure.savefig(path, format=kind)


def _screen_axes(body: Body) -> np.ndarray:
    """(2, 3) rightwards and upwards for someone who faces the signer."""
    if body.unit == PIXELS:
        return np.array([[1.0, 0, 0], [0, -1, 0]])
    trunk = body.posture[body.trunk]
    axis = int(np.ptp(trunk, axis=0).argmax())
    heads = [bool(re.search("head|hd|neck|c7", name, re.IGNORECASE)) for name in body.names]
    up = np.eye(3)[axis] * (np.sign(body.posture[heads, axis].sum()) or 1)
    level = body.posture - np.outer(body.posture @ up, up)
    across = np.linalg.svd(level[body.trunk] - level[body.trunk].mean(0))[2][0]
    hands_in_front = (level[body.hands >= 0] @ np.cross(across, up)).sum() >= 0
    return np.array([across if hands_in_front else -across, up])
