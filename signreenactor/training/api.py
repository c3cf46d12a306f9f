"""The function behind the `train` command."""

import math
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from signreenactor.errors import InputError
from signreenactor.footage.cache import INDEX, Cache
from signreenactor.media.files import Location, Locations
from signreenactor.media.still import is_still
from signreenactor.progress import Progress, chosen, silent
from signreenactor.target.consent import Consent, read_form
from signreenactor.target.store import targets
from signreenactor.training.choices import PRESETS, RENDERERS
from signreenactor.training.export import export, refuse_occupied
from signreenactor.training.run_directory import (
    Effort,
    locked,
    read_effort,
    resume_or_clear,
    run_directory_of,
)

if TYPE_CHECKING:  # bad arguments are refused before torch is imported
    from signreenactor.training.module import TrainingModule


MOST_MINUTES = 60 * 24 * 30
MOST_STEPS, MOST_SEED = 10**9, 2**32 - 1
DESCRIPTION = "A signer trained from footage."


@dataclass(frozen=True)
class Trained:
    """The target's folder, the optimiser's steps, and anything that its maker should know."""

    path: Path
    steps: int
    notes: tuple[str, ...]
    from_photo: bool = False

    def __fspath__(self) -> str:
        return str(self.path)


def train(
    footage: Locations,
    output: Location,
    *,
    minutes: float = 30,
    steps: int | None = None,
    seed: int = 0,
    renderer: str = "puppet",
    preset: str | None = None,
    consent: Location | Consent | None = None,
    generated: bool = False,
    body: str | None = None,
    description: str | None = None,
    overwrite: bool = False,
    progress: bool | Progress = True,
    on_preview: Callable[[Path], None] | None = None,
) -> Trained:
    """Make a target from an actor's videos, or from one photo, which takes seconds.

    If training is stopped, the same call goes on. An exception from `progress` or `on_preview`
    stops it as Ctrl+C does, with a checkpoint. A photo is not trained on, and takes no `minutes`.

    footage      videos or folders of them, the training cache of an earlier run, or one photo
    output       the target's folder; checkpoints and previews go in `<output>.training`
    minutes      for fitting and learning, counting earlier runs; tracking is extra, and done once
    steps        train for so many, counting earlier runs; `minutes` then sets only the fit's care
    seed         of the first weights and the batches
    renderer     "head2head" for the paper's
    preset       "cpu" or "gpu": the size of the networks; by default, to suit this machine
    consent      the actor's form, without which the target cannot be published
    generated    states that the photo is of no real person; a photo needs this or `consent`
    body         for a photo, the built-in whose body it gets; by default, one to suit it
    description  one line for the model card
    on_preview   is given the path of each preview picture
    """
    _check_settings(minutes, steps, seed, renderer, preset)
    folder = Path(output).expanduser().resolve()
    agreement = consent if isinstance(consent, Consent) else consent and read_form(consent)
    refuse_occupied(folder, overwrite)
    given = [footage] if isinstance(footage, str | PathLike) else list(footage)
    paths = [Path(location).expanduser() for location in given]
    for path in paths:
        if not path.exists():  # a typo must not wait for a download
            raise InputError(f"{path}: no such file or folder; give the actor's videos or photo")
    if any(map(is_still, paths)):
        _check_photo_settings(paths, bool(agreement), generated, body, renderer)
        from signreenactor.training.photo.api import make_from_photo

        made = make_from_photo(
            paths[0], folder, agreement or None, body, description, chosen(progress)
        )
        return Trained(folder, 0, tuple(made), from_photo=True)
    if generated or body:
        raise InputError(f"{paths[0]}: is not a photo; only a photo takes --generated or --body")
    from signreenactor.training.perceptual import weights_file
    from signreenactor.training.trainer import processes, train_module

    accelerator, directory, seconds = processes(), run_directory_of(folder), 60 * minutes
    preset = preset or ("gpu" if accelerator.device.type == "cuda" else "cpu")
    watcher = chosen(progress) if accelerator.is_main_process else silent
    with ExitStack() as stack:
        with accelerator.main_process_first():
            weights_file()  # if it cannot be had, say so before the wait for tracking
            cache, notes = _cached(paths, watcher)
            if accelerator.is_main_process:
                stack.enter_context(locked(directory))
                settings = {"footage": cache.folder.name, "renderer": renderer, "preset": preset}
                resume_or_clear(directory, settings | {"seed": seed}, overwrite)
            module, spent = _module(renderer, cache, directory, preset, seconds, seed, watcher)
        effort = train_module(
            module,
            directory,
            seconds,
            watcher,
            on_preview,
            steps=steps,
            seed=seed,
            preprocessing_seconds=spent,
        )
        if accelerator.is_main_process:
            export(module.model(description or DESCRIPTION), cache, agreement or None, folder)
        accelerator.wait_for_everyone()
    if not effort.steps:
        notes.append("No time was left for the network to learn; give more minutes.")
    notes.append(
        f"{directory} and {cache.folder} hold pictures of the actor; delete them when done."
    )
    return Trained(folder, effort.steps, tuple(notes))


def kept_effort(output: Location) -> Effort | None:
    """The steps, and the seconds out of `minutes`, from which training this target would go on.

    None if it has no checkpoint. It reads one small file, and does not import torch.
    """
    return read_effort(run_directory_of(Path(output).expanduser().resolve()))


def _check_settings(
    minutes: float, steps: int | None, seed: int, renderer: str, preset: str | None
) -> None:
    if not (math.isfinite(minutes) and 0 < minutes <= MOST_MINUTES):
        raise InputError(f"{minutes:g}: not a number of minutes; give up to {MOST_MINUTES:,}")
    if steps is not None and not (isinstance(steps, int) and 0 < steps <= MOST_STEPS):
        raise InputError(f"{steps}: not a number of steps; give from 1 to {MOST_STEPS:,}")
    if not (isinstance(seed, int) and 0 <= seed <= MOST_SEED):
        raise InputError(f"{seed}: not a seed; give a whole number from 0 to {MOST_SEED}")
    if renderer not in RENDERERS:
        raise InputError(f"{renderer}: no such renderer; choose {' or '.join(RENDERERS)}")
    if preset not in (None, *PRESETS):
        raise InputError(f"{preset}: no such preset; choose {' or '.join(PRESETS)}")


def _check_photo_settings(
    paths: list[Path], consent: bool, generated: bool, body: str | None, renderer: str
) -> None:
    photo, names = next(filter(is_still, paths)), [info.name for info in targets()]
    if len(paths) > 1:
        raise InputError(f"{photo}: is a photo; give one photo by itself, or only videos")
    if consent and generated:
        raise InputError(
            f"{photo}: is of a person or of nobody; give --consent or --generated, not both"
        )
    if not (consent or generated):
        raise InputError(
            f"{photo}: a person's face makes them appear to say whatever is signed; add their form "
            "with --consent FORM, or --generated if the picture is of no real person"
        )
    if body not in (None, *names):
        raise InputError(f"{body}: not a built-in; choose {', '.join(names)}")
    if renderer != "puppet":
        raise InputError(f"{renderer}: needs footage; a photo can only become a puppet")


def _cached(footage: list[Path], progress: Progress) -> tuple[Cache, list[str]]:
    """Given a cache, nothing that reads video is imported."""
    if len(footage) == 1 and (footage[0] / INDEX).is_file():
        return Cache(footage[0].resolve()), []
    from signreenactor.footage.chunks import track_footage
    from signreenactor.footage.preparation import prepare

    tracked = track_footage(footage, progress)
    return prepare(tracked, progress), [f"Left out {problem}" for problem in tracked.problems]


def _module(
    renderer: str,
    cache: Cache,
    directory: Path,
    preset: str,
    seconds: float,
    seed: int,
    progress: Progress,
) -> tuple["TrainingModule", float]:
    """With its first weights drawn from `seed`, and the seconds that preprocessing took."""
    import torch

    with torch.random.fork_rng(devices=[]):  # so that the caller's generator is not reseeded
        torch.default_generator.manual_seed(seed)
        if renderer == "puppet":
            from signreenactor.training.puppet.preprocessing import puppet_module

            return puppet_module(cache, directory, preset, seconds, progress)
        from signreenactor.training.build import measure_build
        from signreenactor.training.head2head.module import PRESETS, Head2HeadModule

        return Head2HeadModule(cache, measure_build(cache), PRESETS[preset]), 0.0
