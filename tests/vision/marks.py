"""Marks the reader against a folder of labelled pictures."""

import math
from collections import Counter, defaultdict
from pathlib import Path

from vision import read_dice
from vision.recordings.photos import load_photo

PUBLIC_DICE = Path(__file__).resolve().parents[3] / "shared" / "dice"
PUBLIC_PHOTOS = PUBLIC_DICE / "check"
SET_ASIDE = {"wiktoriakeller", "martinvisser", "sciman101", "fcant"}
"""Sources whose pictures and faults are never looked at, so that their marks show how the reader does on new dice."""


def is_right(reading, photo):
    """Every die is found, with its value and within half its width, and nothing is invented."""
    if sorted(die.value for die in reading.dice) != sorted(value for *_, value in photo.dice):
        return False
    return not photo.placed or all(
        any(die.value == value and math.hypot(die.x - x, die.y - y) <= photo.die_px / 2 for die in reading.dice)
        for x, y, value in photo.dice
    )


def mark(photos, *, tell_size=True):
    """Counts by tier, and again for the sources set aside; and the paths of the photos read wrongly."""
    marks, faults = defaultdict(Counter), []
    for photo in photos:
        reading = read_dice(load_photo(photo.path), photo.die_px if tell_size else None)
        right = is_right(reading, photo)
        for group in [photo.tier] + [f"{photo.tier}, set aside"] * (photo.path.parent.name in SET_ASIDE):
            marks[group].update(
                photos=1, right=right, unsure=not reading.sure, sure_but_wrong=reading.sure and not right
            )
        if not right:
            faults.append(photo.path)
    return marks, faults
