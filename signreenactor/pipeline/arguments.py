"""Checks on the types of what a program passes."""

import os
from typing import TypeGuard

from signreenactor.errors import InputError
from signreenactor.media.files import Location


def is_path(value: object) -> TypeGuard[Location]:
    return isinstance(value, str | os.PathLike)


def wrong_type(argument: str, value: object, accepted: str) -> InputError:
    return InputError(f"the {argument} cannot be this {type(value).__name__}; give {accepted}")
