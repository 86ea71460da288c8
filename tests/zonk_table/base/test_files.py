import os

import pytest

from zonk_table.base.files import remove_drafts, replacing, scratch_folder, write_atomically


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a.json").write_text("old")
    return tmp_path / "a.json"


def test_the_old_contents_stay_until_the_new_are_whole(path):
    with replacing(path) as draft:
        draft.write_text("new")
        assert path.read_text() == "old"
    assert {each.name: each.read_text() for each in path.parent.iterdir()} == {"a.json": "new"}


def test_an_error_leaves_the_old_file_and_no_draft(path):
    with pytest.raises(ZeroDivisionError), replacing(path) as draft:
        draft.write_text(f"new {1 / 0}")
    assert {each.name: each.read_text() for each in path.parent.iterdir()} == {"a.json": "old"}


def test_two_writers_do_not_mix(path):
    with replacing(path) as draft, draft.open("w") as slow:
        slow.write("first half, ")
        write_atomically(path, b"another")
        slow.write("second half")
    assert path.read_text() == "first half, second half"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes, and cannot sync a folder")
def test_the_contents_are_synced_before_the_name_and_a_secret_is_never_readable(path, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda file: synced.append((os.fstat(file).st_mode & 0o777, path.read_text())))
    write_atomically(path, b"new", mode=0o600)
    assert synced == [(0o600, "old"), (path.parent.stat().st_mode & 0o777, "new")]


def test_a_system_that_cannot_open_a_folder_still_writes(path, monkeypatch):
    def open_as_windows(name, *rest, real=os.open):
        if name == path.parent:
            raise PermissionError
        return real(name, *rest)

    monkeypatch.setattr(os, "open", open_as_windows)
    write_atomically(path, b"new")
    assert path.read_text() == "new"


def test_drafts_that_a_killed_process_left_can_be_removed(path):
    with replacing(path) as draft:
        left = draft
    left.touch()
    remove_drafts(path.parent, "a.json")
    assert list(path.parent.iterdir()) == [path]


def test_a_scratch_folder_that_is_in_use_is_left_alone(tmp_path):
    with scratch_folder(tmp_path) as first, scratch_folder(tmp_path) as second:
        assert set(tmp_path.iterdir()) == {first, second}
    assert list(tmp_path.iterdir()) == []
