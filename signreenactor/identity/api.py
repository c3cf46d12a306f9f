"""The `identity` commands as functions."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from signreenactor.errors import InputError
from signreenactor.identity.applied import Applied
from signreenactor.identity.audit_report import Audit
from signreenactor.identity.auditing import audit_corpus
from signreenactor.identity.corpus import Corpus, read_corpus
from signreenactor.identity.model import IdentityModel
from signreenactor.identity.model_folder import check_free, load_model, save_model
from signreenactor.identity.placement import place
from signreenactor.media.files import Location, naming, new_file, refuse_existing
from signreenactor.media.mocap import list_mocap, read_mocap
from signreenactor.motion.markers import Markers

PICTURE_SUFFIXES = {"video": (".mp4",), "plot": (".png", ".svg", ".pdf")}


def fit(
    corpus: Corpus | Location, output: Location | None = None, overwrite: bool = False
) -> IdentityModel:
    """Fit a model on `corpus`/<signer>/<clip>, and save it in the folder `output` if given.

    Stray files are passed over; `read_corpus` names them, and its result may be given here.
    """
    if output is not None:
        check_free(Path(output), overwrite)
    model = IdentityModel.fit(_opened(corpus))
    if output is not None:
        save_model(model, output, overwrite)
    return model


def audit(corpus: Corpus | Location, strengths: Sequence[float] = (1.0,)) -> Audit:
    """The paper's Table 1, and what retrained classifiers make of anonymised clips."""
    return audit_corpus(_opened(corpus), strengths)


def _opened(corpus: Corpus | Location) -> Corpus:
    return corpus if isinstance(corpus, Corpus) else read_corpus(corpus)


def apply(
    source: Location,
    model: IdentityModel | Location,
    output: Location,
    toward: str | None = None,
    alpha: float | None = None,
    *,
    strength: float | None = None,
    video: Location | None = None,
    plot: Location | None = None,
    overwrite: bool = False,
) -> list[Applied]:
    """Anonymise a mocap file or a folder of them or, with `toward` or `alpha`, apply equation 1.

    `Applied` says what is reported, and why no signer is named for a stranger's clip.
    A folder's other clips are still written when some fail; the error then names those.
    """
    source, output = Path(source), Path(output)
    fitted = model if isinstance(model, IdentityModel) else load_model(model)
    edit = _chosen_edit(fitted, toward, alpha, strength)
    pictures = {kind: Path(path) for kind, path in (("video", video), ("plot", plot)) if path}
    if not source.is_dir():
        output = output / source.name if output.is_dir() else output
        return [_apply_to_file(source, output, fitted, edit, pictures, overwrite)]
    if pictures:
        raise InputError(f"{source}: is a folder; ask for a video or a plot of one file")
    done, failures = [], []
    for path in _clips_in(source, output):
        try:
            target = output / path.relative_to(source)
            done.append(_apply_to_file(path, target, fitted, edit, {}, overwrite))
        except InputError as error:
            failures.append(str(error))
    if failures:
        others = f" | and {len(failures) - 5} more" if len(failures) > 5 else ""
        counts = f"wrote {len(done)} of {len(done) + len(failures)} clips"
        raise InputError(f"{counts}: {' | '.join(failures[:5])}{others}")
    return done


def _chosen_edit(
    model: IdentityModel, toward: str | None, alpha: float | None, strength: float | None
) -> partial[Markers]:
    if toward is None and alpha is None:
        strength = 1.0 if strength is None else strength
        model.check(strength=strength)
        return partial(model.anonymise, strength=strength)
    if strength is not None:
        raise InputError("--strength is for anonymising; leave out --toward and --alpha, or it")
    model.check(toward, alpha)
    return partial(model.steer, toward=toward, alpha=alpha)


def _clips_in(source: Path, output: Path) -> list[Path]:
    if source.resolve() == output.resolve():
        raise InputError(f"{output}: is the input folder; choose another for the output")
    inside = output.resolve().is_relative_to(source.resolve())
    paths = [
        path
        for path in list_mocap(source).clips
        if not (inside and path.resolve().is_relative_to(output.resolve()))
    ]
    if not paths:
        raise InputError(f"{source}: holds no mocap files; give a folder that does")
    return paths


def _apply_to_file(
    source: Path,
    output: Path,
    model: IdentityModel,
    edit: partial[Markers],
    pictures: dict[str, Path],
    overwrite: bool,
) -> Applied:
    recording = read_mocap(source)
    _check_outputs(source, output, pictures, overwrite)
    with naming(source):
        edited = edit(recording.markers)
    with ExitStack() as stack:  # all of the files, or none
        recording.write(stack.enter_context(new_file(output, overwrite)), edited.points)
        for path in pictures.values():
            partial_path = stack.enter_context(new_file(path, overwrite))
            _draw(path.suffix[1:].lower(), partial_path, model, recording.markers, edited)
    return Applied.of(output, recording.markers, edited, model, edit.keywords.get("strength"))


def _check_outputs(source: Path, output: Path, pictures: dict[str, Path], overwrite: bool) -> None:
    if output.exists() and output.samefile(source):
        raise InputError(f"{output}: is the input itself; choose another name")
    wanted = [(path, PICTURE_SUFFIXES[kind]) for kind, path in pictures.items()]
    for path, suffixes in [(output, (source.suffix.lower(),)), *wanted]:
        if path.suffix.lower() not in suffixes:
            raise InputError(f"{path}: must end in {' or '.join(suffixes)}; rename it")
        refuse_existing(path, overwrite)


def _draw(kind: str, path: Path, model: IdentityModel, before: Markers, after: Markers) -> None:
    from signreenactor.identity import pictures  # matplotlib and av are slow to import

    placed = place(before, model.body)
    if kind == "mp4":
        pictures.write_point_lights(path, placed, placed.alike(after))
    else:
        pictures.write_plots(path, placed, placed.alike(after), kind)
