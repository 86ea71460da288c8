"""Turns labelled photographs into scenes like the drawn ones, and into grounds to draw on."""

from collections.abc import Iterable
from pathlib import Path

import cv2
from numpy.random import Generator

from vision.frame import Image
from vision.photos import load_photo
from vision.recordings import Recording
from vision.sim.scenes import DIE_PX, Label, Scene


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
        for _ in range(6):
            side = int(min(height, width, DIE_PX * rng.uniform(3, 7)))
            left, top = rng.integers(width - side + 1), rng.integers(height - side + 1)
            reach = side / 2 + 1.4 * DIE_PX
            if all(max(abs(d.x - left - side / 2), abs(d.y - top - side / 2)) > reach for d in scene.dice):
                grounds.append(scene.picture[top : top + side, left : left + side])
    return grounds
