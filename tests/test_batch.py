import csv
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from batch_task import Obeying
from hypothesis import given
from hypothesis import strategies as st

from signreenactor.batch.ledger import Ledger, open_ledger
from signreenactor.batch.plan import plan
from signreenactor.batch.run import Batch
from signreenactor.batch.table import as_text
from signreenactor.errors import InputError
from signreenactor.progress import silent


class Corpus:
    def __init__(self, folder, files):
        self.sources, self.output, self.log = folder / "in", folder / "out", folder / "log"
        self.log.touch()
        for name, order in files.items():
            (self.sources / name).parent.mkdir(parents=True, exist_ok=True)
            (self.sources / name).write_text(order)

    def run(self, setting="", overwrite=False, isolated=False, names=(), **batch):
        task = Obeying(self.log, setting, isolated, names)
        return Batch(workers=1, **batch).run(task, [self.sources], self.output, overwrite, silent)

    def results(self):
        paths = (path for path in self.output.rglob("*.mp4") if ".signreenactor" not in path.parts)
        return {path.relative_to(self.output).as_posix(): path.read_text() for path in paths}

    def table(self):
        with (self.output / "summary.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["source"]: row for row in csv.DictReader(file)}

    def mentions(self, text):
        paths = self.output.rglob("*")
        return [p for p in paths if text in p.name or p.is_file() and text in p.read_text("utf-8")]

    def started(self):
        return [line.split()[0].strip("'") for line in self.log.read_text().splitlines()]


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_no_bad_clip_costs_another(tmp_path):
    orders = ["crash", "hang", "refuse", "bug", "guess"]
    files = {f"{order}.mp4": order for order in orders} | {"z/手話.MOV": "fine", "empty.mp4": ""}
    corpus = Corpus(tmp_path, files | {"._hidden.mp4": "crash", "notes.txt": "crash"})
    summary = corpus.run(timeout=3, isolated=True)
    assert corpus.results() == {"guess.mp4": "guess", "z/手話.mp4": "fine"}
    assert sorted(path.name for path in corpus.output.rglob("*.txt")) == ["guess.txt", "手話.txt"]
    table = corpus.table()
    assert {source: row["reason"] for source, row in table.items() if row["reason"]} == {
        "bug.mp4": "stopped by an unexpected KeyError",
        "crash.mp4": "its worker crashed or was killed",
        "empty.mp4": "the file is empty",
        "hang.mp4": "timed out after 3 s",
        "refuse.mp4": "no person in frame",
        "*.txt": "not a clip",
    }
    assert table["guess.mp4"]["review"] == "0:00.50 to 0:01.00 face"
    assert str(summary).startswith("2 done, 1 to review, 5 failed")


def test_a_killed_run_resumes_and_leaves_no_worker(tmp_path):
    corpus = Corpus(tmp_path, {"a.mp4": "a", "b.mp4": "wait", "c.mp4": "c"})
    script = f"from test_batch import *; Corpus(Path({str(tmp_path)!r}), {{}}).run(isolated=True)"
    with subprocess.Popen([sys.executable, "-c", script], cwd=Path(__file__).parent) as run:
        wait_for(lambda: len(corpus.started()) == 2 and corpus.results())
        with pytest.raises(InputError, match="another run is writing there"):
            corpus.run()
        (worker,) = psutil.Process(run.pid).children()
        run.kill()
    wait_for(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    assert corpus.results() == {"a.mp4": "a"}
    corpus.log.with_suffix(".go").touch()
    assert corpus.run().skipped == 1
    assert corpus.started() == ["a.mp4", "b.mp4", "b.mp4", "c.mp4"]
    assert len(corpus.results()) == 3 and not list(corpus.output.glob(".*/unfinished"))


def test_a_kill_while_files_are_put_in_place_is_finished_later(tmp_path, monkeypatch):
    corpus = Corpus(tmp_path, {"a.mp4": "a"})
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Ledger, "_settle", lambda *_: sys.exit())
        corpus.run()
    assert corpus.results() == {}
    with open_ledger(corpus.output):
        assert corpus.results() == {"a.mp4": "a"}


def test_results_are_replaced_only_when_asked(tmp_path):
    corpus = Corpus(tmp_path, {"a.mp4": "a", "b.mp4": "b"})
    corpus.output.mkdir()
    (corpus.output / "b.mp4").write_text("the user's own")
    corpus.run()
    with pytest.raises(InputError, match="a.mp4 .and 1 more.: .* made with other settings"):
        corpus.run("new")
    assert corpus.results() == {"a.mp4": "a", "b.mp4": "the user's own"}
    failures = corpus.run("new", overwrite=True).failures
    assert "is not an earlier result" in failures[corpus.sources / "b.mp4"]
    assert corpus.results() == {"a.mp4": "anew", "b.mp4": "the user's own"}


def test_a_rerun_leaves_nothing_of_other_settings_or_names(tmp_path):
    corpus = Corpus(tmp_path, {"Jane_Doe/a.mp4": "a", "Maria.mp4": "b", "c.mp4": "refuse"})
    corpus.run()
    (corpus.sources / "Maria.mp4").rename(corpus.sources / "b.mp4")
    summary = corpus.run(overwrite=True, names=("Jane Doe",))
    assert corpus.results() == {"P1/a.mp4": "a", "b.mp4": "b"} and len(summary.removed) == 4
    assert summary.made[corpus.sources / "b.mp4"].path == corpus.output / "b.mp4"
    assert not corpus.mentions("Jane") and not corpus.mentions("Maria")
    assert "P1/a.mp4,Jane_Doe/a.mp4,Jane_Doe/a.mp4,file name" in summary.key.read_text("utf-8")
    assert summary.key == tmp_path / "out.key.csv" and corpus.run().skipped == 2
    corpus.run(overwrite=True, neutral_names=tmp_path / "key.csv")
    assert len(corpus.results()) == 2 and not corpus.mentions("P1")


def test_what_the_same_settings_made_of_other_sources_stays_and_is_named(tmp_path):
    corpus = Corpus(tmp_path, {"a.mp4": "a", "b.mp4": "b"})
    corpus.run()
    (corpus.sources / "a.mp4").unlink()
    assert corpus.run(overwrite=True).stranger == corpus.output / "a.mp4"
    assert len(corpus.results()) == 2


@pytest.mark.parametrize("kept", [None, 0, 100, 5000])
def test_a_result_that_is_gone_or_cut_short_is_made_again(tmp_path, kept):
    corpus = Corpus(tmp_path, {"a.mp4": "a" * 9000})
    result = next(iter(corpus.run().reports))
    result.unlink() if kept is None else os.truncate(result, kept)
    assert corpus.run().skipped == 0 and corpus.results() == {"a.mp4": "a" * 9000}


def test_a_file_beside_a_result_may_be_edited(tmp_path):
    corpus = Corpus(tmp_path, {"a.mp4": "a"})
    corpus.run()
    (corpus.output / "a.txt").write_text("with a name taken out")
    assert corpus.run().skipped == 1


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b"\xff", b'{"name": "../a.mp4"}'])
def test_a_damaged_ledger_is_one_line(tmp_path, content):
    corpus = Corpus(tmp_path, {"a.mp4": "a"})
    corpus.run()
    next(corpus.output.glob(".*/done/*.json")).write_bytes(content)
    with pytest.raises(InputError, match="record of a finished clip is damaged"):
        corpus.run()


def test_a_table_that_is_open_elsewhere_does_not_fail_the_batch(tmp_path, monkeypatch):
    def replace(old, new):
        if new.name == "summary.csv":
            raise PermissionError(13, "Access is denied", str(old))
        return old.rename(new)

    monkeypatch.setattr(Path, "replace", replace)
    summary = Corpus(tmp_path, {"a.mp4": "a"}).run()
    assert str(summary).startswith("1 done") and "could not be updated" in str(summary)


def test_linked_folders_are_followed_once_and_other_files_are_named(tmp_path):
    corpus = Corpus(tmp_path, {"a.mp4": "a", "b.rm": "b", "Maria.pdf": "c", "../far/z.mp4": "z"})
    for name, target in {"linked": "far", "loop": "in", "up": ".", "twice": "far"}.items():
        (corpus.sources / name).symlink_to(tmp_path / target)
    assert "b.rm" in str(summary := corpus.run()) and len(summary.left_out) == 2
    assert corpus.results() == {"a.mp4": "a", "linked/z.mp4": "z"}
    assert corpus.table()["b.rm"]["status"] == "left out" and not corpus.mentions("Maria")


def test_a_key_of_three_columns_keeps_its_names(tmp_path):
    corpus, key = Corpus(tmp_path, {"Jane/a.mov": "a"}), tmp_path / "key.csv"
    rows = "neutral_name,source,usual_name\nclip-0123456789,Jane/a.mov,Jane/a.mp4\n"
    key.write_text(rows, "utf-8-sig")
    for _ in range(2):
        corpus.run(neutral_names=key, names=("'t Jane; =x",))
        assert corpus.results() == {"clip-0123456789.mp4": "a"}
        assert len(key.read_text("utf-8").splitlines()) == 3


def test_a_source_is_never_replaced(tmp_path):
    corpus = Corpus(tmp_path, {"a.mp4": "source"})
    corpus.output = corpus.sources
    assert "is also an input" in corpus.run("new", overwrite=True).failures[tmp_path / "in/a.mp4"]
    assert corpus.results() == {"a.mp4": "source"}


def test_what_would_fail_every_clip_stops_the_run(tmp_path):
    with pytest.raises(InputError, match="^no such target$"):
        Corpus(tmp_path, {"a.mp4": "a", "b.mp4": "b"}).run("bad target")


@given(st.sets(st.from_regex(r"[aA](_mov|_mov_2)?\.(mp4|MP4|mov|MOV)", fullmatch=True), min_size=1))
def test_no_two_inputs_share_a_result(names):
    sources = [Path("absent", folder, name) for folder in "xy" for name in names]
    jobs = plan(sources, Path("out"), Obeying(Path()), Path("absent.csv"), neutral=False).jobs
    assert len({job.name.lower() for job in jobs}) == 2 * len(names)


def test_neutral_names_leave_no_trace_of_the_old_ones(tmp_path):
    corpus = Corpus(tmp_path, {"Secret/=Secret.mp4": "a", "Secret: b; c.mp4": "refuse"})
    key = tmp_path / "key.csv"
    with pytest.raises(InputError, match="put it outside"):
        corpus.run(neutral_names=corpus.output / "key.csv")
    corpus.run(neutral_names=key)
    first, results = key.read_text("utf-8"), corpus.results()
    assert not corpus.mentions("Secret")
    assert all(name in first for name in corpus.table()) and "Secret/=Secret.mp4" in first
    assert corpus.run(neutral_names=key).skipped == 1
    assert (key.read_text("utf-8"), corpus.results()) == (first, results)
    with pytest.raises(InputError, match="is not a key"):
        corpus.run(neutral_names=corpus.log)


@pytest.mark.parametrize("cell", ["=1+1", "+A1", "-2", "@SUM(1)", " =1", "\t=1", "a;=1", "a\n=1"])
def test_no_cell_is_a_formula(cell):
    pieces = as_text(cell).split(";")
    assert all(piece.isprintable() and piece.strip()[0] not in "=+-@" for piece in pieces)


def test_a_dask_cluster_survives_a_killed_worker(tmp_path):
    distributed = pytest.importorskip("distributed")
    corpus = Corpus(tmp_path, {f"{index}.mp4": "wait" for index in range(5)} | {"x.mp4": "crash"})
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        ThreadPoolExecutor() as thread,
    ):
        run = thread.submit(corpus.run, scheduler=cluster.scheduler_address)
        try:
            wait_for(lambda: len(set(corpus.started()) - {"x.mp4"}) == 2)
            victim = int(corpus.log.read_text().split()[-1])
            assert victim in {worker.pid for worker in cluster.workers.values()} - {os.getpid()}
            psutil.Process(victim).kill()
        finally:
            corpus.log.with_suffix(".go").touch()
        summary = run.result(60)
    assert corpus.results() == {f"{index}.mp4": "wait" for index in range(5)}
    assert list(summary.failures) == [corpus.sources / "x.mp4"]
    assert len(corpus.started()) > 6
