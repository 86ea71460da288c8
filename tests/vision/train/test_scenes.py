import math
import sys
from ctypes.util import find_library

import numpy as np
import pytest

from vision import read_dice
from vision.sim.camera import DIE_PX

if sys.platform == "linux" and not find_library("OSMesa"):
    pytest.skip("MuJoCo needs `sudo apt install libosmesa6`", allow_module_level=True)
rendering = pytest.importorskip("vision.sim.scenes", reason="MuJoCo comes with pip install '.[film]'")


def test_the_labels_say_what_the_pictures_show():
    agreed, cocked = [], []
    for scene in rendering.random_scenes(np.random.default_rng(3), [rendering.COCKED_IN_A_TRAY] * 30):
        found = read_dice(scene.picture, DIE_PX).dice
        for label in (label for label in scene.dice if label.shown == 1):
            there = [die for die in found if math.hypot(die.x - label.x, die.y - label.y) < DIE_PX / 6]
            if label.leaning:
                cocked.append(math.dist(label.tilt, label.flat_tilt))
            elif not (label.logo or label.unclear):
                agreed.append([die.value for die in there] == [label.value])
                assert label.tilt == pytest.approx(label.flat_tilt, abs=0.08)
    assert len(agreed) > 50 and np.mean(agreed) > 0.9
    assert len(cocked) > 5 and min(cocked) > 0.2
