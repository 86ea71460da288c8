import json

import pytest

from vision.recordings.recording import PhotoLabel, Recording
from zonk_table.base.errors import MalformedError, StorageError

READ = [(10, 20, 1), (80, 20, 4), (150, 20, 4), (220, 20, 6)]


def test_a_reading_is_kept_with_its_picture(tmp_path):
    Recording(tmp_path / "new").add([("første.jpg", b"jpeg", PhotoLabel.of_reading(56, READ, True))])
    [photo] = Recording(tmp_path / "new").photos()
    assert (photo.path.name, photo.path.read_bytes(), photo.die_px) == ("første.jpg", b"jpeg", 56)
    assert photo.dice == tuple(READ) and photo.trusted and photo.placed


def test_an_unsure_reading_is_no_truth_until_it_is_corrected(tmp_path):
    recording = Recording(tmp_path)
    recording.add([("a.jpg", b"", PhotoLabel.of_reading(56, READ, False))])
    assert [photo.trusted for photo in recording.photos()] == [False]
    recording.add([("a.jpg", b"", PhotoLabel.of_reading(56, READ, False, corrected=[4, 4, 5, 1]))])
    [photo] = recording.photos()
    assert photo.trusted and photo.placed and photo.dice == (*READ[:3], (220, 20, 5))


@pytest.mark.parametrize("corrected", [[1, 4, 5, 6], [2, 4, 4, 5], [1, 4, 4], [1, 4, 4, 6, 2]])
def test_places_are_not_guessed_when_a_correction_leaves_them_open(tmp_path, corrected):
    Recording(tmp_path).add([("a.jpg", b"", PhotoLabel.of_reading(56, READ, True, corrected))])
    [photo] = Recording(tmp_path).photos()
    assert not photo.placed and [value for *_, value in photo.dice] == corrected


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ("{", "not JSON"),
        ("[]", "must be an object"),
        (json.dumps({"a.jpg": {"version": 2}}), "version must be 1.*not 2"),
        (json.dumps({"a.jpg": {"dice": []}}), "die_px is missing"),
        (json.dumps({"a.jpg": {"die_px": 50, "dice": [[1, 2, 7]]}}), "value, from 1 to 6, not 7"),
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
        Recording(tmp_path).add([("a.jpg", b"", PhotoLabel.of_reading(56, READ, True))])
    assert (tmp_path / "labels.json").read_text() == "{"


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StorageError, match="Could not record in"):
        Recording(tmp_path / "file" / "inside").add([("a.jpg", b"", PhotoLabel.of_reading(56, READ, True))])


def test_a_label_that_its_owner_edited_is_trusted_and_survives_another_recording(tmp_path):
    recording, unsure = Recording(tmp_path), PhotoLabel.of_reading(56, READ, False)
    recording.add([("a.jpg", b"", unsure)])
    entries = json.loads(recording.labels_path.read_text())
    entries["a.jpg"] |= {"dice": [[10, 20, 2]], "note": "the others are sweets"}
    recording.labels_path.write_text(json.dumps(entries))
    recording.add([("a.jpg", b"", unsure), ("b.jpg", b"", unsure)])
    assert [(photo.trusted, len(photo.dice)) for photo in recording.photos()] == [(True, 1), (False, 4)]
    assert "sweets" in recording.labels_path.read_text()
