"""Tests the reader on labelled pictures. `zonk check`, the tests and the benchmark all count in this way."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from vision.reader.reading import Read, Reading, read_dice
from vision.recordings.photos import read_photo
from vision.recordings.recording import LabelledDie, LabelledPhoto

# How far a die may be from its label, in die widths. The middle of a box is further from the top face.
REACH, BOX_REACH = 0.5, 0.75


@dataclass(frozen=True, slots=True)
class CheckedPhoto:
    photo: LabelledPhoto
    reading: Reading

    @property
    def missed(self) -> list[LabelledDie]:
        """The labelled dice that were not read with their value, and in their place if that is known."""
        photo, left, missed = self.photo, list(self.reading.dice), []
        reach = (BOX_REACH if photo.boxed else REACH) * photo.die_px if photo.placed and photo.die_px else math.inf
        for x, y, value in photo.dice:
            near = [die for die in left if die.value == value and math.hypot(die.x - x, die.y - y) <= reach]
            if near:
                left.remove(min(near, key=lambda die: math.hypot(die.x - x, die.y - y)))
            else:
                missed.append((x, y, value))
        return missed

    @property
    def right(self) -> bool:
        """Every die is found, and nothing is invented."""
        return not self.missed and (self.photo.partial or len(self.reading.dice) == len(self.photo.dice))

    def describe(self) -> str:
        expected = sorted(value for *_, value in self.photo.dice)
        read = sorted(die.value for die in self.reading.dice)
        notes = ["in other places"] * (expected == read and not self.right) + ["not sure"] * (not self.reading.sure)
        return ", ".join([f"expected {_listed(expected)}", f"read {_listed(read)}", *notes])


def _listed(values: list[int]) -> str:
    return " ".join(map(str, values)) or "no dice"


def check_photo(photo: LabelledPhoto, read: Read = read_dice, *, tell_size: bool = True) -> CheckedPhoto:
    """Raises ZonkError if the picture cannot be opened."""
    return CheckedPhoto(photo, read_photo(photo.path, read, photo.die_px if tell_size else None))


class Totals:
    def __init__(self, checked: Sequence[CheckedPhoto]) -> None:
        self.pictures = len(checked)
        self.right = sum(one.right for one in checked)
        self.unsure = sum(not one.reading.sure for one in checked)
        self.sure_but_wrong = sum(one.reading.sure and not one.right for one in checked)
        self.dice = sum(len(one.photo.dice) for one in checked)
        self.dice_right = self.dice - sum(len(one.missed) for one in checked)

    def describe(self) -> str:
        return (
            f"{self.right} of {self.pictures} pictures right ({self.right / max(self.pictures, 1):.1%}), "
            f"{self.pictures - self.right} wrong, {self.unsure} unsure, {self.sure_but_wrong} sure but wrong; "
            f"{self.dice_right} of {self.dice} dice right"
        )
