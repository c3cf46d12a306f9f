"""The `identity` commands as functions."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from signreenactor.batch.key import announcement
from signreenactor.batch.run import Batch
from signreenactor.batch.single import run_one
from signreenactor.errors import InputError
from signreenactor.identity.applied import Applied, AppliedClips
from signreenactor.identity.audit_report import Audit
from signreenactor.identity.auditing import audit_corpus
from signreenactor.identity.corpus import Corpus, read_corpus
from signreenactor.identity.model import IdentityModel, check_strength
from signreenactor.identity.model_folder import check_free, load_model, save_model
from signreenactor.identity.task import Edited, IdentityTask
from signreenactor.media.files import Location
from signreenactor.pipeline.result import Result
from signreenactor.progress import silent

MOST_FAILURES = 5  # named in one error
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
    model: IdentityModel | Location | None = None,
    output: Location | None = None,
    toward: str | None = None,
    alpha: float | None = None,
    *,
    strength: float | None = None,
    video: Location | None = None,
    plot: Location | None = None,
    neutral_names: Location | None = None,
    overwrite: bool = False,
) -> AppliedClips:
    """Anonymise a mocap file or a folder of them or, with `toward` or `alpha`, apply equation 1.

    With no model, the built-in body is used. `Applied` says what is reported, and why no signer
    is named for a stranger's clip. A folder is run as `reenact` runs one: names in paths are
    replaced, and its other clips are still written when some fail; the error then names those.
    """
    if output is None:
        raise InputError("no output is named; give one, as in apply(source, output=...)")
    source = Path(source)
    if model is not None and not isinstance(model, IdentityModel):
        model = load_model(model)
    strength = _checked_strength(model, toward, alpha, strength)
    task = IdentityTask(source, model, strength, toward, alpha, _pictures(video=video, plot=plot))
    if source.is_dir():
        return _apply_to_folder(task, Path(output), neutral_names, overwrite)
    if neutral_names:
        raise InputError(f"{source}: is one file; give its output a neutral name yourself")
    result = run_one(task, source, output, overwrite, silent)
    return AppliedClips([_applied(result)], [announcement(result.key)] if result.key else [])


def _apply_to_folder(
    task: IdentityTask, output: Path, key: Location | None, overwrite: bool
) -> AppliedClips:
    if task.pictures:
        raise InputError(f"{task.given}: is a folder; ask for a video or a plot of one file")
    if task.given.resolve() == output.resolve():
        raise InputError(f"{output}: is the input folder; choose another for the output")
    summary = Batch(Path(key) if key else None).run(task, [task.given], output, overwrite, silent)
    if failures := list(summary.failures.values()):
        more = len(failures) - MOST_FAILURES
        counts = f"wrote {len(summary.reports)} of {len(summary.reports) + len(failures)} clips"
        named = [*failures[:MOST_FAILURES], *[f"and {more} more"] * (more > 0), *summary.remarks()]
        raise InputError(f"{counts}: {' | '.join(named)}")
    return AppliedClips(map(_applied, summary.made.values()), str(summary).split("\n"))


def _applied(result: Result) -> Applied:
    assert isinstance(result, Edited)
    return replace(result.applied, path=result.path)


def _checked_strength(
    model: IdentityModel | None, toward: str | None, alpha: float | None, strength: float | None
) -> float | None:
    """None for steering."""
    if toward is None and alpha is None:
        strength = 1.0 if strength is None else float(strength)
        check_strength(strength)
        return strength
    if strength is not None:
        raise InputError("--strength is for anonymising; leave out --toward and --alpha, or it")
    if model is None:
        raise InputError("--toward and --alpha need a model's signers; give one with -m")
    model.check(toward, alpha)
    return None


def _pictures(**asked: Location | None) -> list[Path]:
    paths = {kind: Path(path) for kind, path in asked.items() if path}
    for kind, path in paths.items():
        if path.suffix.lower() not in PICTURE_SUFFIXES[kind]:
            raise InputError(
                f"{path}: must end in {' or '.join(PICTURE_SUFFIXES[kind])}; rename it"
            )
    return list(paths.values())
