"""The run directory: the folder beside a target that keeps its training, so that it can resume."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from signreenactor.errors import InputError
from signreenactor.media.files import new_file

SETTINGS, LOCK = "run.json", "lock"
CHECKPOINT, EFFORT, LOG = "checkpoint.pt", "effort.json", "losses.jsonl"


@dataclass
class Effort:
    steps: int = 0
    seconds: float = 0.0


def run_directory_of(output: Path) -> Path:
    return output.with_name(f"{output.name}.training")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """It holds pictures of the actor, so only its owner may open it."""
    names = {entry.name for entry in folder.glob("*")}
    if names and not names & {LOCK, SETTINGS}:
        raise InputError(f"{folder}: is needed for checkpoints; move it, or choose another -o")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    try:
        held = FileLock(folder / LOCK).acquire(timeout=0)
    except Timeout:
        raise InputError(f"{folder}: is being trained already; wait, or stop that run") from None
    with held:
        yield


def resume_or_clear(folder: Path, settings: dict[str, str | int], overwrite: bool) -> None:
    """Keep the work of a run with the same settings. Another's is cleared only when asked."""
    if (folder / SETTINGS).exists():
        earlier = json.loads((folder / SETTINGS).read_bytes())
        if not (changed := [name for name in earlier if earlier[name] != settings.get(name)]):
            return
        if not overwrite:
            raise InputError(
                f"{folder}: holds a run with other {' and '.join(changed)}; choose another -o, "
                "or add --overwrite to start afresh"
            )
        for entry in set(folder.iterdir()) - {folder / LOCK, folder / SETTINGS}:
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    with new_file(folder / SETTINGS, overwrite=True) as partial:
        partial.write_text(json.dumps(settings))


def write_effort(folder: Path, effort: Effort) -> None:
    """Beside the checkpoint, which only torch can read."""
    with new_file(folder / EFFORT, overwrite=True) as partial:
        partial.write_text(json.dumps(asdict(effort)))


def read_effort(folder: Path) -> Effort | None:
    if not ((folder / CHECKPOINT).is_file() and (folder / EFFORT).is_file()):
        return None
    return Effort(**json.loads((folder / EFFORT).read_bytes()))
