"""A model with the clips that go with it, from whichever of the two a folder holds."""

import atexit
import shutil
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import Lock

from signreenactor.identity.corpus import read_corpus
from signreenactor.identity.model import IdentityModel
from signreenactor.identity.model_folder import CONFIG, WEIGHTS, load_model
from signreenactor.identity.synthetic import example

_FITTING = Lock()


@dataclass(frozen=True)
class Collection:
    """`clips` are by their place in the corpus, as "ana/hello_1.c3d". A saved model has none."""

    model: IdentityModel
    clips: dict[str, Path]


def open_collection(folder: Path) -> Collection:
    """A fitted model, or a corpus to fit one on. Folders that only wrap it are passed through."""
    while len(inner := _visible(folder)) == 1 and _is_wrapped(inner[0]):
        folder = inner[0]
    if (folder / CONFIG).exists() or (folder / WEIGHTS).exists():
        return Collection(load_model(folder), {})
    corpus = read_corpus(folder)
    clips = {path.relative_to(folder).as_posix(): path for path in corpus.paths}
    return Collection(IdentityModel.fit(corpus), clips)


def example_collection() -> Collection:
    """A small synthetic corpus, made once for the process."""
    with _FITTING:
        return _fitted_example()


@cache
def _fitted_example() -> Collection:
    folder = Path(tempfile.mkdtemp(prefix="signreenactor-example-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return open_collection(example(folder, signs=12, takes=1))


def _visible(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*") if not path.name.startswith((".", "__MACOSX"))]


def _is_wrapped(folder: Path) -> bool:
    """A folder of nothing but clips is a signer's."""
    return any(path.is_dir() or path.name == CONFIG for path in _visible(folder))
