"""How often calibration finds a folding hexagonal tray: python -m tests.bench.trays FOLDER [SHEET.jpg]

The photographs have no labelled outlines, so whether an outline follows the rim is judged by eye, on the sheet.
"""

import sys
from pathlib import Path

import cv2
import numpy as np

from vision.calibration.survey import NO_TRAY, propose

TILE_PX, COLUMNS = 260, 10


def tile(picture, outline, name):
    if outline:
        cv2.polylines(picture, [np.int32(outline)], True, (0, 255, 255), 4)
    scale = TILE_PX / max(picture.shape)
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    square = np.pad(small, [(0, TILE_PX - side) for side in small.shape[:2]] + [(0, 0)])
    return cv2.putText(square, name, (4, TILE_PX - 8), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (255, 255, 255), 2)


def main(folder, sheet=None):
    tiles, missed = [], []
    for path in sorted(Path(folder).rglob("*.jpg")):
        survey = propose(picture := cv2.imread(str(path)))
        if is_missed := NO_TRAY in survey.warnings:
            missed.append(path.name)
        tiles.append(tile(picture, None if is_missed else survey.calibration.tray, path.stem))
    print(f"A tray was found in {len(tiles) - len(missed)} of {len(tiles)} photographs. Missed: {missed}")
    if sheet:
        tiles += [tiles[0] * 0] * (-len(tiles) % COLUMNS)
        cv2.imwrite(sheet, np.vstack([np.hstack(tiles[at : at + COLUMNS]) for at in range(0, len(tiles), COLUMNS)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
