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

    def run(self, setting="", overwrite=False, **batch):
        task = Obeying(self.log, setting)
        return Batch(workers=1, **batch).run(task, [self.sources], self.output, overwrite, silent)

    def results(self):
        paths = (path for path in self.output.rglob("*.mp4") if ".signreenactor" not in path.parts)
        return {path.relative_to(self.output).as_posix(): path.read_text() for path in paths}

    def table(self):
        with (self.output / "summary.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["source"]: row for row in csv.DictReader(file)}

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
    summary = corpus.run(timeout=1)
    assert corpus.results() == {"guess.mp4": "guess", "z/手話.mp4": "fine"}
    assert sorted(path.name for path in corpus.output.rglob("*.txt")) == ["guess.txt", "手話.txt"]
    table = corpus.table()
    assert {source: row["reason"] for source, row in table.items() if row["reason"]} == {
        "bug.mp4": "stopped by an unexpected KeyError",
        "crash.mp4": "its worker crashed or was killed",
        "empty.mp4": "the file is empty",
        "hang.mp4": "timed out after 1 s",
        "refuse.mp4": "no person in frame",
    }
    assert table["guess.mp4"]["review"] == "0:00.50 to 0:01.00 face"
    assert str(summary).startswith("2 done, 1 to review, 5 failed")


def test_a_killed_run_resumes_and_leaves_no_worker(tmp_path):
    corpus = Corpus(tmp_path, {"a.mp4": "a", "b.mp4": "wait", "c.mp4": "c"})
    script = f"from test_batch import *; Corpus(Path({str(tmp_path)!r}), {{}}).run()"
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
    failures = corpus.run("new").failures
    assert "with other settings" in failures[corpus.sources / "a.mp4"]
    assert corpus.results() == {"a.mp4": "a", "b.mp4": "the user's own"}
    corpus.run("new", overwrite=True)
    assert corpus.results() == {"a.mp4": "anew", "b.mp4": "bnew"}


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
    jobs = plan([Path(folder, name) for folder in "xy" for name in names], Path("out"), Obeying)
    assert len({job.name.lower() for job in jobs}) == 2 * len(names)


def test_neutral_names_leave_no_trace_of_the_old_ones(tmp_path):
    corpus = Corpus(tmp_path, {"Secret/=Secret.mp4": "a", "Secret: b; c.mp4": "refuse"})
    key = tmp_path / "key.csv"
    with pytest.raises(InputError, match="put it outside"):
        corpus.run(neutral_names=corpus.output / "key.csv")
    corpus.run(neutral_names=key)
    first, results = key.read_text("utf-8"), corpus.results()
    for path in corpus.output.rglob("*"):
        assert "Secret" not in str(path) and (path.is_dir() or b"Secret" not in path.read_bytes())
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
