"""Rendered pictures with known dice, for the reader's tests and benchmark."""

import math

import cv2
import numpy as np

from vision.sim.backgrounds import felt
from vision.sim.dice import Cube, draw_dice, pose
from vision.sim.style import Style

GREEN = (60, 110, 40)


def cloth(size=(480, 360), colour=GREEN, seed=1):
    return np.clip(felt(np.random.default_rng(seed), size, 48, colour), 0, 255).astype(np.uint8)


def throw(values=(1, 2, 3, 4, 5, 6), *, style=None, size=(480, 360), die_px=48, colour=GREEN, seed=1):
    """A picture of up to six dice under a camera that looks straight down, and their (x, y, value)."""
    rng = np.random.default_rng(seed)
    picture, cubes = cloth(size, colour, seed), []
    for place, value in enumerate(values):
        x, y = (np.array([place % 3 + 1, place // 3 + 1]) / (4, 3) * size + rng.uniform(-0.3, 0.3, 2) * die_px).tolist()
        view = ((x - size[0] / 2) / size[0], (y - size[1] / 2) / size[0])
        cubes.append(Cube(x, y, die_px, pose(value, rng.uniform(0, 6.3)), style or Style(), view))
    draw_dice(picture, cubes)
    return cv2.GaussianBlur(picture, (0, 0), 0.7), [(c.x, c.y, value) for c, value in zip(cubes, values, strict=True)]


def lying(how, rng):
    """A picture of 48 px dice of any style: two "flat", one "stacked" on another, or one "leaning" on a wall."""
    picture, style = cloth((400, 300)), Style.random(rng)

    def cube(x, y, die_px=48, lean=0, lift=0):
        rotation = pose(int(rng.integers(1, 7)), 0 if lean else rng.uniform(0, math.tau), lean=lean)
        return Cube(x, y, die_px, rotation, style, lift=lift)

    if how == "leaning":
        picture[:, :110], picture[:, 110:122] = (90, 140, 190), (60, 95, 130)
        cubes = [cube(154, 120, lean=rng.uniform(0.35, 0.75), lift=0.2)]
    elif how == "stacked":
        way, apart = rng.uniform(0, math.tau), rng.uniform(10, 24)
        cubes = [cube(150, 120), cube(150 + apart * math.cos(way), 120 + apart * math.sin(way), 51, lift=1)]
    else:
        cubes = [cube(150, 120), cube(212, 128)]
    draw_dice(picture, cubes)
    return cv2.GaussianBlur(picture, (0, 0), 0.7)
