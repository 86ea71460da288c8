"""What players said about the table's pictures: by typing a throw, correcting one, or agreeing with a guess."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2

from vision.frame import Image
from vision.reader.reading import Read
from zonk_table.game import events as e
from zonk_table.game.log import Source, Step
from zonk_table.game.scoring import Dice
from zonk_table.table.inputs import Photo

JPEG_QUALITY = 90


@dataclass(frozen=True, slots=True)
class Correction:
    """The throw in a picture was `dice`. The table had taken it for `read`, which is None if it had not counted it."""

    dice: Dice
    read: Dice | None = None


def typed_photo(picture: Image, die_px: float | None, read: Read) -> Photo:
    """The picture to store with a typed throw, which is one that the camera missed."""
    reading = read(picture, die_px)
    jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()
    dice = [[die.x, die.y, die.value] for die in reading.dice]
    return Photo(jpeg, {"die_px": reading.die_px, "sure": reading.sure, "dice": dice, "typed": True})


def corrections_in(steps: Iterable[Step]) -> dict[int, Correction]:
    """By picture. What was undone is left out, and so is a correction that gives only some of a throw's dice."""
    read: dict[int, Dice] = {}
    corrections: dict[int, Correction] = {}
    for step in _not_undone(steps):
        for event in step.events:
            if isinstance(event, e.Asked) and event.picture:
                read.setdefault(event.picture, event.dice + event.guessed)
            elif isinstance(event, e.Thrown) and event.picture:
                if step.source in (Source.CAMERA, Source.TIMER):
                    read.setdefault(event.picture, event.dice)
                elif len(event.dice) == event.count:
                    corrections[event.picture] = Correction(event.dice, read.get(event.picture))
    return corrections


def _not_undone(steps: Iterable[Step]) -> list[Step]:
    kept: list[Step] = []
    for step in steps:
        if isinstance(step.events[0], e.Undone):
            del kept[-1:]
        elif not step.hidden:
            kept.append(step)
    return kept
