"""A table meets dice with a logo for the 6, through the whole program."""

from dataclasses import replace

import pytest

from tests.firmware.running import Running
from vision.sim.style import Style

LOGO_DICE = replace(Style.plain((170, 70, 20), (240, 240, 240)), logo=6, seed=1)
FIRST, LATER = [1, 2, 3, 3, 4, 6], [2, 2, 3, 5, 6, 6]


@pytest.mark.parametrize("told_by", ["typing", "correcting"])
def test_a_logo_is_asked_about_once_and_known_after_a_restart(tmp_path, monkeypatch, told_by):
    monkeypatch.setattr(Style, "plain", lambda *_: LOGO_DICE)
    with Running(tmp_path) as table:
        table.start()
        table.film(table.scene.wait(0.6), table.scene.throw(FIRST), table.scene.wait(2))
        question = table.game["question"]
        assert question["text"].startswith("Was that a throw of 1 ")
        if told_by == "typing":
            table.act("roll", dice=FIRST)
        else:
            table.act("answer", question=question["id"], option="count")
            table.act("correct", throw=table.game["throw"]["id"], dice=FIRST)
    with Running(tmp_path) as table:
        table.start()
        table.film(table.scene.wait(0.6), table.scene.throw(LATER), table.scene.wait(2))
        assert (table.game["question"], table.game["throw"]["dice"]) == (None, LATER)
