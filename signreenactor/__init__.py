"""Re-perform a sign language video with another signer.

Names are imported on first use, so that each stage loads only the libraries that it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from signreenactor import identity
    from signreenactor.api import reenact, render, track
    from signreenactor.errors import InputError
    from signreenactor.evaluation.api import evaluate
    from signreenactor.footage.check import check
    from signreenactor.target.publishing import publish
    from signreenactor.target.store import load_target, targets
    from signreenactor.training.api import train

__all__ = [
    "InputError",
    "check",
    "evaluate",
    "identity",
    "load_target",
    "publish",
    "reenact",
    "render",
    "targets",
    "track",
    "train",
]

_HOMES = {
    "InputError": "errors",
    "check": "footage.check",
    "evaluate": "evaluation.api",
    "load_target": "target.store",
    "publish": "target.publishing",
    "reenact": "api",
    "render": "api",
    "targets": "target.store",
    "track": "api",
    "train": "training.api",
}


def __getattr__(name: str) -> Any:
    if name == "identity":
        return import_module(f"{__name__}.identity")
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
