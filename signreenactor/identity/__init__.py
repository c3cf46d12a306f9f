"""Control of the identity in a signer's movement, for motion capture.

Names are imported on first use, so that a command's help need not wait for them.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from signreenactor.identity.api import apply, audit, fit
    from signreenactor.identity.corpus import read_corpus
    from signreenactor.identity.model import IdentityModel
    from signreenactor.identity.model_folder import load_model
    from signreenactor.identity.synthetic import example

__all__ = ["IdentityModel", "apply", "audit", "example", "fit", "load_model", "read_corpus"]

_MODULES = {
    "IdentityModel": "model",
    "example": "synthetic",
    "load_model": "model_folder",
    "read_corpus": "corpus",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES.get(name, 'api')}"), name)
