"""The reader against recorded pictures. The floors catch a regression; docs/figures.md has the figures."""

from pathlib import Path

import pytest

from tests.vision.marks import mark
from vision.recordings.labelled import open_labelled

RENDERED = Path(__file__).parent / "rendered"
LEAST_RIGHT = {"table": 0.95, "wild": 0.8}


def test_the_rendered_recording_is_read_right_and_surely():
    marks, faults = mark(open_labelled(RENDERED).photos)
    assert faults == []
    assert (marks["table"].pictures, marks["table"].unsure) == (6, 0)


def test_real_photographs(public_photos):
    marks, faults = mark(public_photos)
    table, wild = marks["table"], marks["wild"]
    assert table.right >= 0.98 * table.pictures, faults
    assert wild.right >= 0.94 * wild.pictures, faults
    assert table.unsure <= 0.06 * table.pictures
    assert table.sure_but_wrong + wild.sure_but_wrong <= 2


def test_real_photographs_without_the_die_size(public_photos):
    photos = [photo for photo in public_photos if photo.tier == "table"][::7]
    marks, faults = mark(photos, tell_size=False)
    assert marks["table"].right >= 0.9 * len(photos), faults


def test_your_own_recordings(request):
    folder = request.config.getoption("--recordings")
    if folder is None:
        pytest.skip("no --recordings DIR was given")
    labelled = open_labelled(folder)
    assert not labelled.problems
    photos = [photo for photo in labelled.photos if photo.trusted]
    assert photos, f"{folder} has no picture that was read surely or corrected"
    marks, faults = mark(photos)
    for tier in {photo.tier for photo in photos} & LEAST_RIGHT.keys():
        assert marks[tier].right >= LEAST_RIGHT[tier] * marks[tier].pictures, "\n".join(["Misread:", *faults])
