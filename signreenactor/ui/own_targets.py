"""The local page's list of this user's targets, and of training that is paused, with its form."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from threading import RLock

from signreenactor.footage.storage import cache_home
from signreenactor.media.files import new_file
from signreenactor.target.consent import FOOTAGE_DIGEST
from signreenactor.target.contents import CONFIG
from signreenactor.target.form import words

_WRITING = RLock()


@dataclass(frozen=True)
class Unfinished:
    """What was on screen for a training run, with the digest of its footage."""

    files: list[str]
    folder: str
    digest: str
    minutes: float
    renderer: str
    description: str
    answers: dict[str, str]


def remember(output: Path, run: Unfinished | None = None) -> Unfinished | None:
    """Without `run`, as finished. Returns the run that it replaces."""
    with _WRITING:
        earlier, entries = unfinished().get(output), _read() | {str(output): run and asdict(run)}
        with new_file(_file(), overwrite=True) as partial:
            partial.write_text(json.dumps(entries))
    return earlier


def amend_form(output: Path, files: list[str], folder: str, answers: dict[str, str]) -> None:
    """Only for unfinished training: on these very videos or, if none are given, of this name."""
    with _WRITING:
        if run := unfinished().get(output):
            same_name = words(run.answers["name"]) == words(answers["name"]) != ""
            if (run.files, run.folder) == (files, folder) or (same_name and not (files or folder)):
                remember(output, replace(run, answers=answers))


def finished() -> list[Path]:
    """With those that were trained into the working directory by any means."""
    nearby = sorted(path.parent for path in Path.cwd().glob(f"*/{FOOTAGE_DIGEST}"))
    folders = dict.fromkeys([*map(Path, _read()), *nearby])
    return [folder for folder in folders if (folder / CONFIG).is_file()]


def unfinished() -> dict[Path, Unfinished]:
    return {Path(output): Unfinished(**run) for output, run in _read().items() if run}


def _read() -> dict[str, dict | None]:
    return json.loads(_file().read_bytes()) if _file().exists() else {}


def _file() -> Path:
    """It holds an actor's answers, so only its owner may open it."""
    folder = cache_home().with_name("page")
    folder.mkdir(0o700, exist_ok=True)
    return folder / "targets.json"
