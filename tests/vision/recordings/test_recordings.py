import json

import pytest

from vision.recordings.recording import Recording
from zonk_table.errors import MalformedError, StorageError

READ = [(10, 20, 1), (80, 20, 4), (150, 20, 4), (220, 20, 6)]


def test_a_reading_is_kept_with_its_picture(tmp_path):
    Recording(tmp_path / "new").add("første", b"jpeg", 56, READ, True)
    [photo] = Recording(tmp_path / "new").photos()
    assert (photo.path.name, photo.path.read_bytes(), photo.die_px) == ("første.jpg", b"jpeg", 56)
    assert photo.dice == tuple(READ) and photo.trusted and photo.placed


def test_an_unsure_reading_is_no_truth_until_it_is_corrected(tmp_path):
    recording = Recording(tmp_path)
    recording.add("a", b"", 56, READ, False)
    assert [photo.trusted for photo in recording.photos()] == [False]
    recording.add("a", b"", 56, READ, False, corrected=[4, 4, 5, 1])
    [photo] = recording.photos()
    assert photo.trusted and photo.placed and photo.dice == (*READ[:3], (220, 20, 5))


@pytest.mark.parametrize("corrected", [[1, 4, 5, 6], [2, 4, 4, 5], [1, 4, 4], [1, 4, 4, 6, 2]])
def test_places_are_not_guessed_when_a_correction_leaves_them_open(tmp_path, corrected):
    Recording(tmp_path).add("a", b"", 56, READ, True, corrected)
    [photo] = Recording(tmp_path).photos()
    assert not photo.placed and [value for *_, value in photo.dice] == corrected


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ("{", "not JSON"),
        ("[]", "must be an object"),
        (json.dumps({"a.jpg": {"version": 2}}), "version 2"),
        (json.dumps({"a.jpg": {"dice": []}}), "needs die_px"),
        (json.dumps({"a.jpg": {"die_px": 50, "dice": [[1, 2, 7]]}}), "values from 1 to 6"),
        (json.dumps({"../a.jpg": {"die_px": 50, "dice": []}}), "outside the folder"),
    ],
)
def test_bad_labels_are_refused_with_their_cause(tmp_path, labels, cause):
    (tmp_path / "labels.json").write_text(labels)
    with pytest.raises(MalformedError, match=cause):
        Recording(tmp_path).photos()


def test_damaged_labels_are_never_overwritten(tmp_path):
    (tmp_path / "labels.json").write_text("{")
    with pytest.raises(MalformedError):
        Recording(tmp_path).add("a", b"", 56, READ, True)
    assert (tmp_path / "labels.json").read_text() == "{"


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StorageError, match="Cannot record in"):
        Recording(tmp_path / "file" / "inside").add("a", b"", 56, READ, True)
