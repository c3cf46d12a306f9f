"""The files of a target that travel to and from the Hub. No other file is sent or fetched."""

from collections.abc import Mapping

from signreenactor.errors import InputError
from signreenactor.target.consent import MOST_BYTES, RECORD
from signreenactor.target.folder import WEIGHTS

CONFIG, PORTRAIT = "config.json", "portrait.png"
LIMITS = {CONFIG: 10**6, RECORD: MOST_BYTES, PORTRAIT: 5 * 10**6, WEIGHTS: 500 * 10**6}  # bytes


def check_sizes(target: object, sizes: Mapping[str, int]) -> None:
    for name, limit in LIMITS.items():
        if sizes.get(name, 0) > limit:
            raise InputError(
                f"{target}: its {name} is {sizes[name] / 1e6:,.1f} MB, over the limit of "
                f"{limit / 1e6:g} MB for the Hub's targets; use a smaller target"
            )
