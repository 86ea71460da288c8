"""The reader against recorded pictures. The floors catch a regression; docs/figures.md has the figures."""

from pathlib import Path

import pytest

from tests.vision.marks import mark, set_aside
from vision import read_dice
from vision.recordings.labelled import open_labelled
from vision.recordings.photos import load_photo

RENDERED = Path(__file__).parent / "rendered"
LEAST_RIGHT = {"table": 0.95, "wild": 0.8}


def test_the_rendered_recording_is_read_right_and_surely():
    marks, faults = mark(open_labelled(RENDERED).photos)
    assert faults == []
    assert (marks["table"].pictures, marks["table"].unsure) == (6, 0)


def test_real_photographs(public_photos):
    marks, faults = mark(public_photos)
    table, wild = marks["table"], marks["wild"]
    assert table.right >= 0.995 * table.pictures, faults
    assert wild.right >= 0.96 * wild.pictures, faults
    assert table.unsure <= 0.015 * table.pictures
    assert table.sure_but_wrong + wild.sure_but_wrong == 0


def test_a_dark_rig_mixed_sizes_and_logos(public_dice):
    marks, faults = mark(open_labelled(public_dice / "check-more").photos)
    assert marks["waltzen"].right == marks["waltzen"].pictures, faults
    assert marks["waltzen"].unsure <= 1
    assert marks["table"].sure_but_wrong + marks["wild"].sure_but_wrong == 0, faults


@pytest.mark.parametrize("die_px", [50, 58, 66, None])
def test_a_black_die_with_one_large_pip_is_not_passed_over(public_dice, die_px):
    reading = read_dice(load_photo(public_dice.parent / "faults" / "large-pip.jpg"), die_px)
    assert [die.value for die in reading.dice] == [1] or not reading.sure


def test_gaming_dice_that_were_not_trained_on(public_dice):
    totals = mark(set_aside(public_dice))[0]["wild"]
    assert totals.dice_right >= 0.91 * totals.dice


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
