"""The fixtures that need a camera. make.py runs this inside release 0.1.0, whose modules it imports."""

import shutil
import sys
from pathlib import Path

import cv2
from zonk_table.findings import Doubt
from zonk_table.store import Store

from tests.vision.filmed import Filmed
from tests.zonk_table.story import Story
from vision.sim.footage import Scene

SIZE, FPS = (800, 450), 15


def film_a_turn(out):
    """Leaves rendered pictures in the data folder, and a clip of the first throw."""
    scene = Scene(12, SIZE, fps=FPS)
    scene.calibration.save(out / "zonk/calibration.json")
    clip = cv2.VideoWriter(str(out / "throw.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), FPS, SIZE)
    with Store(out / "zonk") as store:
        film = Filmed(scene, store)
        film.start()
        for move in (scene.wait(0.5), scene.throw((1, 2, 3, 4, 5, 3)), scene.wait(1.5)):
            for frame in move:
                clip.write(frame.full())
                film.see(frame)
        film.play(scene.hold((1, 5)), scene.wait(0.6), scene.throw((1, 2, 4, 6)), scene.wait(2))
        assert film.table.act({"type": "bank"})["players"][0]["rounds"] == [250]
        film.table.start({"players": ["Ada", "Bo"]})  # a game in which nobody throws
    clip.release()


def ask_questions(data, preset):
    """The last question stays open."""
    story = Story(data)
    story.start("Bo", "Cy", preset=preset)
    story.see_doubt(Doubt.MISSING, (1, 1, 1, 2, 3))
    story.answer("in_hand")
    story.see_throw(5)
    story.bank()
    story.see_doubt(Doubt.MISSING, (1, 2, 3, 4, 4))
    story.answer("out_of_tray")
    story.see_doubt(Doubt.COCKED, (1, 1, 1, 2, 3), (4,))
    story.store.close()
    shutil.rmtree(data / "pictures")  # the Story's stand-ins are not pictures


if __name__ == "__main__":
    out = Path(sys.argv[1])
    ask_questions(out / "zonk", "zonk")
    film_a_turn(out)
    ask_questions(out / "zilch", "zilch")
