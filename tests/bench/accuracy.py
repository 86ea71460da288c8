"""How many photos the reader gets wholly right: python -m tests.bench.accuracy [FOLDER]"""

import sys
from pathlib import Path

import cv2
import numpy as np

from tests.vision.drawn import lying
from tests.vision.marks import PUBLIC_PHOTOS, SET_ASIDE, mark
from vision import read_dice
from vision.recordings.recording import Recording
from zonk_table.errors import ZonkError


def main(folder):
    cv2.setNumThreads(1)
    photos = [photo for photo in Recording(folder).photos() if photo.trusted]
    for tell_size in (True, False):
        marks, faults = mark(photos, tell_size=tell_size)
        print("Die size given:" if tell_size else "Die size found by the reader:")
        for group, n in sorted(marks.items()):
            print(
                f"  {group:18}{n['right']:4}/{n['photos']:<4} right ({n['right'] / n['photos']:6.1%})"
                f"{n['unsure']:4} unsure{n['sure_but_wrong']:4} sure but wrong"
            )
        for path in faults:
            if path.parent.name not in SET_ASIDE:
                print(f"  wrong: {path}")


def cocked():
    rng = np.random.default_rng(0)
    for how in ("flat", "leaning", "stacked"):
        unsure = sum(not read_dice(lying(how, rng), 48).sure for _ in range(200))
        print(f"Rendered {how} dice: {unsure} of 200 pictures unsure")


if __name__ == "__main__":
    cocked()
    if len(sys.argv) == 1 and not PUBLIC_PHOTOS.is_dir():
        print(f"Accuracy: skipped, as {PUBLIC_PHOTOS} is absent. Name a folder of recordings instead.")
    else:
        try:
            main(Path(sys.argv[1]) if len(sys.argv) > 1 else PUBLIC_PHOTOS)
        except ZonkError as error:
            sys.exit(str(error))
