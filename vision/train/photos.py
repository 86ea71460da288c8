"""Turns labelled photographs into scenes like the drawn ones, and into grounds to draw on."""

from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np
import skimage.data
from numpy.random import Generator

from vision.frame import Image
from vision.recordings.photos import load_photo
from vision.recordings.recording import Recording
from vision.sim.scenes import DIE_PX, Label, Scene

STOCK = (
    "astronaut",
    "brick",
    "camera",
    "chelsea",
    "coffee",
    "coins",
    "grass",
    "gravel",
    "hubble_deep_field",
    "rocket",
    "text",
)
"""Photographs without dice that come with scikit-image, all CC0 or in the public domain."""


def real_scenes(folders: Iterable[Path]) -> list[Scene]:
    scenes = []
    for photo in (photo for folder in folders for photo in Recording(folder).photos()):
        if photo.placed and photo.trusted:
            scale = DIE_PX / photo.die_px
            picture = cv2.resize(load_photo(photo.path), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            dice = [
                Label((x + 0.5) * scale - 0.5, (y + 0.5) * scale - 0.5, DIE_PX, value) for x, y, value in photo.dice
            ]
            scenes.append(Scene(picture, dice))
    return scenes


def real_grounds(rng: Generator, scenes: Iterable[Scene]) -> list[Image]:
    """Squares of the photographs that hold no part of a die."""
    grounds = []
    for scene in scenes:
        height, width = scene.picture.shape[:2]
        for _ in range(4):
            side = int(min(height, width, DIE_PX * rng.uniform(3, 7)))
            left, top = rng.integers(width - side + 1), rng.integers(height - side + 1)
            reach = side / 2 + 1.4 * DIE_PX
            if all(max(abs(d.x - left - side / 2), abs(d.y - top - side / 2)) > reach for d in scene.dice):
                grounds.append(scene.picture[top : top + side, left : left + side])
    return grounds


def stock_grounds(rng: Generator) -> list[Image]:
    """Real things are the best teacher of what is not a die."""
    grounds = []
    for name in STOCK:
        picture = getattr(skimage.data, name)()
        picture = cv2.cvtColor(picture, cv2.COLOR_RGB2BGR if picture.ndim == 3 else cv2.COLOR_GRAY2BGR)
        height, width = picture.shape[:2]
        for _ in range(150):
            side = int(np.exp(rng.uniform(np.log(90), np.log(min(height, width)))))
            left, top = rng.integers(width - side + 1), rng.integers(height - side + 1)
            tint = rng.uniform(0.5, 1.1, 3) if rng.random() < 0.6 else 1
            grounds.append(np.clip(picture[top : top + side, left : left + side] * tint, 0, 255).astype(np.uint8))
    return grounds
