"""The output folder's memory of what is done, which a kill at any moment leaves true.

A worker writes into a scratch folder of its own. The clip is done once its entry is written;
moving its files into place comes after, and is finished by the next run if need be.
"""

import hashlib
import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from signreenactor.batch.plan import Job
from signreenactor.errors import InputError
from signreenactor.media.files import new_file, open_input
from signreenactor.media.folders import STATE_FOLDER
from signreenactor.pipeline.result import Result
from signreenactor.review.report import Report

SAMPLED_BYTES = 1 << 18


@dataclass(frozen=True)
class Entry:
    """A finished job: its label and name, what it was made from, and its scratch folder's name."""

    label: str
    name: str
    fingerprint: str
    scratch: str
    report: Report


class Ledger:
    def __init__(self, output: Path) -> None:
        self._output = output
        self._done = output / STATE_FOLDER / "done"
        self.scratch = (output / STATE_FOLDER / "unfinished").absolute()
        self.interrupted = self.scratch.exists()
        self.entries: dict[str, Entry] = {}
        for path in self._done.glob("[!.]*.json"):
            fields = json.loads(path.read_bytes())
            self._settle(Entry(**fields | {"report": Report.from_dict(fields["report"])}))
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir(exist_ok=True)

    def commit(self, job: Job, fingerprint: str, result: Result) -> None:
        entry = Entry(job.label, job.name, fingerprint, result.path.parent.name, result.report)
        file = self._done / f"{hashlib.sha256(ascii(job.name).encode()).hexdigest()}.json"
        with new_file(file, overwrite=True) as partial:
            partial.write_text(json.dumps(asdict(entry)))
        self._settle(entry)

    def finish(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)

    def _settle(self, entry: Entry) -> None:
        """Move its files into place, the main one last. A result that was deleted is not done."""
        main = self._output / entry.name
        made = (self.scratch / entry.scratch).glob("*")
        for path in sorted(made, key=lambda path: path.name == main.name):
            main.parent.mkdir(parents=True, exist_ok=True)
            path.replace(main.with_name(path.name))
        if main.exists():
            self.entries[entry.name] = entry


@contextmanager
def open_ledger(output: Path) -> Iterator[Ledger]:
    try:
        (output / STATE_FOLDER).mkdir(parents=True, exist_ok=True)
        held = FileLock(output / STATE_FOLDER / "lock").acquire(timeout=0)
    except Timeout as error:
        raise InputError(f"{output}: another run is writing there; wait for it to end") from error
    except OSError as error:
        raise InputError(
            f"{output}: cannot be the results' folder ({error.strerror}); choose another"
        ) from error
    with held:
        yield Ledger(output)


def fingerprint(settings: str, inputs: Iterable[Path]) -> str:
    """Changes with the settings or the inputs, but not when those are only copied or moved."""
    digest = hashlib.sha256(ascii(settings).encode())
    for path in inputs:
        with open_input(path) as file:
            size = path.stat().st_size
            digest.update(str(size).encode() + file.read(SAMPLED_BYTES))
            if path.suffix.lower() != ".eaf":
                file.seek(max(size - SAMPLED_BYTES, 0))
            digest.update(file.read())
    return digest.hexdigest()
