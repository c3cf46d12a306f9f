"""Edits as JSON: see docs/editing.md."""

import json
import zlib
from base64 import b64decode, b64encode
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors import numpy as safetensors

from signreenactor.editing.edits import (
    Edit,
    Edits,
    Face,
    Handshape,
    Reading,
    Redact,
    Remove,
    Retake,
    Trim,
    TurnOver,
)
from signreenactor.errors import InputError
from signreenactor.media.files import open_input
from signreenactor.motion.clip import Evidence
from signreenactor.motion.performance import Performance

FORMAT, MARK = 1, "signreenactor_edits"
KINDS: dict[str, type[Edit]] = {
    "trim": Trim,
    "remove": Remove,
    "redact": Redact,
    "handshape": Handshape,
    "reading": Reading,
    "turn over": TurnOver,
    "face": Face,
    "retake": Retake,
}
NAMES = {kind: name for name, kind in KINDS.items()}
MOST_BYTES, MOST_EDITS = 200 << 20, 2000
LONGEST_RETAKE = 120  # seconds
LARGEST_VALUE = 1000  # in a retake, in any of its units
ADVICE = "save it again from the editor, or correct it"


def read_edits(path: Path) -> Edits:
    with open_input(path) as file:
        content = file.read(MOST_BYTES + 1)
    try:
        document = json.loads(content) if len(content) <= MOST_BYTES else None
    except (ValueError, RecursionError) as error:
        place = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(f"{path}: not JSON, or damaged{place}; {ADVICE}") from error
    if not isinstance(document, dict) or not isinstance(document.get(MARK), int):
        raise InputError(f"{path}: not an edits file; give one that the editor saved")
    if document[MARK] > FORMAT:
        raise InputError(f"{path}: is in a newer format; upgrade signreenactor")
    source, entries = document.get("source"), document.get("edits")
    if not isinstance(source, str) or not isinstance(entries, list) or len(entries) > MOST_EDITS:
        raise InputError(
            f'{path}: needs a "source", and a list of at most {MOST_EDITS:,} "edits"; {ADVICE}'
        )
    steps, room = [], MOST_BYTES
    for number, entry in enumerate(entries, 1):
        try:
            steps.append(step := parse_edit(entry))
            if isinstance(step, Retake):
                room -= sum(array.nbytes for array in step.take.arrays().values())
            if room < 0:
                raise InputError(f"the retakes come to over {MOST_BYTES >> 20} MB")
        except InputError as error:
            raise InputError(f"{path}: edit {number}: {error}; {ADVICE}") from error
    return Edits(source, tuple(steps), str(path))


def write_edits(path: Path, edits: Edits) -> None:
    path.write_text(edits_text(edits), "utf-8")


def edits_text(edits: Edits) -> str:
    """One edit to a line."""
    lines = ",\n".join(f"  {json.dumps(_entry(step))}" for step in edits.steps)
    return f'{{"{MARK}": {FORMAT}, "source": "{edits.source}", "edits": [\n{lines}\n]}}\n'


def parse_edit(entry: object) -> Edit:
    from pydantic import TypeAdapter, ValidationError  # slow to import

    if not isinstance(entry, dict) or str(entry.get("do")) not in KINDS:
        raise InputError(f'its "do" must be one of {", ".join(KINDS)}')
    kind, given = KINDS[entry["do"]], {key: entry[key] for key in entry.keys() - {"do"}}
    if kind is Retake:
        given["take"] = _unpacked(given.get("take"))
    try:
        return TypeAdapter(kind).validate_python(given)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = fault.get("ctx", {}).get("error") or f'"{fault["loc"][0]}": {fault["msg"].lower()}'
        raise InputError(cause) from error


def _entry(edit: Edit) -> dict[str, Any]:
    entry = {name: value for name, value in vars(edit).items() if value is not None}
    if isinstance(edit, Retake):  # without its seed, which is a secret of the recording
        arrays = {name: np.ascontiguousarray(array) for name, array in edit.take.arrays().items()}
        entry["take"] = b64encode(zlib.compress(safetensors.save(arrays))).decode()
    return {"do": NAMES[type(edit)]} | entry


def _unpacked(text: Any) -> Performance:
    try:
        stream = zlib.decompressobj()
        arrays = safetensors.load(stream.decompress(b64decode(text, validate=True), MOST_BYTES))
        take = Performance(cuts=(), notes=(), seed=0, **arrays)
        if stream.eof and _is_sound(take):
            return take
    except (ValueError, TypeError, KeyError, zlib.error, SafetensorError):
        pass
    raise InputError("its retake is damaged")


def _is_sound(take: Performance) -> bool:
    arrays = take.arrays().values()
    return bool(
        len(take)
        and all(len(a) == len(take) and (abs(a * 1.0) < LARGEST_VALUE).all() for a in arrays)
        and (np.diff(take.times) > 0).all()
        and np.ptp(take.times) <= LONGEST_RETAKE + 1
        and take.evidence.max() <= max(Evidence)
        and np.allclose(np.linalg.det(take.hand_turns), 1, atol=0.01)
    )
