"""Point-light videos and the paper's plots, of a clip before and after an edit."""

import re
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from PIL import Image, ImageDraw

from signreenactor.identity.body import Body
from signreenactor.identity.placement import Placed
from signreenactor.media.video import VideoWriter
from signreenactor.motion.markers import PIXELS

PANEL = 480  # pixels
HIGHEST_RATE = 50
SUPERSAMPLING = 2
VERSIONS = "before", "after"


def write_point_lights(path: Path, before: Placed, after: np.ndarray) -> None:
    """White dots on black, seen from the front, at one scale."""
    body, rate = before.body, before.markers.rate
    step = int(np.ceil(rate / HIGHEST_RATE))
    clips = np.stack([before.clip[::step], after[::step]], 1)
    flat = (clips - clips[:, :, [body.root]].mean(0)) @ _screen_axes(body).T
    low, high = np.percentile(flat, [0.1, 99.9], axis=(0, 1, 2))
    flat = ((flat - (low + high) / 2) * [0.85, -0.85] / (high - low).max() + 0.5) * PANEL
    flat[:, 1, :, 0] += PANEL
    is_fine = np.bincount(body.carriers)[body.carriers] > 5  # a finger's or a face's
    with VideoWriter(path, (2 * PANEL, PANEL), rate / step) as writer:
        for index, frame in enumerate(flat):
            writer.write(index * step / rate, _dots(frame, np.where(is_fine, 1.5, 5)))


def _dots(frame: np.ndarray, radii: np.ndarray) -> np.ndarray:
    picture = Image.new("L", (2 * PANEL * SUPERSAMPLING, PANEL * SUPERSAMPLING))
    pen = ImageDraw.Draw(picture)
    for panel, (title, points) in enumerate(zip(VERSIONS, frame, strict=True)):
        corner = (panel * PANEL + 12) * SUPERSAMPLING, 8 * SUPERSAMPLING
        pen.text(corner, title, 160, font_size=18 * SUPERSAMPLING)
        for point, radius in zip(points * SUPERSAMPLING, radii * SUPERSAMPLING, strict=True):
            pen.circle(tuple(point), radius, 255)
    return np.array(picture.reduce(SUPERSAMPLING).convert("RGB"))


def write_plots(path: Path, before: Placed, after: np.ndarray, kind: str) -> None:
    """The busiest hand's height and its velocity: over time (figure 6) and spread (figure 2)."""
    body, rate = before.body, before.markers.rate
    clips = [
        body.from_root(clip) @ _screen_axes(body)[1] * body.span for clip in (before.clip, after)
    ]
    marker = int((clips[0].std(0) + body.span * (body.hands >= 0)).argmax())
    figure = Figure((10, 5.5), layout="constrained")
    axes = figure.subplots(2, 2, sharey="row", sharex="col", width_ratios=[4, 1])
    unit = body.unit or "units"
    for title, clip in zip(VERSIONS, clips, strict=True):
        height = clip[:, marker]
        for (curve, spread), values in zip(axes, (height, np.gradient(height) * rate), strict=True):
            (line,) = curve.plot(np.arange(len(values)) / rate, values, label=title)
            spread.hist(values, 30, orientation="horizontal", histtype="step")
            spread.axhline(values.mean(), linestyle="--", color=line.get_color())
    axes[0, 0].set(ylabel=f"position ({unit})")
    axes[0, 0].set_title(f"{body.names[marker]}, vertically, from the root", parse_math=False)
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
