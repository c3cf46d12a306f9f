"""An identity model on disk: config.json and model.safetensors."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from signreenactor.errors import InputError
from signreenactor.identity.model import IdentityModel
from signreenactor.media.files import Location, new_file, open_input
from signreenactor.media.mocap.labels import anonymous_labels
from signreenactor.motion.markers import PIXELS

FORMAT, VERSION = "signreenactor-identity", 2
CONFIG, WEIGHTS = "config.json", "model.safetensors"
HEADER = ("format", "version", "checksum")


def check_free(folder: Path, overwrite: bool) -> None:
    """A model goes in a new or empty folder or, if asked, in place of another identity model."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    if not overwrite:
        raise InputError(f"{folder}: already exists; choose another name, or add --overwrite")
    try:
        _config(folder)
    except InputError:
        raise InputError(
            f"{folder}: holds something other than an identity model; choose another name"
        ) from None


def save_model(model: IdentityModel, folder: Location, overwrite: bool = False) -> None:
    folder = Path(folder)
    check_free(folder, overwrite)
    leaves = dict(_leaves(model))
    arrays = {k: np.ascontiguousarray(v) for k, v in leaves.items() if isinstance(v, np.ndarray)}
    settings = {name: value for name, value in leaves.items() if name not in arrays}
    weights = safetensors.numpy.save(arrays)
    header = dict(zip(HEADER, (FORMAT, VERSION, _checksum(weights, settings)), strict=True))
    with new_file(folder / CONFIG, overwrite) as config, new_file(folder / WEIGHTS, overwrite) as w:
        w.write_bytes(weights)
        config.write_text(json.dumps(header | settings, indent=2) + "\n", "utf-8")


def load_model(folder: Location) -> IdentityModel:
    folder = Path(folder)
    config = _config(folder)
    if config.get("version") not in (1, VERSION):
        raise InputError(
            f"{folder}: is in format version {config.get('version')!r}, and this release reads "
            f"versions 1 and {VERSION}; fit the model again"
        )
    with open_input(folder / WEIGHTS) as file:
        weights = file.read()
    settings = {name: value for name, value in config.items() if name not in HEADER}
    damaged = InputError(f"{folder}: was changed or damaged after fitting; copy or fit it again")
    if config.get("checksum") != _checksum(weights, settings):
        raise damaged
    try:
        leaves = settings | safetensors.numpy.load(weights)
        if config["version"] == 1:
            leaves |= {"digests": np.zeros(0, np.int64), "body.sigma": leaves.pop("body.slack")}
        model = _assembled(IdentityModel, leaves)
    except (SafetensorError, KeyError) as error:
        raise damaged from error
    if leaves or not model.body.is_sound():
        raise damaged
    if model.body.unit == PIXELS:
        return model
    # A stored label may hold a subject's name that is now taken off every clip's.
    return replace(model, body=replace(model.body, names=anonymous_labels(model.body.names)))


def _config(folder: Path) -> dict[str, Any]:
    try:
        config = json.loads((folder / CONFIG).read_bytes())
    except (OSError, ValueError):
        config = None
    if not isinstance(config, dict) or config.get("format") != FORMAT:
        raise InputError(f"{folder}: is not an identity model; make one with `identity fit`")
    return config


def _checksum(weights: bytes, settings: dict[str, Any]) -> str:
    return hashlib.sha256(weights + json.dumps(settings, sort_keys=True).encode()).hexdigest()


def _leaves(whole: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The fields of nested dataclasses, by dotted name."""
    for field in fields(whole):
        value = getattr(whole, field.name)
        if is_dataclass(value):
            yield from _leaves(value, f"{prefix}{field.name}.")
        else:
            yield prefix + field.name, value


def _assembled(kind: Any, leaves: dict[str, Any], prefix: str = "") -> Any:
    """The reverse of `_leaves`, which takes what it uses out of `leaves`."""
    values = []
    for field in fields(kind):
        if is_dataclass(field.type):
            values.append(_assembled(field.type, leaves, f"{prefix}{field.name}."))
        else:
            value = leaves.pop(prefix + field.name)
            values.append(tuple(value) if isinstance(value, list) else value)
    return kind(*values)
