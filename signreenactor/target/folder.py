"""Read a target folder strictly, and without the seconds that importing diffusers takes."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from safetensors import SafetensorError
from safetensors.numpy import load_file

from signreenactor.errors import InputError
from signreenactor.rendering.formats import FORMAT, Arrays, checksum

if TYPE_CHECKING:
    from diffusers import ModelMixin

    from signreenactor.rendering.signer import Signer

WEIGHTS = "diffusion_pytorch_model.safetensors"
FROM_PHOTO = "PhotoPuppet"
RENDERERS = dict.fromkeys(("Puppet", FROM_PHOTO, "RefinedPuppet"), "puppet")
RENDERERS |= {"Head2Head": "head2head"}
PUPPET_KEYS = {"_class_name", "format_version", "description", "shapes"}
WIDEST_REFINER = 256


def read_config(folder: Path) -> dict[str, Any]:
    """The settings that every renderer has are checked."""
    with _blaming(folder):
        config = json.loads((folder / "config.json").read_bytes())
        if not isinstance(config, dict) or "format_version" not in config:
            raise InputError(f"{folder}: its config.json is not a signreenactor target's")
        if config["format_version"] > FORMAT:
            raise InputError(
                f"{folder}: the target is in format {config['format_version']}, newer than this "
                f"release reads ({FORMAT}); upgrade signreenactor"
            )
        if config.get("_class_name") not in RENDERERS:
            raise ValueError(f"unknown renderer {config.get('_class_name')!r}")
        if not isinstance(config.get("description"), str):
            raise ValueError("it has no description")
    return config


def open_folder(folder: Path) -> "Signer":
    """Only the paper's renderer imports torch."""
    return _read(folder)[0]


def load_folder(folder: Path) -> "ModelMixin":
    """The same, as the diffusers model that holds the arrays as they are stored."""
    from signreenactor.rendering.puppet import PhotoPuppet, Puppet
    from signreenactor.rendering.refined_puppet import RefinedPuppet

    signer, config, arrays = _read(folder)
    if config["_class_name"] == "Head2Head":
        return signer  # type: ignore[return-value]
    settings = {name: config[name] for name in config.keys() & {"format_version", "width"}}
    kinds = {kind.__name__: kind for kind in (Puppet, PhotoPuppet, RefinedPuppet)}
    return kinds[config["_class_name"]].of(arrays, config["description"], **settings)


def _read(folder: Path) -> tuple["Signer", dict[str, Any], Arrays]:
    config = read_config(folder)
    with _blaming(folder):
        arrays = load_file(folder / WEIGHTS)
        expected = config.pop("_checksum", None)
        if config["_class_name"] == "Head2Head":
            from signreenactor.rendering.head2head.model import restore

            signer: Signer = restore(config, arrays)
        else:
            signer = _open_puppet(config, arrays)
        if config["format_version"] == FORMAT and checksum(arrays) != expected:
            raise ValueError("its weights do not match their checksum")
    return signer, config, arrays


def _open_puppet(config: dict[str, Any], arrays: Arrays) -> "Signer":
    from signreenactor.rendering.mesh import from_arrays
    from signreenactor.rendering.renderer import PuppetRenderer
    from signreenactor.target.puppet_arrays import SHAPES, TRAINED_SHAPES, checked

    if config["_class_name"] in ("Puppet", FROM_PHOTO):
        _check_keys(config, PUPPET_KEYS)
        return PuppetRenderer(*from_arrays(checked(arrays, config, SHAPES)))

    from signreenactor.rendering.avatar import Avatar
    from signreenactor.rendering.refinement import RefinedRenderer
    from signreenactor.rendering.unet import weight_shapes
    from signreenactor.rendering.weights import check_weights

    _check_keys(config, PUPPET_KEYS | {"width"})
    if type(config["width"]) is not int or not 1 <= config["width"] <= WIDEST_REFINER:
        raise ValueError(f"width is not a whole number from 1 to {WIDEST_REFINER}")
    own = dict(arrays)
    learnt = [name for name in arrays if name.startswith("refiner.")]
    refiner = {name.removeprefix("refiner."): own.pop(name) for name in learnt}
    check_weights(
        refiner, {k: (shape, "f4") for k, shape in weight_shapes(config["width"]).items()}
    )
    return RefinedRenderer(Avatar.from_arrays(checked(own, config, TRAINED_SHAPES)), refiner)


def _check_keys(config: dict[str, Any], wanted: set[str]) -> None:
    if odd := wanted ^ (config.keys() - {"_diffusers_version", "_name_or_path"}):
        raise ValueError(f"missing or unknown settings: {', '.join(sorted(odd))}")


@contextmanager
def _blaming(folder: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (OSError, SafetensorError, SyntaxError, TypeError, ValueError) as error:
        raise InputError(f"{folder}: the target is damaged ({error}); get a fresh copy") from error
