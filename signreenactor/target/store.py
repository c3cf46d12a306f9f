"""Find targets, and open them."""

import json
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from signreenactor.errors import InputError

if TYPE_CHECKING:  # listing the targets should not wait for numba or torch
    from signreenactor.rendering.animation import Animation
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


def open_target(target: str | PathLike[str] = DEFAULT_TARGET) -> "Animation":
    """A built-in target or a target folder, ready to be drawn."""
    from signreenactor.rendering.animation import Animation
    from signreenactor.target.folder import read_folder

    figure, proportions, _ = read_folder(find_target(target))
    return Animation(figure, proportions)


def load_target(target: str | PathLike[str] = DEFAULT_TARGET) -> "Puppet":
    """A built-in target or a target folder, as a diffusers model."""
    from signreenactor.rendering.puppet import Puppet
    from signreenactor.target.folder import read_folder

    return Puppet.of(*read_folder(find_target(target)))
