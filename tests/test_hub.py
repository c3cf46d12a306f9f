"""Publishing and loading by id, with the real client against the stand-in Hub."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import HfApi, constants
from test_consent import CONSENT, DIGEST

import signreenactor
from signreenactor import InputError, publish, targets
from signreenactor.cli import main
from signreenactor.media.pose import write_pose
from signreenactor.media.video import VideoReader
from signreenactor.target import hub_client, listing
from signreenactor.target.consent import write_consent
from signreenactor.target.folder import WEIGHTS
from signreenactor.target.store import BUILT_IN, find_target, open_target

pytest_plugins = ["stand_in_hub"]

ID = "zoe/signer"
SENT = {"README.md", "config.json", "consent.json", "portrait.png", WEIGHTS}


@pytest.fixture(autouse=True)
def log_in(hub, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HF_TOKEN", "hf_zoe")
    return lambda user: monkeypatch.setenv("HF_TOKEN", f"hf_{user}" if user else "")


@pytest.fixture
def folder(tmp_path):
    """A person's target, with the things that gather in a real folder."""
    path = shutil.copytree(BUILT_IN / "sky", tmp_path / "mine")
    write_consent(path, replace(CONSENT, access="on request"), DIGEST, overwrite=True)
    (path / "footage.sha256").write_text(DIGEST)
    (path / "footage.mp4").write_bytes(b"private")
    (path / "config.json").write_bytes(config(_name_or_path="/home/zoe/mine"))
    return path


@pytest.fixture
def repo(hub):
    return hub.add(ID, {name: (BUILT_IN / "sky" / name).read_bytes() for name in SENT})


def config(**changes):
    return json.dumps(json.loads((BUILT_IN / "sky/config.json").read_bytes()) | changes).encode()


def downloads(hub):
    return [
        Path(path).name for verb, path, _ in hub.requests if verb == "GET" and "resolve" in path
    ]


def test_publish_then_load_by_id_then_reenact(hub, folder, waving):
    assert main(["publish", "mine", ID]) == 0
    files = hub.models[ID].files
    assert files.keys() == SENT | {".gitattributes"}
    assert not any(b"/home/zoe" in content for content in files.values())
    assert f"--target {ID}" in files["README.md"].decode()
    assert signreenactor.load_target(ID).config.description.endswith("pale blue top.")

    write_pose(Path("wave.pose"), waving(3))
    pictures = []
    for target in (ID, "sky"):
        result = signreenactor.reenact("wave.pose", target, f"{len(pictures)}.mp4", progress=False)
        with VideoReader(result.path) as video:
            pictures.append([picture for _, picture in video.frames(0, None)])
    assert len(pictures[0]) == 3
    np.testing.assert_array_equal(*pictures)


@pytest.mark.parametrize(
    ("access", "gate"), [("on request", "manual"), ("with terms", "auto"), ("anyone", False)]
)
def test_the_actor_chooses_the_gate_and_it_goes_up_first(hub, folder, access, gate):
    write_consent(folder, replace(CONSENT, access=access), DIGEST, overwrite=True)
    publish(folder, ID)
    assert (hub.models[ID].gated, hub.models[ID].private) == (gate, False)
    assert [path for verb, path, _ in hub.requests if verb == "PUT"][0].endswith("/settings")


def test_a_repository_is_replaced_only_when_asked_and_keeps_its_gate(hub, folder):
    publish(folder, ID, private=True)
    with pytest.raises(InputError, match="already has files.*--overwrite"):
        publish("navy", ID)
    assert b"Zo" in hub.models[ID].files["consent.json"]
    again = publish("navy", ID, overwrite=True)
    assert b"synthetic" in hub.models[ID].files["consent.json"]
    assert (hub.models[ID].gated, again.access, again.private) == ("manual", "on request", True)


@pytest.mark.parametrize("access", ["on request", "with terms"])
def test_a_gated_target_is_not_put_under_an_organisation(hub, folder, log_in, access):
    hub.organisations["lab"] = {"zoe", "max"}
    write_consent(folder, replace(CONSENT, access=access), DIGEST, overwrite=True)
    with pytest.raises(InputError, match="members could download it unasked.*zoe/NAME"):
        publish(folder, "lab/signer")
    assert not hub.models
    publish("sky", "lab/sky")
    hub.models["lab/sky"].gated = "manual"
    log_in("max")
    assert find_target("lab/sky").exists()  # which is why


@pytest.mark.parametrize(
    ("change", "admitted"),
    [({}, {"max"}), ({"access": "on request"}, set()), ({"uses": "Only research"}, set())],
)
def test_those_admitted_on_other_terms_must_ask_again(hub, folder, change, admitted):
    write_consent(folder, CONSENT, DIGEST, overwrite=True)
    publish(folder, ID)
    hub.models[ID].readers.add("max")
    write_consent(folder, replace(CONSENT, **change), DIGEST, overwrite=True)
    again = publish(folder, ID, overwrite=True)
    assert hub.models[ID].readers == admitted
    assert ("must ask again: 1" in again.text()) == (not admitted)


def test_only_what_a_dry_run_showed_is_sent(hub, folder):
    shown = publish(folder, ID, dry_run=True).fingerprint
    write_consent(folder, replace(CONSENT, access="anyone"), DIGEST, overwrite=True)
    with pytest.raises(InputError, match="changed since it was shown"):
        publish(folder, ID, fingerprint=shown)
    assert not hub.requests


def test_a_failed_xet_download_is_a_message(repo, monkeypatch):
    def fail(*_, **__):
        raise RuntimeError("Data processing error: CAS service error")

    monkeypatch.setattr(HfApi, "hf_hub_download", fail)
    with pytest.raises(InputError, match=f"{ID}: the transfer failed .Data processing"):
        find_target(ID)


def test_a_silent_hub_is_given_up(hub, monkeypatch):
    monkeypatch.setattr(hub_client, "SILENT_SECONDS", 0.1)
    monkeypatch.setattr(listing, "ANSWER_SECONDS", 0.1)
    hub.answering.clear()
    for call in (lambda: targets(hub=True), lambda: publish("sky", ID)):
        with pytest.raises(InputError, match="the Hub cannot be reached"):
            call()


def test_a_dry_run_shows_what_would_go_and_changes_nothing(hub, folder, log_in, capsys):
    log_in(None)
    before = {path: path.stat().st_mtime_ns for path in folder.iterdir()}
    assert main(["publish", "mine", ID, "--dry-run"]) == 0
    shown = capsys.readouterr().out
    assert all(words in shown for words in [*SENT, "on request", "Zoë Example"])
    assert "footage.mp4" not in shown
    assert not hub.requests
    assert before == {path: path.stat().st_mtime_ns for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda f: (f / "consent.json").unlink(), "no consent record"),
        (lambda f: write_consent(f, CONSENT, "cd" * 32, True), "for other footage"),
        (lambda f: write_consent(f, CONSENT, "", True), "which footage"),
        (lambda f: write_consent(f, replace(CONSENT, access="nobody"), DIGEST, True), "nobody"),
        (lambda f: (f / WEIGHTS).write_bytes(b"cut off"), "damaged"),
        (lambda f: (f / "portrait.png").write_bytes(b"a secret"), "not a PNG"),
        (lambda f: (f / "portrait.png").write_bytes(bytes(6 * 10**6)), "over the limit"),
    ],
)
def test_an_unfit_target_is_not_published(hub, folder, spoil, message):
    spoil(folder)
    with pytest.raises(InputError, match=message):
        publish(folder, ID)
    assert not hub.requests


@pytest.mark.parametrize(
    ("user", "repo_id", "message"),
    [(None, ID, "hf auth login"), ("max", ID, "refused .403"), ("zoe", "signer", "owner/name")],
)
def test_publishing_needs_a_name_and_the_right_to_it(hub, log_in, user, repo_id, message):
    log_in(user)
    with pytest.raises(InputError, match=message):
        publish("navy", repo_id)
    assert not hub.models


def test_one_command_publishes_the_built_ins_and_they_are_listed(hub, folder, log_in, capsys):
    assert main(["publish", "--built-ins", "zoe"]) == 0
    publish(folder, ID)
    hub.add("max/untagged", {})
    hub.add("max/odd", {"README.md": b"---\ntags: [signreenactor-target]\ndescription: [1]\n---\n"})
    log_in(None)
    listed = {info.name: info for info in targets(hub=True)}
    names = [info.name for info in targets()]
    assert list(listed) == [*names, *(f"zoe/signreenactor-{n}" for n in names), ID, "max/odd"]
    assert listed["zoe/signreenactor-sky"].description == listed["sky"].description
    open_target("zoe/signreenactor-navy")
    assert main(["targets", "--hub"]) == 0
    assert f"{ID} (gated)" in capsys.readouterr().out


def test_revisions_are_kept_apart_and_cached(hub, repo):
    first = repo.refs["v1"] = repo.refs["main"]
    repo.commit({"config.json": config(description="Second"), "model.py": b"", "model.bin": b"x"})
    assert b"Second" in (find_target(ID) / "config.json").read_bytes()
    assert find_target(f" https://huggingface.co/{ID}/tree/v1") == find_target(f"{ID}@{first}")
    assert b"Second" not in (find_target(f"{ID}@v1") / "config.json").read_bytes()
    assert sorted(downloads(hub)) == sorted([*SENT - {"README.md"}, "config.json"])
    with pytest.raises(InputError, match=f"{ID}@v2: has no such revision"):
        find_target(f"{ID}@v2")


@pytest.mark.parametrize("cause", ["offline mode", "outage", "no connection"])
def test_without_the_hub_the_cache_serves(hub, repo, monkeypatch, cause):
    online = find_target(ID)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", cause == "offline mode")
    hub.outage = 503
    if cause == "no connection":  # the port stays ours, and hangs up on every caller
        monkeypatch.setattr(hub, "verify_request", lambda *_: False)
    assert find_target(ID) == online
    with pytest.raises(InputError, match="zoe/other: the Hub .*nor in the cache"):
        find_target("zoe/other")
    with pytest.raises(InputError, match="the Hub"):
        find_target(ID, public=True)


def test_a_gate_or_a_withdrawal_holds_even_for_a_cached_target(repo, log_in):
    log_in("max")
    find_target(ID)
    repo.gated = "manual"
    with pytest.raises(InputError, match=f"{ID}: is gated; ask for access"):
        find_target(ID)
    repo.readers.add("max")
    find_target(ID)
    repo.private = True
    for name in (ID, f"{ID}@{repo.refs['main']}", "zoe/missing"):
        with pytest.raises(InputError, match="no folder here.*missing, withdrawn or private"):
            find_target(name)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"consent.json": None}, "has no consent record"),
        ({"consent.json": b"{}"}, "consent.json: its 'kind'"),
        ({"config.json": None}, "not a target"),
        ({"config.json": b'{"model_type": "bert"}'}, "not a signreenactor target"),
        ({"config.json": b'{"format_'}, "damaged"),
        ({"config.json": config(format_version=99), "consent.json": b"{}"}, "newer.*upgrade"),
        ({WEIGHTS: None, "diffusion_pytorch_model.bin": b"pickle"}, "no pickle is opened"),
    ],
)
def test_an_unfit_repository_is_refused_before_its_weights_come(hub, repo, changes, message):
    repo.commit(changes)
    with pytest.raises(InputError, match=f"^{ID}.*{message}"):
        open_target(ID)
    assert set(downloads(hub)) <= {"config.json", "consent.json"}


def test_an_oversized_repository_is_refused_at_once(hub, repo):
    repo.claimed_sizes[WEIGHTS] = 40 * 10**9
    with pytest.raises(InputError, match="40,000.0 MB, over the limit of 500 MB"):
        open_target(ID)
    assert not downloads(hub)


def test_corrupt_weights_are_named_and_a_corrupt_cache_is_mended(repo):
    cached = find_target(ID) / WEIGHTS
    cached.write_bytes(cached.read_bytes()[:-4] + b"oops")
    assert (find_target(ID) / WEIGHTS).read_bytes() == repo.files[WEIGHTS]
    repo.commit({WEIGHTS: repo.files[WEIGHTS][:5000]})
    with pytest.raises(InputError, match=f"^{ID}: the target is damaged"):
        open_target(ID)


def test_a_public_page_uses_neither_the_servers_token_nor_its_folders(hub, repo, folder, tmp_path):
    shutil.copytree(folder, "local/copy")
    assert find_target("sky", public=True) == BUILT_IN / "sky"
    assert tmp_path in find_target(ID, public=True, cache_dir=tmp_path / "visit").parents
    for name in ("mine", str(folder), folder, "./local/copy", "../mine", "local/copy"):
        with pytest.raises(InputError, match="not a target|not on the Hub"):
            find_target(name, public=True)
    targets(hub=True, public=True)
    assert {user for *_, user in hub.requests} == {None}
    repo.gated = "auto"
    find_target(ID)
    with pytest.raises(InputError, match="gated, so this page cannot use it"):
        find_target(ID, public=True)


def test_a_mistyped_folder_is_not_sent_to_the_hub(hub):
    Path("signers").mkdir()
    with pytest.raises(InputError, match="signers/zeo: no such folder"):
        find_target("signers/zeo")
    for name in ("zeo", "./singers/zoe", "a/b/c", Path("singers/zoe")):
        with pytest.raises(InputError, match="not a target; give a folder"):
            find_target(name)
    assert not hub.requests


def test_built_ins_and_folders_never_import_the_client(folder):
    shutil.copytree(folder, "local/copy")
    script = (
        "import sys; from signreenactor.target.store import open_target, targets\n"
        "import signreenactor.cli; targets(); open_target('navy'); open_target('local/copy')\n"
        "assert 'huggingface_hub' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
