"""A model with the clips that go with it, from whichever of the two a folder holds."""

import atexit
import shutil
import tempfile
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from threading import Lock

from signreenactor.identity.corpus import LOOSE, read_corpus
from signreenactor.identity.model import IdentityModel
from signreenactor.identity.model_folder import CONFIG, WEIGHTS, load_model
from signreenactor.identity.synthetic import example
from signreenactor.identity.verdict import JudgedModel
from signreenactor.media.mocap import list_mocap

_FITTING = Lock()


@dataclass(frozen=True)
class Collection:
    """A model, and what its folder held.

    model        from a corpus, it makes `apply` give a verdict on that corpus's own clips
    clips        by their place in the corpus, as "ana/hello_1.c3d"; a saved model has none
    passed_over  the reason for each stray, such as a README, by its path in the folder given
    """

    model: IdentityModel
    clips: dict[str, Path]
    passed_over: dict[str, str] = field(default_factory=dict)


def open_collection(folder: Path) -> Collection:
    """A fitted model, or a corpus to fit one on. Folders that only wrap it are passed through."""
    clips, strays = list_mocap(folder) if folder.is_dir() else ([], {})
    models = [folder / name for name in strays if Path(name).name in (CONFIG, WEIGHTS)]
    if models and (not clips or (folder / WEIGHTS).exists()):
        nearest = min(models, key=lambda path: len(path.parts)).parent
        rest = {k: v for k, v in strays.items() if folder / k not in models}
        return Collection(load_model(nearest), {}, rest)
    corpus = read_corpus(_unwrapped(folder, clips))
    for path in sorted(set(clips) - set(corpus.paths)):
        strays[path.relative_to(folder).as_posix()] = LOOSE
    places = {path.relative_to(corpus.folder).as_posix(): path for path in corpus.paths}
    return Collection(JudgedModel.of(corpus), places, strays)


def example_collection() -> Collection:
    """A small synthetic corpus, made once for the process."""
    with _FITTING:
        return _fitted_example()


@cache
def _fitted_example() -> Collection:
    folder = Path(tempfile.mkdtemp(prefix="signreenactor-example-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return replace(open_collection(example(folder, signs=12, takes=1)), passed_over={})


def _unwrapped(folder: Path, clips: list[Path]) -> Path:
    """Down through each folder that alone holds clips, unless it is a signer's."""
    places = [path.relative_to(folder).parts for path in clips if folder in path.parent.parents]
    if len({parts[0] for parts in places}) == 1 and max(map(len, places)) > 2:
        return _unwrapped(folder / places[0][0], clips)
    return folder
