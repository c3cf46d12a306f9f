"""Which target stands for each of a clip's signers."""

import os
from collections.abc import Sequence
from typing import Any

import joblib
import numpy as np

from signreenactor.errors import InputError
from signreenactor.media.files import Location
from signreenactor.pipeline.arguments import is_path, wrong_type
from signreenactor.pipeline.staging import Staging
from signreenactor.rendering.signer import Signer
from signreenactor.target.folder import WEIGHTS
from signreenactor.target.store import DEFAULT_TARGET, find_target, open_target, targets

Target = Location | Signer
Targets = Target | Sequence[Target]  # the first for one signer, or for the left of two
PAIR = ("navy", "sky")  # tried first, so that a new built-in changes nobody's results


class Cast:
    """Each target is opened when it is first needed, and kept."""

    def __init__(self, target: Targets | None, staging: Staging) -> None:
        given: Sequence[Any] = target if isinstance(target, list | tuple) else [target]
        if not 1 <= len(given) <= 2:
            raise InputError(f"{len(given)} targets were given; give one, or two for two signers")
        for one in given:
            if not (one is None or is_path(one) or hasattr(one, "render")):
                raise wrong_type(
                    "target", one, "a name, a folder, a Hub id, or load_target's result"
                )
        self.targets: list[Target] = [DEFAULT_TARGET if one is None else one for one in given]
        self._staging, self._opened = staging, dict[int, Signer]()

    def check(self) -> None:
        for target in filter(is_path, self.targets):
            find_target(target)

    def signers(self, sides: Sequence[str | None] = (None,)) -> list[Signer]:
        """For the people on these sides of the source's picture."""
        two = 2 in (len(sides), len(self.targets))
        return [self._signer(int(two and side == "right")) for side in sides]

    def open(self) -> None:
        """Those that were asked for, so that a fault in one is found before the long wait."""
        for index in range(len(self.targets)):
            self._signer(index)

    def _signer(self, index: int) -> Signer:
        if index not in self._opened:
            target = self.targets[index] if index < len(self.targets) else self._another()
            signer = open_target(target) if isinstance(target, str | os.PathLike) else target
            self._staging.check(signer)
            self._opened[index] = signer
        return self._opened[index]

    def _another(self) -> Signer:
        """A built-in of another build than the first target, whatever that is called."""
        first = self._signer(0).proportions.rest_points
        names = sorted((info.name for info in targets()), key=lambda name: name not in PAIR)
        for name in names:
            if not np.allclose(
                (signer := open_target(name)).proportions.rest_points, first, atol=0.5
            ):
                break
        return signer

    def fingerprint(self) -> list[str]:
        return list(map(_content_hash, self.targets))


def _content_hash(target: Target) -> str:
    """A folder may be trained again, and two torch models print alike."""
    if is_path(target):
        files = (find_target(target) / name for name in ("config.json", WEIGHTS))
        return joblib.hash([file.read_bytes() for file in files if file.is_file()])
    if not hasattr(target, "state_dict"):
        return joblib.hash(target)
    weights = target.state_dict().items()
    return joblib.hash({name: tensor.cpu().float().numpy() for name, tensor in weights})
