"""The function behind the `evaluate` command."""

import os
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from signreenactor.errors import InputError
from signreenactor.evaluation.cycle import Cycle
from signreenactor.evaluation.held_out import framed_clips
from signreenactor.evaluation.picture_measures import PerceptualDistance
from signreenactor.evaluation.result import Evaluation
from signreenactor.evaluation.self_reenactment import score_self_reenactment
from signreenactor.footage.chunks import Footage, track_footage
from signreenactor.media.files import Location, Locations, new_file
from signreenactor.progress import Progress, chosen
from signreenactor.rendering.signer import Signer
from signreenactor.retargeting import METHODS
from signreenactor.target.card import EVALUATION, write_card
from signreenactor.target.consent import FOOTAGE_DIGEST
from signreenactor.target.store import BUILT_IN, find_local, find_target, open_target

Target = Location | Signer

MOST_FRAMES = 1500  # of longer footage, chunks spread evenly through it are scored
SHOWS_FOOTAGE = "The sheets show the real footage. Share them only as you would share that."


def evaluate(
    target: Target,
    footage: Locations,
    cycle: Target | None = None,
    *,
    output: Location | None = None,
    retargeting: str = "contact",
    save: bool = False,
    overwrite: bool = False,
    progress: bool | Progress = True,
) -> Evaluation:
    """Score a target on footage of its own actor that it was not trained on.

    target       a built-in's name, a folder, a Hub id, or what `load_target` returned
    footage      videos or folders, filmed as the training footage was
    cycle        another target: also reenact the footage with it and back, for `cycle_apd`
    output       the contact sheet, a .png; by default a new `evaluation.png` in this folder
    retargeting  for the cycle, as in `reenact`
    save         keep the figures in the target's folder, for its model card
    """
    if retargeting not in METHODS:
        raise InputError(f"{retargeting}: no such retargeting; choose {' or '.join(METHODS)}")
    watcher, sheets = chosen(progress), _sheet_paths(output, cycle is not None)
    saved = [_own_folder(target) / EVALUATION] if save else []
    signer, other = _signer(target), None if cycle is None else _signer(cycle)
    with ExitStack() as stack:
        partial = [stack.enter_context(new_file(path, overwrite)) for path in (*sheets, *saved)]
        tracked = track_footage(footage, watcher, MOST_FRAMES)
        notes = [*tracked.problems, *_if_trained_on(target, tracked, save)]
        clips = framed_clips(tracked.motions, signer.proportions)
        figures, sheet = score_self_reenactment(signer, clips, _perceptual(notes), watcher)
        sheet.save(partial[0], "PNG")
        if other is not None:
            figures["cycle_apd"], sheet = Cycle(signer, other, retargeting).score(clips, watcher)
            sheet.save(partial[1], "PNG")
        rounded = {name: value and round(value, 4) for name, value in figures.items()}
        frames = sum(len(clip.motion) for clip in clips)
        result = Evaluation(frames, rounded, sheets, (*notes, SHOWS_FOOTAGE))
        if save:
            partial[-1].write_text(result.json() + "\n")
    if save:
        write_card(saved[0].parent)
    return result


def _signer(target: Target) -> Signer:
    return open_target(target) if isinstance(target, str | os.PathLike) else target


def _sheet_paths(output: Location | None, cycled: bool) -> tuple[Path, ...]:
    """With no name, or only a folder's, the first name that is free."""

    def both(path: Path) -> tuple[Path, ...]:
        return (path, path.with_suffix(".cycle.png")) if cycled else (path,)

    path = Path(output or "").expanduser()
    if path.is_dir() or not path.suffix:
        names = (f"evaluation{f'-{number}' if number > 1 else ''}.png" for number in count(1))
        choices = (both(path / name) for name in names)
        return next(paths for paths in choices if not any(map(os.path.lexists, paths)))
    if path.suffix.lower() != ".png":
        raise InputError(f"{path}: the contact sheet is a picture; end its name with .png")
    return both(path)


def _own_folder(target: Target) -> Path:
    if not isinstance(target, str | os.PathLike):
        raise InputError("a loaded target has no folder to save the figures in; name its folder")
    folder = find_local(target)
    if folder.parent == BUILT_IN:
        raise InputError(f"{target}: a built-in target cannot be changed; leave out --save")
    return folder


def _if_trained_on(target: Target, footage: Footage, save: bool) -> list[str]:
    """Only the whole of the training footage can be recognised, by its digest."""
    if not isinstance(target, str | os.PathLike):
        return []
    record = find_target(target) / FOOTAGE_DIGEST
    if not record.is_file() or footage.digest.encode() not in record.read_bytes():
        return []
    problem = f"{os.fspath(target)}: was trained on this footage, which flatters it"
    if save:
        raise InputError(f"{problem}; to save figures, give clips that were held out")
    return [f"{problem}; give clips that were held out"]


def _perceptual(notes: list[str]) -> PerceptualDistance | None:
    """Offline, the other figures are still worth having."""
    try:
        return PerceptualDistance()
    except InputError as error:
        notes.append(f"No perceptual distance was measured. {error}")
        return None
