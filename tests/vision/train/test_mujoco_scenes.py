import math
import sys
from ctypes.util import find_library

import numpy as np
import pytest

from vision import read_dice
from vision.sim.layouts import DIE_PX

if sys.platform == "linux" and not find_library("OSMesa"):
    pytest.skip("MuJoCo needs `sudo apt install libosmesa6`", allow_module_level=True)
rendering = pytest.importorskip("vision.sim.mujoco_scenes", reason="MuJoCo comes with pip install '.[film]'")


def test_the_labels_say_what_the_pictures_show():
    agreed, cocked = [], []
    for scene in rendering.mujoco_scenes(np.random.default_rng(3), 20):
        found = read_dice(scene.picture, DIE_PX).dice
        for label in (label for label in scene.dice if label.shown == 1):
            there = [die for die in found if math.hypot(die.x - label.x, die.y - label.y) < DIE_PX / 6]
            if label.leaning:
                cocked.append(math.dist(label.tilt, label.flat_tilt))
            else:
                agreed.append([die.value for die in there] == [label.value])
                assert label.tilt == pytest.approx(label.flat_tilt)
    assert len(agreed) > 50 and np.mean(agreed) > 0.9
    assert len(cocked) > 5 and min(cocked) > 0.2
