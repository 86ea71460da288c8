"""Turns labelled photographs into scenes like the rendered ones, and into backgrounds to render dice on."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import cv2
import numpy as np
import skimage.data
from numpy.random import Generator

from vision.frame import Image
from vision.reader.classifier import VIEWS, Candidate, look
from vision.reader.model import SHIPPED, TILT
from vision.reader.pyramid import Pyramid
from vision.reader.reading import LEAST_DIE_PX, read_dice
from vision.recordings.photos import load_photo
from vision.recordings.recording import LabelledPhoto
from vision.sim.camera import DIE_PX
from vision.sim.scenes import Label, LabelledScene

STOCK = "astronaut brick camera chelsea coffee coins grass gravel hubble_deep_field rocket text"
"""Photographs without dice that come with scikit-image, all CC0 or in the public domain."""
AGREED = 0.6
"""The reader agrees with a label when it gives its value this chance."""
NEIGHBOURS = 5
DICE_ACROSS = 20
"""How many dice wide a picture is taken to be, when it has none."""


def real_scenes(photos: Iterable[LabelledPhoto]) -> list[LabelledScene]:
    """Each is scaled until its dice are as large as the rendered ones."""
    scenes = []
    for photo in photos:
        picture = load_photo(photo.path)
        die_px = photo.die_px or max(picture.shape) / DICE_ACROSS
        dice = [Label(x, y, die_px, value) for x, y, value in photo.dice]
        if photo.boxed and dice:
            dice = _on_top_faces(picture, dice)
            die_px = float(np.median([die.die_px for die in dice]))
        dice = _with_tilts(picture, dice)
        scale = DIE_PX / max(die_px, LEAST_DIE_PX)
        dice = [
            replace(d, x=(d.x + 0.5) * scale - 0.5, y=(d.y + 0.5) * scale - 0.5, die_px=d.die_px * scale) for d in dice
        ]
        scenes.append(LabelledScene(cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), dice))
    return scenes


def _with_tilts(picture: Image, dice: list[Label]) -> list[Label]:
    """Photographed dice are taken to lie flat, so the tilt that the reader sees in them is a flat die's."""
    places = [Candidate(die.x, die.y, die.die_px, heat=1) for die in dice]
    look(SHIPPED.classifier, Pyramid(picture), places, VIEWS[:2])
    return [replace(die, flat_tilt=tuple(place.mean[TILT])) for die, place in zip(dice, places, strict=True)]


def _on_top_faces(picture: Image, boxes: list[Label]) -> list[Label]:
    """Moves labels from the middle of whole dice to their top faces, with the help of the reader as it is now.

    A die that the reader gets right takes the reader's place and size. The others move as their neighbours did.
    Dice that it finds and nobody labelled are marked as not shown, so that they are not taught as "no die".
    """
    pyramid = Pyramid(picture)

    def refined(labels: list[Label]) -> list[Label]:
        places = [Candidate(label.x, label.y, label.die_px, heat=1) for label in labels]
        for views in (VIEWS[:1], VIEWS[1:3]):
            look(SHIPPED.classifier, pyramid, places, views)
        return [
            replace(label, x=place.x, y=place.y, die_px=place.die_px, exact=True)
            if place.mean[label.value] > AGREED and math.hypot(place.x - box.x, place.y - box.y) < box.die_px / 2
            else replace(label, exact=False)
            for box, label, place in zip(boxes, labels, places, strict=True)
        ]

    def as_neighbours(box: Label) -> Label:
        nearest = sorted(moves, key=lambda move: math.hypot(move[0].x - box.x, move[0].y - box.y))[:NEIGHBOURS]
        dx, dy, die_px = np.median([(new.x - old.x, new.y - old.y, new.die_px) for old, new in nearest], 0).tolist()
        return replace(box, x=box.x + dx, y=box.y + dy, die_px=die_px)

    labels = refined(boxes)
    if moves := [(box, label) for box, label in zip(boxes, labels, strict=True) if label.exact]:
        labels = refined([label if label.exact else as_neighbours(label) for label in labels])
    size = max(boxes[0].die_px, LEAST_DIE_PX)
    reading = read_dice(picture, size)
    height, width = picture.shape[:2]
    # People label a die that the picture's edge cuts by what they know of it, and not by what shows.
    labels = [d if min(d.x, d.y, width - d.x, height - d.y) > size / 3 else replace(d, shown=0) for d in labels]
    return labels + [
        Label(die.x, die.y, size, die.value, shown=0)
        for die in reading.dice
        if all(math.hypot(die.x - label.x, die.y - label.y) > size for label in labels)
    ]


def real_backgrounds(rng: Generator, scenes: Iterable[LabelledScene]) -> list[Image]:
    """Squares that hold no part of a die, from these scenes and the STOCK. Real things teach best what is not a die."""
    backgrounds = [square for scene in scenes for square in _empty_squares(rng, scene, 4, 7 * DIE_PX)]
    for name in STOCK.split():
        picture = getattr(skimage.data, name)()
        picture = cv2.cvtColor(picture, cv2.COLOR_RGB2BGR if picture.ndim == 3 else cv2.COLOR_GRAY2BGR)
        for square in _empty_squares(rng, LabelledScene(picture, []), 150, math.inf):
            tint = rng.uniform(0.5, 1.1, 3) if rng.random() < 0.6 else 1
            backgrounds.append(np.clip(square * tint, 0, 255).astype(np.uint8))
    return backgrounds


def _empty_squares(rng: Generator, scene: LabelledScene, tries: int, largest_px: float) -> Iterator[Image]:
    height, width = scene.picture.shape[:2]
    largest = min(height, width, largest_px)
    for side in np.geomspace(min(3 * DIE_PX, largest), largest, tries).astype(int):
        left, top = rng.integers(width - side + 1), rng.integers(height - side + 1)
        reach = side / 2 + 1.4 * DIE_PX
        if all(max(abs(d.x - left - side / 2), abs(d.y - top - side / 2)) > reach for d in scene.dice):
            yield scene.picture[top : top + side, left : left + side]
