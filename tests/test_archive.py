import zipfile

import pytest

from signreenactor import InputError
from signreenactor.media.archive import unpack


def packed(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_every_file_lands_inside_the_folder(tmp_path):
    unpack(packed(tmp_path / "a.zip", {"../up.trc": "", "a/b.trc": ""}), tmp_path / "in", 1)
    found = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.trc")}
    assert found == {"in/up.trc", "in/a/b.trc"}


def test_the_limit_is_on_the_unpacked_size(tmp_path):
    with pytest.raises(InputError, match="over 1 MB"):
        unpack(packed(tmp_path / "a.zip", {"a.trc": bytes(2**20 + 1)}), tmp_path / "in", 1)
    assert not (tmp_path / "in").exists()


def test_a_cut_file_is_named(tmp_path):
    path = packed(tmp_path / "a.zip", {"a.trc": "text"})
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match="a.zip: not a zip file, or damaged"):
        unpack(path, tmp_path / "in", 1)


def test_names_are_as_they_were_typed(tmp_path):
    names = {
        "a\\": "",
        "a\\Ana\\1.trc": "",
        "a/Zo###/1.trc": "",
        "a/Jos~/1.trc": "",
        "a/李/1.trc": "",
    }
    path = packed(tmp_path / "a.zip", names)
    unflagged = path.read_bytes().replace(b"Zo###", "Zoe\u0308".encode())  # as Finder writes it
    path.write_bytes(unflagged.replace(b"Jos~", "José".encode("cp437")))
    unpack(path, tmp_path / "in", 1)
    assert {p.parent.name for p in tmp_path.glob("in/a/*/1.trc")} == {"Ana", "Zoë", "José", "李"}
