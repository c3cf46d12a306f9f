import errno
import subprocess
import sys

import pytest

from signreenactor.errors import InputError
from signreenactor.media.files import PARTIAL, new_file, remove_partials


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "a.txt").write_text("old")
    with pytest.raises(KeyboardInterrupt), new_file(tmp_path / "a.txt", overwrite=True) as partial:
        partial.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_file_that_appears_meanwhile_is_not_replaced(tmp_path):
    with pytest.raises(InputError, match="already exists"), new_file(tmp_path / "a.txt") as partial:
        partial.write_text("ours")
        (tmp_path / "a.txt").write_text("theirs")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["theirs"]


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot be written"), new_file(tmp_path / "file" / "a"):
        pass


def test_a_full_disk_names_the_file_that_was_asked_for(tmp_path):
    full = pytest.raises(InputError, match="a.mp4: cannot be written .* free some space")
    with full, new_file(tmp_path / "a.mp4") as video, new_file(tmp_path / "a.html"):
        raise OSError(errno.ENOSPC, "No space left on device", f"file:{video}")
    assert not list(tmp_path.iterdir())


def test_what_a_kill_left_is_cleared_but_not_what_is_being_written(tmp_path):
    script = "from signreenactor.media.files import new_file\nwith new_file('a') as a:\n"
    script += " a.write_text('begun'); input('\\n')"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, **pipes) as writer:
        writer.stdout.readline()
        with new_file(tmp_path / "b"):
            pass
        assert len(list(tmp_path.iterdir())) == 2
        writer.kill()
    with new_file(tmp_path / "c"):
        pass
    assert sorted(path.name for path in tmp_path.iterdir()) == ["b", "c"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs O_TMPFILE")
def test_an_unnamed_file_leaves_nothing_for_a_kill_to_find(tmp_path):
    with new_file(tmp_path / "a", unnamed=True) as partial:
        partial.write_text("whole")
        if partial.parent == tmp_path:
            pytest.skip("this file system has no unnamed files")
        assert not list(tmp_path.iterdir())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["whole"]


def test_a_file_that_another_process_has_just_begun_is_left_to_it(tmp_path):
    begun, abandoned = (tmp_path / f"{PARTIAL}{name}" for name in ("begun", "abandoned"))
    begun.touch()
    abandoned.write_text("half of something")
    remove_partials(tmp_path)
    assert list(tmp_path.iterdir()) == [begun]
