"""Fitting, steering, anonymising and auditing, on the synthetic corpus."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
import safetensors.numpy
from scipy.spatial.distance import pdist

from signreenactor import identity
from signreenactor.cli import main
from signreenactor.errors import InputError
from signreenactor.identity.anatomy import learn_body
from signreenactor.identity.collection import open_collection
from signreenactor.identity.corpus import Corpus
from signreenactor.identity.model_folder import HEADER, save_model
from signreenactor.identity.statistics import Statistics, velocity_correlations
from signreenactor.identity.subjects import anonymise
from signreenactor.identity.synthesis import Synthesis
from signreenactor.identity.synthetic import HEAD, NAMES, synthetic_clip
from signreenactor.media.mocap import read_mocap, trc
from signreenactor.media.video import VideoReader
from signreenactor.motion.alignment import procrustes, unit

LEFT_HAND, RIGHT_HAND = slice(9, 13), slice(15, 19)
NEW_SIGNS = range(20, 26)  # the corpus has signs 0 to 11
STRANGER = 7


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return identity.example(tmp_path_factory.mktemp("corpus"), signers=4, signs=12, takes=1)


@pytest.fixture(scope="module")
def model(corpus):
    return identity.fit(corpus)


@pytest.fixture
def clip_file(corpus):
    return corpus / "synthetic-1" / "sign-01_1.trc"


def correlation(before, after):
    """Of the arms, since the trunk's small movements are replaced."""
    signals = [(c.points[:, 7:] - c.points[:, :1]).reshape(len(c), -1) for c in (before, after)]
    return np.median(velocity_correlations(*signals))


def distance(clip, first, second):
    points = clip.points[:, [NAMES.index(first), NAMES.index(second)]]
    return np.linalg.norm(points[:, 0] - points[:, 1], axis=1)


def test_the_body_is_found_with_or_without_names(model):
    assert model.body.names[model.body.root] == "Pelvis"
    numbered = tuple(f"marker_{index}" for index in range(len(NAMES)))
    clips = [replace(synthetic_clip(i % 2, i), names=numbered) for i in range(8)]
    for body in (model.body, learn_body(clips, np.arange(8) % 2)):
        assert np.flatnonzero(body.hands >= 0).tolist() == np.r_[LEFT_HAND, RIGHT_HAND].tolist()
        assert len(set(body.hands)) == 3


def test_the_synthesis_gradient_is_that_of_its_loss():
    random = np.random.default_rng(0)
    signals = 0.01 * random.normal(size=(60, 6)).cumsum(0)
    ties, target = np.eye(3)[[0, 1, 2, 0, 1, 2]], 1.2 * Statistics.of(signals, 30).vector
    synthesis = Synthesis(signals, 30, ties, 50 * np.eye(3), np.full(len(target), 0.01))
    first_loss = synthesis.loss(target)
    for _ in range(20):
        synthesis.step(target)
    loss, gradient = synthesis.loss(target), synthesis.gradient(target)
    reached = Statistics.of(signals + synthesis.change, 30).vector
    np.testing.assert_allclose(synthesis.statistics.vector, reached, atol=1e-8)
    nudge = 1e-7 * random.normal(size=gradient.shape)
    synthesis._mixture += nudge
    synthesis._measure()
    assert loss < first_loss
    assert synthesis.loss(target) - loss == pytest.approx((gradient * nudge).sum(), rel=1e-3)


def test_conversion_reaches_the_chosen_signer_on_new_signs(model):
    clips = [synthetic_clip(0, sign) for sign in NEW_SIGNS]
    converted = [model.steer(clip, "synthetic-2") for clip in clips]
    assert np.median([model.identify(clip)["synthetic-1"] for clip in clips]) > 0.8
    assert np.median([model.identify(clip)["synthetic-2"] for clip in converted]) >= 0.95
    assert np.median(list(map(correlation, clips, converted))) >= 0.95


def test_alpha_reduces_keeps_and_exaggerates_the_own_pattern(model):
    clip = synthetic_clip(2, 21)
    edits = [model.steer(clip, alpha=alpha) for alpha in (-3, 0, 3)]
    reduced, kept, exaggerated = (model.identify(edit)["synthetic-3"] for edit in edits)
    assert reduced < kept < exaggerated
    np.testing.assert_array_equal(edits[1].points, clip.points)


def test_anonymising_hides_the_signer_and_keeps_the_timing(model):
    clips = [synthetic_clip(sign % 4, sign) for sign in NEW_SIGNS]
    edits = [model.anonymise(clip) for clip in clips]
    true = [list(model.identify(e).values())[s % 4] for e, s in zip(edits, NEW_SIGNS, strict=True)]
    assert max(true) <= 0.1
    assert np.median(list(map(correlation, clips, edits))) > 0.9


def test_only_a_corpus_clip_goes_without_the_change_that_needs_no_model(model, clip_file):
    own, stranger = read_mocap(clip_file).markers, synthetic_clip(STRANGER, 0)
    points = np.concatenate([own.points, own.points[:, [6]] + 20], 1)
    with_mole = replace(own, points=points, names=(*NAMES, "Mole"))
    with patch("signreenactor.identity.model.anonymise", side_effect=anonymise) as generic:
        model.anonymise(own)
        assert generic.call_count == 0
        model.anonymise(stranger)
        assert np.isnan(model.anonymise(with_mole, known=True).points[:, 19]).all()
        assert generic.call_count == 2


def test_a_model_of_format_1_opens(model, clip_file, tmp_path):
    save_model(model, tmp_path)
    arrays = safetensors.numpy.load_file(tmp_path / "model.safetensors")
    del arrays["digests"]
    arrays["body.slack"] = arrays.pop("body.sigma")
    (tmp_path / "model.safetensors").write_bytes(weights := safetensors.numpy.save(arrays))
    config = json.loads((tmp_path / "config.json").read_text())
    settings = {name: value for name, value in config.items() if name not in HEADER}
    checksum = sha256(weights + json.dumps(settings, sort_keys=True).encode()).hexdigest()
    (tmp_path / "config.json").write_text(json.dumps(config | {"version": 1, "checksum": checksum}))
    clip, old = read_mocap(clip_file).markers, identity.load_model(tmp_path)
    expected = model.anonymise(clip).points
    np.testing.assert_allclose(old.anonymise(clip, known=True).points, expected, atol=0.1)
    assert np.abs(old.anonymise(clip).points - expected).max() > 10


def test_a_stranger_gets_the_average_body(model):
    clip = synthetic_clip(STRANGER, 20)
    tall = replace(clip, points=1.2 * clip.points + [900, 0, 0])
    edit, known = model.anonymise(tall), model.anonymise(synthetic_clip(0, 20))
    for bone in (("RShoulder", "RElbow"), ("LShoulder", "RShoulder"), ("Pelvis", "Sternum")):
        np.testing.assert_allclose(distance(edit, *bone), distance(known, *bone), rtol=0.04)
    assert np.linalg.norm(edit.points[:, 0].mean(0) - known.points[:, 0].mean(0)) < 40


@pytest.mark.parametrize("toward", [None, "synthetic-4"])
def test_handshapes_and_contacts_stay(model, toward):
    clip = synthetic_clip(STRANGER, 24)
    edit = model.steer(clip, toward) if toward else model.anonymise(clip)
    shapes = [unit(c.points[:, RIGHT_HAND][:, 1:] - c.points[:, [15]]) for c in (clip, edit)]
    assert (shapes[0] * shapes[1]).sum(-1)[20:80].min() > np.cos(np.radians(8))
    before, after = (
        c.points[:, LEFT_HAND, None] - c.points[:, None, RIGHT_HAND] for c in (clip, edit)
    )
    gaps = np.linalg.norm(before, axis=-1)
    nearest = np.unravel_index(gaps.argmin(), gaps.shape)
    assert gaps[nearest] < 60
    assert np.linalg.norm(after[nearest] - before[nearest]) < 8
    assert np.abs(edit.points - clip.points).max() > 10


def test_units_axes_and_marker_order_do_not_matter(model):
    clip, y_up = synthetic_clip(1, 22), np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])
    other = replace(clip, points=clip.points[:, ::-1] @ y_up / 1000, names=NAMES[::-1], unit="m")
    expected = model.anonymise(clip).points[:, ::-1] @ y_up / 1000
    for stated in ("m", ""):
        np.testing.assert_allclose(
            model.anonymise(replace(other, unit=stated)).points, expected, atol=1e-3
        )


def test_gaps_and_another_rate_come_through_and_unknown_markers_do_not(model):
    clip = synthetic_clip(1, 22, rate=120)
    points = np.concatenate([clip.points, clip.points[:, [6]] + 20], 1)
    points[30:50, 14] = points[:, 4] = np.nan
    edit = model.anonymise(replace(clip, points=points, names=(*NAMES, "Mole"))).points
    np.testing.assert_array_equal(np.isnan(edit[:, :19]), np.isnan(points[:, :19]))
    assert np.isnan(edit[:, 19]).all()


def with_face(signer, sign):
    """Ten more markers, fixed to the head in the signer's own shape."""
    clip = synthetic_clip(signer, sign)
    shape = np.random.default_rng(0).normal([0, 110, 120], 30, (10, 3))
    shape += np.random.default_rng(signer + 1).normal(0, 8, (10, 3))
    points = np.concatenate([clip.points, procrustes(HEAD, clip.points[:, 3:7])(shape)], 1)
    return replace(clip, points=points, names=(*NAMES, *(f"Face{i}" for i in range(10))))


def test_one_odd_file_leaves_nobody_their_face():
    takes = [(signer, sign) for signer in range(3) for sign in range(4)]
    clips = (synthetic_clip(0, 5), *(with_face(*take) for take in takes))
    paths = tuple(Path(f"{signer}/{sign}_1.trc") for signer, sign in [(0, 5), *takes])
    model = identity.IdentityModel.fit(Corpus(Path(), paths, clips))
    sources = [with_face(signer, 20) for signer in (0, 1, STRANGER)]
    before, after = (
        np.std([pdist(clip.points[50, 19:]) for clip in version], 0).mean()
        for version in (sources, map(model.anonymise, sources))
    )
    assert before > 6 and after < 1.5


def test_another_marker_set_is_matched_by_meaning(model):
    names = ["SACR", "Navel", "STRN", "LBHD", "LFHD", "RBHD", "RFHD"]
    names += [side + part for side in "LR" for part in ["SHO", "ELB", "WRB", "WRA", "HM5", "FIN"]]
    clip = replace(synthetic_clip(1, 22), names=tuple(names))
    assert model.identify(model.steer(clip, "synthetic-3"))["synthetic-3"] > 0.5
    assert correlation(clip, model.anonymise(clip)) > 0.8


def test_a_stored_label_with_a_name_in_it_still_matches(model, tmp_path):
    named = replace(model.body, names=tuple(f"Jane_Doe_{name}" for name in NAMES))
    save_model(replace(model, body=named), tmp_path)
    assert identity.load_model(tmp_path).body.names == NAMES


def test_a_motionless_clip_stays_finite(model):
    clip = synthetic_clip(0, 0)
    still = replace(clip, points=clip.points[[0] * 5])
    for edit in (model.anonymise(still), model.steer(still, "synthetic-2")):
        assert np.abs(edit.points - still.points).max() < 300


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"names": tuple(map(str, range(19)))}, "lacks the model's markers"),
        ({"unit": "m"}, "correct the unit"),
        ({"points": synthetic_clip(0, 0).points[:3]}, "has 3 frames"),
    ],
)
def test_clips_that_do_not_fit_are_explained(model, change, cause):
    with pytest.raises(InputError, match=cause):
        model.anonymise(replace(synthetic_clip(0, 0), **change))


def test_a_saved_model_acts_alike_and_is_checked_strictly(model, tmp_path):
    save_model(model, tmp_path)
    clip, config = synthetic_clip(0, 20), tmp_path / "config.json"
    loaded = identity.load_model(tmp_path)
    np.testing.assert_allclose(
        loaded.anonymise(clip).points, model.anonymise(clip).points, atol=0.1
    )
    settings = json.loads(config.read_text())
    for change, cause in (({"version": 3}, "format version 3"), ({"body.rate": 1}, "damaged")):
        config.write_text(json.dumps(settings | change))
        with pytest.raises(InputError, match=cause):
            identity.load_model(tmp_path)


def test_a_model_replaces_only_a_model(corpus, tmp_path):
    (tmp_path / "a.trc").write_text("mine")
    with pytest.raises(InputError, match="other than an identity model"):
        identity.fit(corpus, tmp_path, overwrite=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_commands_write_a_clip_a_video_and_a_plot(corpus, clip_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["identity", "fit", str(corpus), "-o", "model"]) == 0
    apply = ["identity", "apply", str(clip_file), "-m", "model", "-o", "a.trc"]
    assert main([*apply, "--toward", "nobody"]) == 1
    assert main([*apply, "--video", "a.mp4", "--plot", "a.png"]) == 0
    assert main([*apply, "--video", "a.mp4", "--plot", "a.png", "--overwrite"]) == 0
    with VideoReader("a.mp4") as video:
        frames = [frame for _, frame in video]
    assert len(frames) == len(read_mocap("a.trc").markers)
    assert all((half > 200).sum() > 1000 for half in np.hsplit(frames[50], 2))
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_the_audit_shows_less_identity_and_the_same_signs(corpus, capsys):
    assert main(["identity", "audit", str(corpus), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    before, (after,) = report["original"], report["anonymised"]
    assert report["paper"]["converted_chosen"] >= 0.95 and report["paper"]["reduced_true"] <= 0.1
    assert after["retrained"]["statistics"] < before["retrained"]["statistics"]
    assert after["recognition"]["trajectory"] >= before["recognition"]["trajectory"] - 0.05


def test_only_a_corpus_clip_names_a_signer_and_by_an_independent_judge(corpus, clip_file, tmp_path):
    model = open_collection(corpus).model
    stranger = synthetic_clip(STRANGER, 0)
    trc.write(stranger, tmp_path / "stranger.trc", stranger.points)
    for name, toward in (("a.trc", None), ("b.trc", "synthetic-2")):
        (applied,) = identity.apply(tmp_path / "stranger.trc", model, tmp_path / name, toward)
        assert (applied.verdict, applied.before, applied.after) == (None, {}, {})
        assert "synthetic" not in str(applied) and applied.correlation > 0.8

    (steered,) = identity.apply(clip_file, model, tmp_path / "c.trc", "synthetic-2")
    assert steered.after["synthetic-2"] > 0.9 and steered.verdict.after["synthetic-1"] > 0.5
    (hidden,) = identity.apply(clip_file, model, tmp_path / "d.trc")
    assert hidden.verdict.signer == "synthetic-1" and not hidden.after
    assert hidden.verdict.named_after < hidden.verdict.named_before == 1


def test_strays_in_a_corpus_are_named_and_passed_over(tmp_path):
    corpus = identity.example(tmp_path / "corpus", signers=2, signs=2, takes=1)
    strays = {
        "README.txt": b"hi",
        "__MACOSX/corpus/synthetic-1/._sign-01_1.trc": b"\0\5",
        "corpus/synthetic-1/._sign-01_1.trc": b"\0\5",
        "corpus/synthetic-1/notes.csv": "Events,\xe9t\xe9\n1,2\n".encode("latin-1"),
        "corpus/synthetic-2/empty.csv": b"",
        "corpus/synthetic-2/times.tsv": b"start\tend\ttake\n1.5\t2.5\t1\n",
    }
    for name, content in strays.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    shutil.copy(corpus / "synthetic-1/sign-01_1.trc", tmp_path / "loose.trc")
    collection = open_collection(tmp_path)
    assert collection.model.signers == ("synthetic-1", "synthetic-2") and len(collection.clips) == 4
    named = {name for name in strays if "MACOSX" not in name}
    assert set(collection.passed_over) == named | {"__MACOSX", "loose.trc", "corpus/SYNTHETIC.txt"}
    (corpus / "synthetic-1/damaged_1.trc").write_text("nothing")
    with pytest.raises(InputError, match="damaged_1.trc"):
        open_collection(tmp_path)


def test_the_disguise_imports_nothing_heavy():
    code = "import sys, signreenactor.disguise; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "sklearn", "numba", "matplotlib"} & set(loaded)
