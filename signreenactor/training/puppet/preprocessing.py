"""Fit the avatar and extract the refiner's patches, once for each run directory."""

import json
import time
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from signreenactor.footage.cache import Cache
from signreenactor.media.files import new_file
from signreenactor.progress import Progress
from signreenactor.rendering.avatar import Avatar
from signreenactor.training.build import actor_actions, built_like
from signreenactor.training.puppet.extraction import write_examples
from signreenactor.training.puppet.fitting import fit_puppet, made_legible
from signreenactor.training.puppet.module import PRESETS, PuppetModule
from signreenactor.training.puppet.views import PosedFootage

AVATAR, RECORD = "avatar.safetensors", "preprocessing.json"
FULL_SECONDS = 900  # with less time than this on a CPU, the preprocessing looks at fewer frames
FEWEST_VIEWS, MOST_VIEWS = 3, 80
FEWEST_EXAMPLES, MOST_EXAMPLES = 12, 4000


def puppet_module(
    cache: Cache, folder: Path, preset: str, seconds: float, progress: Progress
) -> tuple[PuppetModule, float]:
    """Also returns the seconds that preprocessing took. Given more `seconds`, it is done again."""
    began, actions = time.monotonic(), actor_actions(cache.motion)
    mesh, proportions = built_like(cache.motion, actions)
    footage = PosedFootage(cache, actions, proportions)
    thoroughness = min(seconds * PRESETS[preset].speed / FULL_SECONDS, 1)
    record = {"thoroughness": -1.0, "seconds": 0.0}
    if (folder / RECORD).exists():
        record = json.loads((folder / RECORD).read_bytes())
    if thoroughness > record["thoroughness"]:
        (folder / RECORD).unlink(missing_ok=True)
        views = max(round(MOST_VIEWS * np.sqrt(thoroughness)), FEWEST_VIEWS)
        as_filmed = fit_puppet(mesh, footage, views, progress)
        avatar = made_legible(as_filmed, footage, views)
        (folder / AVATAR).write_bytes(save(avatar.arrays()))
        examples = max(round(MOST_EXAMPLES * thoroughness), FEWEST_EXAMPLES)
        write_examples(folder, avatar, as_filmed.mesh, footage.on(avatar), examples, progress)
        spent = record["seconds"] + time.monotonic() - began
        record = {"thoroughness": thoroughness, "seconds": spent}
        with new_file(folder / RECORD) as partial:
            partial.write_text(json.dumps(record))
    avatar = Avatar.from_arrays(load_file(folder / AVATAR))
    return PuppetModule(avatar, footage.on(avatar), folder, preset), record["seconds"]
