"""A folder of mocap clips laid out as <signer>/<label>_<take>.<format>."""

from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path

import numpy as np

from signreenactor.errors import InputError
from signreenactor.identity.body import Body
from signreenactor.identity.placement import Placed, place
from signreenactor.media.files import Location, naming
from signreenactor.media.mocap import list_mocap, read_mocap
from signreenactor.motion.markers import Markers

LOOSE = "not in a signer's folder"


@dataclass(frozen=True)
class Corpus:
    """`passed_over` gives the reason for each stray file, by its path in the folder."""

    folder: Path
    paths: tuple[Path, ...]
    clips: tuple[Markers, ...]
    passed_over: dict[str, str] = field(default_factory=dict)

    @property
    def signer_names(self) -> tuple[str, ...]:
        return tuple(sorted(set(self._owners)))

    @property
    def signers(self) -> np.ndarray:
        """(clips,) places in `signer_names`."""
        return np.unique(self._owners, return_inverse=True)[1]

    @property
    def labels(self) -> np.ndarray:
        """(clips,) a number for each file name up to its last underscore."""
        stems = [path.stem.casefold() for path in self.paths]
        return np.unique([s.rpartition("_")[0] or s for s in stems], return_inverse=True)[1]

    @property
    def _owners(self) -> list[str]:
        return [path.relative_to(self.folder).parts[0] for path in self.paths]

    def subset(self, wanted: np.ndarray) -> "Corpus":
        """The clips where the mask `wanted` is set."""
        paths, clips = tuple(compress(self.paths, wanted)), tuple(compress(self.clips, wanted))
        return Corpus(self.folder, paths, clips)

    def placed(self, body: Body) -> list[Placed]:
        placed = []
        for path, clip in zip(self.paths, self.clips, strict=True):
            with naming(path):
                placed.append(place(clip, body))
        return placed


def read_corpus(folder: Location) -> Corpus:
    """Strays, such as a README, notes, `__MACOSX` and `._` files, go in `passed_over`.

    A mocap file that is damaged is no stray, and is refused.
    """
    folder = Path(folder)
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder; give one that has a folder for each signer")
    listed, strays = list_mocap(folder)
    paths = [path for path in listed if path.parent != folder]
    strays |= {path.name: LOOSE for path in listed if path.parent == folder}
    owners = [path.relative_to(folder).parts[0] for path in paths]
    if len(set(owners)) < 2:
        raise InputError(
            f"{folder}: has clips of {len(set(owners))} signers, and needs 2 or more; "
            "lay it out as <signer>/<label>_<take>.c3d"
        )
    if lonely := [owner for owner in owners if owners.count(owner) < 2]:
        raise InputError(f"{folder / lonely[0]}: has one clip; give each signer 2 or more")
    return Corpus(folder, tuple(paths), tuple(read_mocap(path).markers for path in paths), strays)
