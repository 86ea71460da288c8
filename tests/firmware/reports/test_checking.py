"""Reports as tests, with the outcome that a user has written down."""

import shutil
from dataclasses import replace
from zipfile import ZipFile

import pytest

from firmware.replay.checking import check_reports
from firmware.replay.outcome import load_outcome
from vision import read_dice
from zonk_table.base.errors import MalformedError

TRUTH = "throw 1 2 4 6\nthrow 2 2 3 3 4 6\n"


def outcome(tmp_path, text):
    (tmp_path / "r.txt").write_text(text, "utf-8")
    return load_outcome(tmp_path / "r.txt")


def test_an_outcome_may_be_written_loosely(tmp_path):
    text = "\ufeff# Ada\r\nThrow: 6, 1,2 # soft\r\n\r\n\tOUT\r\nquestion\noffer 122456\nuntil 14,5 s"
    assert outcome(tmp_path, text) == (["throw 1 2 6", "out", "question", "offer 1 2 2 4 5 6"], 14.5)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("out\nthrow 1 7", "line 2"),
        ("throw", "line 1"),
        ("bank 150", "is not like"),
        ("out\nuntil 3\nuntil 4", "second `until`"),
        ("# later", "write `nothing`"),
        ("nothing\nout", "also something else"),
    ],
)
def test_a_bad_outcome_names_its_fault(tmp_path, text, words):
    with pytest.raises(MalformedError, match=words):
        outcome(tmp_path, text)


def test_only_wrong_reports_are_named(zonk, filmed, tmp_path):
    outcomes = {"right": TRUTH, "early": "nothing\nuntil 2", "wrong": "throw 1 2 4 5", "garbled": "?", "new": None}
    for name, text in outcomes.items():
        shutil.copy(filmed[0], tmp_path / f"{name}.zip")
        if text:
            (tmp_path / f"{name}.txt").write_text(text)
    ZipFile(tmp_path / "export.zip", "w").close()
    status, out, errors = zonk("check", tmp_path)
    assert out.splitlines() == [
        f"{tmp_path / 'wrong.zip'}: expected throw 1 2 4 5; got throw 1 2 4 6, throw 2 2 3 3 4 6",
        "Left out: 1 report that could not be read",
        "Left out: 1 report with no outcome written down (for NAME.zip, write NAME.txt)",
        "2 of 3 reports right, 1 wrong",
    ]
    assert status == 1 and "garbled.txt, line 1" in errors
    assert zonk("check", tmp_path / "early.zip")[:2] == (0, "1 of 1 reports right, 0 wrong\n")
    assert zonk("check", tmp_path / "new.zip")[0] == 1


def test_the_faces_are_read_again_so_a_changed_reader_changes_the_result(filmed, tmp_path, capsys):
    def sixes_as_fours(image, die_px):
        reading = read_dice(image, die_px)
        return replace(reading, dice=tuple(replace(die, value=4) if die.value == 6 else die for die in reading.dice))

    shutil.copy(filmed[0], tmp_path / "r.zip")
    (tmp_path / "r.txt").write_text(TRUTH)
    assert check_reports([tmp_path / "r.zip"], sixes_as_fours).wrong == 1
    assert "got throw 1 2 4 4" in capsys.readouterr().out
