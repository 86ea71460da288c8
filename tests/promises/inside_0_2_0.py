"""The fixtures that need a camera. make.py runs this inside release 0.2.0, whose modules it imports."""

import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from tests.firmware.running import Running
from tests.zonk_table.story import Story
from vision.sim.footage import Scene
from vision.sim.style import Style
from zonk_table.game.findings import Doubt

SIZE = (448, 280)
LOGO_DICE = replace(Style.plain((170, 70, 20), (240, 240, 240)), logo=6, logo_seed=1)


def film_a_turn(data):
    """Leaves rendered pictures in the data folder, and a report that begins after a throw and its hold."""
    with Running(data, scene=Scene(1, SIZE, fps=10, small=True)) as table:
        scene = table.scene
        table.start()
        table.film(scene.wait(0.3), scene.throw((1, 2, 3, 3, 5, 6)), scene.wait(0.7), scene.keep((1, 5)), scene.wait(2))
        table.wait(22)
        table.film(scene.wait(0.2), scene.throw((1, 2, 4, 6)), scene.wait(1))
        table.press("bank")
        table.wait(3)
        assert table.game["players"][0]["rounds"] == [250]
        table.report("report.zip")
        table.start()  # a game in which nobody throws
    shutil.rmtree(data / "reports")


def explain_a_logo(data, scratch):
    """The dice have a logo for the 6. Leaves what the table learnt, and a picture of a later throw."""
    with patch.object(Style, "plain", lambda *_: LOGO_DICE), Running(scratch) as table:
        scene = table.scene
        table.start()
        table.film(scene.wait(0.6), scene.throw((1, 2, 3, 3, 4, 6)), scene.wait(2))
        table.act("roll", dice=[1, 2, 3, 3, 4, 6])
        table.act("bank")
        table.film(scene.gather(), scene.throw((2, 2, 3, 5, 6, 6)), scene.wait(2))
        assert (table.game["question"], table.game["throw"]["dice"]) == (None, [2, 2, 3, 5, 6, 6])
        shutil.copy(scratch / f"pictures/{table.game['throw']['id']}.jpg", "logo-dice.jpg")
    shutil.copy(scratch / "logos.json", data)
    shutil.rmtree(scratch)


def ask_questions(data, preset):
    """The last question stays open, and the next player's throw waits behind it."""
    story = Story(data)
    story.start("Bo", "Cy", preset=preset)
    story.see_doubt(Doubt.MISSING, (1, 1, 1, 2, 3))
    story.answer("in_hand")
    story.see_throw(5)
    story.bank()
    story.see_doubt(Doubt.MISSING, (1, 2, 3, 4, 4))
    story.answer("out_of_tray")
    story.see_doubt(Doubt.MISSING, (1, 1, 1, 2, 3))
    story.see_doubt(Doubt.TOO_MANY, (2, 3, 4, 5, 5, 5))
    assert story.store.latest.state.queued
    story.store.close()
    shutil.rmtree(data / "pictures")  # the Story's stand-ins are not pictures


if __name__ == "__main__":
    os.chdir(sys.argv[1])  # a report holds the data folder's path, which must not be this computer's
    ask_questions(Path("zonk"), "zonk")
    film_a_turn(Path("zonk"))
    explain_a_logo(Path("zonk"), Path("scratch"))
    ask_questions(Path("zilch"), "zilch")
