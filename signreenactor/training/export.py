"""Write what was learnt as a target folder."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from signreenactor.errors import InputError
from signreenactor.fitting import fit
from signreenactor.footage.cache import Cache
from signreenactor.repair import repair
from signreenactor.retargeting import retarget
from signreenactor.target.consent import Consent
from signreenactor.target.contents import PORTRAIT
from signreenactor.target.folder import open_folder, read_config
from signreenactor.training.frame_choice import face_faults, hand_faults
from signreenactor.training.target_writing import new_target


def refuse_occupied(output: Path, overwrite: bool) -> None:
    if output.exists() and not (output.is_dir() and not any(output.iterdir())):
        if not (output / "config.json").is_file():
            raise InputError(f"{output}: exists and is not a target; choose a new folder")
        if not overwrite:
            raise InputError(
                f"{output}: already holds a target; choose another folder, or add --overwrite"
            )
        read_config(output)


def export(model: Any, cache: Cache, consent: Consent | None, output: Path) -> None:
    with new_target(output, cache.digest, consent) as folder:
        model.save_pretrained(folder)
        Image.fromarray(_portrait(folder, cache)).save(folder / PORTRAIT)


def _portrait(folder: Path, cache: Cache) -> np.ndarray:
    """Rendered from the saved files, which proves that they open."""
    signer, motion = open_folder(folder), cache.motion
    faults = np.minimum(face_faults(motion), 10) + np.minimum(hand_faults(motion), 10).sum(1)
    frame = int(faults.argmin())
    shot = next(shot for shot in motion.shots() if frame < shot.stop)
    around = motion[max(shot.start, frame - 25) : min(shot.stop, frame + 25)]
    acted = retarget(fit(repair(around)), signer.proportions)
    return next(signer.render(acted[min(frame - shot.start, 25) :][:1]))
