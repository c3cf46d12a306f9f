"""setup.py, which packs MediaPipe's networks."""

import runpy
import shutil
import subprocess
from pathlib import Path
from zipfile import ZipFile

import pytest

from signreenactor.tracking.model_files import FOLDER

SETUP = runpy.run_path(str(Path(__file__).parents[1] / "setup.py"))


def contents(folder):
    return {name: (folder / name).read_bytes() for name in SETUP["SHA256"]}


def offer(monkeypatch, files):
    """In place of pip: a wheel that holds these files, or a failure if there are none."""

    def download(command):
        with ZipFile(Path(command[-1], "mediapipe.whl"), "w") as wheel:
            for name, content in files.items():
                wheel.writestr(f"mediapipe/modules/{name}".removesuffix(".txt"), content)
        return subprocess.CompletedProcess(command, 0 if files else 1)

    monkeypatch.setattr(subprocess, "run", download)


def test_a_damaged_network_is_fetched_again_and_whole_ones_need_no_download(tmp_path, monkeypatch):
    folder = shutil.copytree(FOLDER, tmp_path / "copy")
    offer(monkeypatch, {})
    SETUP["fetch"](folder)
    (folder / "hand_recrop.tflite").write_bytes(b"cut off")
    with pytest.raises(SystemExit, match="pip could not download"):
        SETUP["fetch"](folder)
    offer(monkeypatch, contents(FOLDER))
    SETUP["fetch"](folder)
    assert contents(folder) == contents(FOLDER)


def test_a_network_that_is_not_googles_stops_the_build(tmp_path, monkeypatch):
    offer(monkeypatch, contents(FOLDER) | {"pose_detection.tflite": b"another"})
    with pytest.raises(SystemExit, match="pose_detection.tflite is not Google's"):
        SETUP["fetch"](tmp_path)
    assert not (tmp_path / "pose_detection.tflite").exists()
