"""Renders one throw into a folder, as pictures for libcamera's virtual camera, with its calibration."""

import sys
from itertools import chain
from pathlib import Path

import cv2

from tests.vision.footage import Scene

# The virtual camera gives each picture four times, at 30 frames a second.
scene = Scene(1, (1280, 720), fps=7.5)
(folder := Path(sys.argv[1], "frames")).mkdir(parents=True)
for number, frame in enumerate(chain(scene.wait(3), scene.throw([1, 2, 3, 3, 5, 6]), scene.wait(10))):
    cv2.imwrite(str(folder / f"{number:04}.jpg"), frame.full())
scene.calibration.save(folder.with_name("calibration.json"))
