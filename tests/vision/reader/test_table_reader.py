"""A table's own weights and logos."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from tests.vision.drawn import throw
from vision import read_dice
from vision.frame import to_jpeg
from vision.reader.model import SHIPPED
from vision.reader.table_reader import TableReader
from vision.recordings.logo_teacher import LogoTeacher
from vision.sim.style import Style
from zonk_table.game import events as e
from zonk_table.game.log import Source, Step
from zonk_table.storage.pictures import Pictures

BLUE = Style.plain((170, 70, 20), (240, 240, 240))
EMBLEM, OTHER_EMBLEM = replace(BLUE, logo=6, seed=1), replace(BLUE, logo=6, seed=2)
FIRST, LATER = throw((2, 3, 6, 4), style=EMBLEM)[0], throw((6, 5, 6, 1, 2), style=EMBLEM, seed=7)[0]


def seen(reader, picture):
    reading = reader.read(picture, 48)
    return sorted(die.value for die in reading.dice) if reading.sure else None


@pytest.mark.parametrize("value", [1, 6])
def test_a_logo_is_unsure_until_it_is_explained_and_is_then_remembered(tmp_path, value):
    reader = TableReader(tmp_path)
    assert [die.sure for die in reader.read(FIRST, 48).dice].count(False) == 1
    reader.learn(1, FIRST, 48, [2, 3, value, 4])
    assert seen(reader, LATER) == seen(TableReader(tmp_path), LATER) == sorted([value, 5, value, 1, 2])
    assert seen(reader, throw((6, 2), style=OTHER_EMBLEM)[0]) is None


def test_the_newest_word_on_a_logo_holds(tmp_path):
    reader = TableReader(tmp_path)
    reader.learn(1, FIRST, 48, [2, 3, 1, 4])
    reader.learn(2, LATER, 48, [6, 5, 6, 1, 2])
    assert seen(reader, FIRST) == [2, 3, 4, 6]
    reader.forget(2)
    assert seen(reader, FIRST) == [1, 2, 3, 4]


@pytest.mark.parametrize("value", range(1, 7))
def test_no_correction_changes_what_pips_mean(tmp_path, value):
    reader, picture = TableReader(tmp_path), throw((value,), style=BLUE)[0]
    reader.learn(1, picture, 48, [value % 6 + 1])
    assert seen(reader, picture) == [value] and not list(tmp_path.iterdir())


def test_a_correction_that_may_be_about_another_die_teaches_nothing(tmp_path):
    reader = TableReader(tmp_path)
    reader.learn(1, FIRST, 48, [2, 5, 6, 4])
    others = [(die.x, die.y) for die in read_dice(FIRST, 48).dice if not die.logo]
    reader.learn(2, FIRST, 48, [2, 5, 4], thrown=others)
    assert seen(reader, FIRST) is None


def thrown(dice):
    return e.Thrown(2, 0, dice, len(dice), picture=2)


ASKED = (Source.CAMERA, e.Asked(2, "unreadable", (2, 3, 4), (1,), 4, picture=2))
COUNTED, CORRECTED = (Source.CAMERA, thrown((1, 2, 3, 4))), (Source.PHONE, thrown((2, 3, 4, 6)))
UNDONE = (Source.BUTTON, e.Undone("throw"))


@pytest.mark.parametrize(
    ("story", "values"),
    [
        ([COUNTED], None),
        ([COUNTED, CORRECTED], [2, 3, 4, 6]),
        ([COUNTED, CORRECTED, UNDONE], None),
        ([ASKED, (Source.BUTTON, thrown((1, 2, 3, 4)))], [1, 2, 3, 4]),
        ([ASKED, (Source.TIMER, thrown((1, 2, 3, 4)))], None),
        ([CORRECTED], [2, 3, 4, 6]),
    ],
    ids=["by the camera", "corrected", "undone", "agreed to", "timed out", "typed"],
)
def test_only_a_players_word_teaches(tmp_path, story, values):
    reader, pictures = TableReader(tmp_path), Pictures(tmp_path / "pictures")
    pictures.put(2, to_jpeg(FIRST), {"die_px": 48})
    teacher = LogoTeacher(reader, pictures)
    for number, (source, event) in enumerate(story, 2):
        teacher.stepped(Step(number, source, (event,)), view=None)
    assert seen(reader, FIRST) == values


@pytest.fixture
def weights(tmp_path):
    return shutil.copytree(SHIPPED.finder.file.parent, tmp_path / "weights")


def test_the_owners_weights_are_used(tmp_path, weights):
    content = (weights / "finder.onnx").read_bytes()
    # The last tensor in the file is the finder's bias. Far below zero, it finds nothing.
    start = content.rindex(b".bias") + len(b".bias") + 2
    (weights / "finder.onnx").write_bytes(content[:start] + np.full(4, -99, "<f4").tobytes() + content[start + 16 :])
    reader = TableReader(tmp_path)
    assert (reader.has_own_weights, reader.problems, seen(reader, throw()[0])) == (True, [], [])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("weights/classifier.onnx", b"rubbish", "classifier.onnx is damaged"),
        ("weights/classifier.onnx", b"", "classifier.onnx is damaged"),
        ("weights/classifier.onnx", SHIPPED.finder.file.read_bytes(), "does not suit this version"),
        ("logos.json", b'{"version": 1, "lessons": [{}]}', "logos.json is damaged"),
    ],
    ids=["rubbish", "empty", "another network", "logos"],
)
def test_what_cannot_be_used_is_named_and_the_table_still_reads(tmp_path, weights, name, content, cause):
    (tmp_path / name).write_bytes(content)
    reader = TableReader(tmp_path)
    assert cause in " ".join(reader.problems) and seen(reader, throw()[0]) == [1, 2, 3, 4, 5, 6]
