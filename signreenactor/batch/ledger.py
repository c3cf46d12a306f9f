"""The output folder's memory of what is done, which a kill at any moment leaves true.

A worker writes into a scratch folder of its own. The clip is done once its entry is written;
moving its files into place comes after, and is finished by the next run if need be.
"""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path, PurePosixPath

from filelock import FileLock, Timeout

from signreenactor.batch.plan import Job
from signreenactor.errors import InputError
from signreenactor.media.files import new_file, open_input, remove_partials
from signreenactor.media.folders import STATE_FOLDER
from signreenactor.pipeline.result import Result
from signreenactor.review.report import Report

SAMPLED_BYTES = 1 << 18  # of each end of a source
HEAD_BYTES = 1 << 12  # of a result


@dataclass(frozen=True)
class Fingerprint:
    """Hashes that stay when the inputs are only copied or moved. No name goes into any."""

    settings: str
    source: str
    carried: str


@dataclass(frozen=True)
class Entry:
    """A finished job.

    scratch  the name of the folder in which it was made
    sizes    of its files, in bytes, by their names
    head     a hash of the main file's first bytes
    """

    label: str
    name: str
    fingerprint: Fingerprint
    scratch: str
    sizes: dict[str, int]
    head: str
    report: Report


class Ledger:
    """`unreadable` has each file that is not an entry, and the name of its result if it has one."""

    def __init__(self, output: Path) -> None:
        self.output = output
        self._done = output / STATE_FOLDER / "done"
        self.scratch = (output / STATE_FOLDER / "unfinished").absolute()
        self.interrupted = self.scratch.exists()
        self.entries: dict[str, Entry] = {}
        self.unreadable: dict[Path, str | None] = {}
        for path in sorted(self._done.glob("[!.]*.json")):
            if entry := self._read(path):
                self._settle(entry)
        self.finish()
        remove_partials(self._done)

    def begin(self) -> None:
        self.scratch.mkdir(exist_ok=True)

    def commit(self, job: Job, fingerprint: Fingerprint, result: Result) -> None:
        made = result.path.parent
        sizes = {path.name: path.stat().st_size for path in made.iterdir()}
        head = head_hash(result.path)
        entry = Entry(job.label, job.name, fingerprint, made.name, sizes, head, result.report)
        with new_file(self._file(job.name), overwrite=True) as partial:
            partial.write_text(json.dumps(asdict(entry)))
        self._settle(entry)

    def forget(self, name: str) -> None:
        del self.entries[name]
        self._file(name).unlink(missing_ok=True)

    def finish(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)

    def files(self, entry: Entry) -> dict[Path, int]:
        main = self.output / entry.name
        return {main.with_name(name): size for name, size in entry.sizes.items()}

    def _file(self, name: str) -> Path:
        return self._done / f"{digest(name)}.json"

    def _read(self, path: Path) -> Entry | None:
        self.unreadable[path] = None
        with suppress(ValueError, TypeError, KeyError, AttributeError):
            fields = json.loads(path.read_bytes())
            name = PurePosixPath(fields["name"])
            if name.name and not name.is_absolute() and ".." not in name.parts:
                self.unreadable[path] = str(name)
                fields["fingerprint"] = Fingerprint(**fields["fingerprint"])
                entry = Entry(**fields | {"report": Report.from_dict(fields["report"])})
                self.files(entry)  # raises unless they are plain names
                del self.unreadable[path]
                return entry
        return None

    def _settle(self, entry: Entry) -> None:
        """Move its files into place, the main one last."""
        main = self.output / entry.name
        made = (self.scratch / Path(entry.scratch).name).glob("*")
        for path in sorted(made, key=lambda path: path.name == main.name):
            main.parent.mkdir(parents=True, exist_ok=True)
            path.replace(main.with_name(path.name))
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


def digest(content: str | bytes) -> str:
    data = ascii(content).encode() if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()


def source_hash(path: Path) -> str:
    with open_input(path) as file:
        size = path.stat().st_size
        start = file.read(SAMPLED_BYTES)
        file.seek(max(size - SAMPLED_BYTES, 0))
        return digest(str(size).encode() + start + file.read())


def head_hash(path: Path) -> str:
    with path.open("rb") as file:
        return digest(file.read(HEAD_BYTES))
