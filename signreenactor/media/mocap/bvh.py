"""Biovision hierarchy files. Their markers are the joints and end sites."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np

from signreenactor.errors import InputError
from signreenactor.media.mocap import table
from signreenactor.media.mocap.labels import anonymous_labels, subject_names
from signreenactor.media.mocap.recording import Recording
from signreenactor.media.mocap.skeleton import Skeleton, fitted, forward
from signreenactor.motion.marker_sets import is_anatomical
from signreenactor.motion.markers import Markers

CHANNELS = {f"{axis}{kind}" for axis in "XYZ" for kind in ("position", "rotation")}
MOTION = re.compile(r"\bMOTION\s+Frames\s*:\s*(\S+)\s+Frame\s+Time\s*:\s*(\S+)", re.IGNORECASE)
STATEMENT = re.compile(r"[{}]|[^{}\s][^{}\n]*")
ROOT_NAMES = re.compile(r"(joint_?)?root|reference|armature|skeleton|bip\d*", re.IGNORECASE)
MAX_JOINTS = 700


def read(file: BinaryIO) -> Recording:
    text = table.read_text(file)
    motion = MOTION.search(text)
    if not motion:
        raise InputError("has no MOTION section with Frames and Frame Time; export it again")
    labels, parents, offsets, channels = _hierarchy(text[: motion.start()])
    line = text.count("\n", 0, motion.end()) + 1
    step = table.number(motion[2], line)
    values = _frames(text[motion.end() :], line, sum(map(len, channels)))
    skeleton = Skeleton(tuple(parents), np.array(offsets), tuple(channels), values)
    notes = table.check_count(len(values), motion[1], "Frames")
    names, base = _names(labels), skeleton.base()
    subjects = subject_names(labels, [] if labels[0].endswith(names[0]) else labels[:1])
    rate = round(1 / step, 2) if step > 0 else 0
    markers = Markers(forward(skeleton)[0][:, base:], names[base:], rate)
    write = partial(_write, skeleton, names, step)
    return Recording(markers, write, notes, subjects, partial(_turn, skeleton))


def _turn(skeleton: Skeleton, marker: int) -> np.ndarray:
    return forward(skeleton)[1][skeleton.base() + marker].as_matrix().swapaxes(1, 2)


def _names(labels: list[str]) -> tuple[str, ...]:
    """A root that is not called after a part of the body is usually called after the subject."""
    root, *others = anonymous_labels(labels)
    if is_anatomical(root) or ROOT_NAMES.fullmatch(root):
        return root, *others
    others = list(anonymous_labels(others, [root]))
    has_hips = any(re.search("pelvis$|hips?$", name, re.IGNORECASE) for name in others[:2])
    return anonymous_labels(["Reference" if has_hips else "Hips", *others])


def _hierarchy(text: str) -> tuple[list[str], list[int], list[list[float]], list[tuple[str, ...]]]:
    labels: list[str] = []
    parents, offsets, open_joints = [], [], [-1]
    channels: list[tuple[str, ...]] = []
    for statement in STATEMENT.finditer(text):
        keyword, *words = statement[0].split()
        keyword, inside = keyword.upper(), open_joints[-1]
        line = text.count("\n", 0, statement.start()) + 1
        if keyword == "ROOT" and labels:
            raise InputError(f"line {line} begins a second skeleton; export one signer a file")
        if keyword == "ROOT" or (keyword in ("JOINT", "END") and inside >= 0):
            labels.append(f"{labels[inside]}_Tip" if keyword == "END" else " ".join(words))
            parents.append(inside)
            offsets.append([0.0] * 3)
            channels.append(())
        elif keyword == "{" and labels and inside != len(labels) - 1:
            open_joints.append(len(labels) - 1)
        elif keyword == "}" and inside >= 0:
            open_joints.pop()
        elif keyword == "OFFSET" and inside >= 0 and len(words) == 3:
            offsets[inside] = _finite(words, line)
        elif keyword == "CHANNELS" and inside >= 0:
            channels[inside] = _channels(words, line)
        elif labels or keyword in ("JOINT", "OFFSET"):
            raise InputError(f"line {line}: {statement[0][:40]!r} is not valid BVH here; fix it")
        if len(labels) > MAX_JOINTS:
            raise InputError(f"has over {MAX_JOINTS} joints, the limit; export only the signer")
    if not labels or len(open_joints) > 1:
        raise InputError("its HIERARCHY has no ROOT or an unclosed brace; export it again")
    return labels, parents, offsets, channels


def _channels(words: list[str], line: int) -> tuple[str, ...]:
    channels = tuple(word.capitalize() for word in words[1:])
    if words[:1] != [str(len(CHANNELS.intersection(channels)))] or int(words[0]) < len(channels):
        raise InputError(f"line {line}: CHANNELS must count and name positions and rotations")
    return channels


def _finite(words: list[str], line: int) -> list[float]:
    values = [table.number(word, line) for word in words]
    if not (np.abs(values) < 1e12).all():
        raise InputError(f"line {line}: a value is missing or infinite, which BVH forbids; fix it")
    return values


def _frames(text: str, first_line: int, width: int) -> np.ndarray:
    frames = []
    for line, content in enumerate(text.split("\n"), first_line):
        if words := content.split():
            frames.append(np.array(_finite(words, line)))
            if len(words) != width:
                raise InputError(
                    f"line {line} has {len(words)} values for {width} channels; export it again"
                )
    if not frames:
        raise InputError("has a skeleton but no frames; export it again")
    return np.array(frames)


def _write(
    source: Skeleton, names: tuple[str, ...], step: float, path: Path, points: np.ndarray
) -> None:
    skeleton = fitted(source, points)
    with path.open("w", encoding="utf-8") as file:
        file.write("\n".join(["HIERARCHY", *_joint_lines(skeleton, names, 0), "MOTION", ""]))
        file.write(f"Frames: {len(points)}\nFrame Time: {step:.9g}\n")
        np.savetxt(file, skeleton.values, "%.6f")


def _joint_lines(skeleton: Skeleton, names: tuple[str, ...], joint: int) -> Iterator[str]:
    channels, children = skeleton.channels[joint], skeleton.children(joint)
    is_end = not channels and not children and "_Tip" in names[joint]
    yield "End Site" if is_end else f"{'JOINT' if joint else 'ROOT'} {names[joint]}"
    yield "{"
    yield "\tOFFSET " + " ".join(f"{value:.6f}" for value in skeleton.offsets[joint])
    if not is_end:
        yield "\t" + " ".join(["CHANNELS", str(len(channels)), *channels])
    for child in children:
        yield from ("\t" + line for line in _joint_lines(skeleton, names, child))
    yield "}"
