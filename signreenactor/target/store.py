"""Find targets, and open them."""

import json
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from signreenactor.errors import InputError

if TYPE_CHECKING:
    from signreenactor.rendering.puppet import Puppet

BUILT_IN = Path(__file__).parents[1] / "assets" / "targets"
DEFAULT_TARGET = "navy"


@dataclass(frozen=True)
class TargetInfo:
    name: str
    description: str
    portrait: Path


def targets() -> list[TargetInfo]:
    """The built-in targets."""
    return [
        TargetInfo(
            config.parent.name,
            json.loads(config.read_bytes())["description"],
            config.with_name("portrait.png"),
        )
        for config in sorted(BUILT_IN.glob("*/config.json"))
    ]


def find_target(target: str | PathLike[str]) -> Path:
    """The folder of a built-in name or of a path, without the wait for loading it."""
    names = [info.name for info in targets()]
    folder = BUILT_IN / target if target in names else Path(target).expanduser()
    if not (folder / "config.json").is_file():
        raise InputError(
            f"{target}: not a target; give a folder that has a config.json, or {' or '.join(names)}"
        )
    return folder


def load_target(target: str | PathLike[str] = DEFAULT_TARGET) -> "Puppet":
    """Open a built-in target by name, or a target folder."""
    folder = find_target(target)
    from signreenactor.target.folder import read_folder  # brings in torch, which takes seconds

    return read_folder(folder)
