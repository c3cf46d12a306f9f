"""Find targets, and open them. Only a Hub id touches the network or imports the Hub's client."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from signreenactor.errors import InputError
from signreenactor.media.files import Location
from signreenactor.target.hub_id import HubId, named_as, parse_hub_id

if TYPE_CHECKING:  # listing the targets should not wait for numba or torch
    from diffusers import ModelMixin

    from signreenactor.rendering.signer import Signer

BUILT_IN = Path(__file__).parents[1] / "assets" / "targets"
DEFAULT_TARGET = "navy"


@dataclass(frozen=True)
class TargetInfo:
    """For a target on the Hub, `name` is its id and `description` is a stranger's plain text."""

    name: str
    description: str
    portrait: Path | None
    gated: bool = False


def targets(hub: bool = False, *, public: bool = False) -> list[TargetInfo]:
    """The built-in targets and, with `hub`, those on the Hub. `public` sends no token."""
    built_in = [
        TargetInfo(
            config.parent.name,
            json.loads(config.read_bytes())["description"],
            config.with_name("portrait.png"),
        )
        for config in sorted(BUILT_IN.glob("*/config.json"))
    ]
    if not hub:
        return built_in
    from signreenactor.target.listing import hub_targets

    return built_in + hub_targets(public)


def find_target(target: Location, *, public: bool = False, cache_dir: Path | None = None) -> Path:
    """The folder of a built-in name, a path or a Hub id, without the wait for loading it.

    public     for a name typed by a visitor to a server: no path is looked at, no token is sent
    cache_dir  where to keep the Hub's targets; by default, in huggingface_hub's cache
    """
    hub_id = parse_hub_id(target) if isinstance(target, str) else None
    if hub_id and (public or not _means_a_path(str(target), hub_id)):
        from signreenactor.target.download import fetch_target

        return fetch_target(hub_id, public, cache_dir)
    if public and target not in _names():
        raise InputError(f"{target}: not a target; give owner/name, or {_choices()}")
    if hub_id and not os.path.lexists(target):
        raise InputError(
            f"{target}: no such folder; check the spelling, or write {target}@main for the Hub"
        )
    return find_local(target)


def find_local(target: Location) -> Path:
    """The folder of a built-in name or a path."""
    folder = BUILT_IN / target if target in _names() else Path(target).expanduser()
    if not (folder / "config.json").is_file():
        raise InputError(
            f"{target}: not a target; give a folder that has a config.json, or {_choices()}"
        )
    return folder


def open_target(
    target: Location = DEFAULT_TARGET,
    *,
    public: bool = False,
    cache_dir: Path | None = None,
) -> "Signer":
    """A target, ready to be drawn. The arguments are as for `find_target`."""
    from signreenactor.target.folder import open_folder

    folder = find_target(target, public=public, cache_dir=cache_dir)
    with named_as(target, folder):
        return open_folder(folder)


def load_target(target: Location = DEFAULT_TARGET) -> "ModelMixin":
    """A built-in name, a folder or a Hub id (`owner/name@revision` too), as a diffusers model."""
    from signreenactor.target.folder import load_folder

    folder = find_target(target)
    with named_as(target, folder):
        return load_folder(folder)


def _names() -> list[str]:
    return [info.name for info in targets()]


def _choices() -> str:
    return f"one of {', '.join(_names())}"


def _means_a_path(text: str, hub_id: HubId) -> bool:
    """`signers/ana` is a path wherever there is a folder `signers`, so a typo is not sent out."""
    return os.path.lexists(text) or (not hub_id.revision and Path(text.split("/")[0]).is_dir())
