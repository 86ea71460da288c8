"""How many photos the reader gets wholly right: python -m tests.bench.accuracy [FOLDER]"""

import sys
from pathlib import Path

import cv2
import numpy as np

from tests.vision.drawn import lying
from tests.vision.marks import PUBLIC_DICE, mark, set_aside
from vision import read_dice
from vision.recordings.labelled import open_labelled
from zonk_table.base.errors import ZonkError


def report(title, photos, *, tell_size=True, list_faults=True):
    marks, faults = mark([photo for photo in photos if photo.trusted], tell_size=tell_size)
    print(f"{title}, die size {'given' if tell_size else 'found by the reader'}:")
    for group, totals in sorted(marks.items()):
        print(f"  {group:18}{totals.describe()}")
    for fault in faults if list_faults else ():
        print(f"  wrong: {fault}")


def cocked():
    rng = np.random.default_rng(0)
    for how in ("flat", "leaning", "stacked"):
        unsure = sum(not read_dice(lying(how, rng), 48).sure for _ in range(200))
        print(f"Rendered {how} dice: {unsure} of 200 pictures unsure")


def main(folder):
    cv2.setNumThreads(1)
    cocked()
    if not folder and not PUBLIC_DICE.is_dir():
        print(f"Accuracy: skipped, as {PUBLIC_DICE} is absent. Name a folder of recordings instead.")
        return
    photos = open_labelled(folder or PUBLIC_DICE / "check").photos
    for tell_size in (True, False):
        report(folder or "check", photos, tell_size=tell_size)
    if not folder:
        report("check-more", open_labelled(PUBLIC_DICE / "check-more").photos)
        report("The quarter of train-more that is set aside", set_aside(PUBLIC_DICE), list_faults=False)


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]) if len(sys.argv) > 1 else None)
    except ZonkError as error:
        sys.exit(str(error))
