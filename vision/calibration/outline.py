"""Finds the top of the tray's wall around some dice."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.calibration.floor import BESIDE_FLOOR_DICE, find_floor
from vision.calibration.folding import find_folding_tray
from vision.calibration.shapes import box_normals, corners_of, depth, oval_of, ring, sides_of
from vision.calibration.tray import Polygon
from vision.frame import Image, Point

WORK_DIE_PX = 16
WALL_DICE = 1.4  # how far outside the floor the top of the wall can appear
RIM_DICE = 0.3  # from the outer edge of a usual wall to its middle
ROUND_SIDES = 16


def find_outline(image: Image, dice: Sequence[Point], die_px: float) -> Polygon | None:
    """The top of the wall, as a convex polygon; None when nothing encloses the dice."""
    height, width = image.shape[:2]
    scale = min(WORK_DIE_PX / die_px, 1000 / max(width, height))
    die = die_px * scale
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    places = np.array(dice or [(width / 2, height / 2)], np.float32) * np.float32(scale)
    corners = find_folding_tray(small, places, die)
    if corners is None:
        corners = _around_floor(small, places, die)
    if corners is None:
        return None
    view = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    _, corners = cv2.intersectConvexConvex(cv2.convexHull(((corners + 0.5) / scale).astype(np.float32)), view)
    return tuple((float(x), float(y)) for x, y in cv2.convexHull(corners.round().astype(np.int32)).reshape(-1, 2))


def _around_floor(picture: Image, dice: Image, die: float) -> Image | None:
    edges = _edges(picture)
    floor = find_floor(picture, edges, dice, die)
    if floor is None:
        return None
    # Dice that lie along the wall hide the floor's edge, but they are in the tray all the same.
    inside = [place for place in dice if depth(floor, place) > -BESIDE_FLOOR_DICE * die]
    oval = oval_of(floor, die)
    normals = box_normals(floor, die) if oval is None else ring(ROUND_SIDES)
    floor = cv2.convexHull(np.vstack([floor if oval is None else oval, *inside])).reshape(-1, 2)
    if normals is None:
        normals, _ = sides_of(floor, die)
    reach = (floor @ normals.T).max(axis=0)
    corners = corners_of(normals, reach)
    sides = zip(np.roll(corners, 1, axis=0), corners, normals, strict=True)
    walls = np.array([_wall_width(edges, start, end, normal, die) for start, end, normal in sides])
    # The short sides of a round tray are too noisy to judge one by one.
    return corners_of(normals, reach + (walls if len(walls) == 4 else np.median(walls)))


def _edges(image: Image) -> Image:
    """How quickly the colour changes. Lightness counts half, so that a shadow is a weaker edge than a wall."""
    lab = cv2.cvtColor(cv2.medianBlur(image, 3), cv2.COLOR_BGR2Lab)
    lab = cv2.GaussianBlur(lab * np.array((0.5, 1, 1), np.float32), (0, 0), 0.7)
    squares = cv2.Sobel(lab, cv2.CV_32F, 1, 0) ** 2 + cv2.Sobel(lab, cv2.CV_32F, 0, 1) ** 2
    return np.asarray(np.sqrt(squares.sum(axis=2)) / 8)


def _wall_width(edges: Image, start: Image, end: Image, normal: Image, die: float) -> float:
    """From the floor to the top of the wall, which ends at the outermost line that runs along this side."""
    offsets = np.arange(0, WALL_DICE * die + 2)
    along = start + np.linspace(0.1, 0.9, 40)[:, None] * (end - start)
    places = (along + offsets[:, None, None] * normal).astype(np.float32)
    profile = np.median(cv2.remap(edges, places[..., 0], places[..., 1], cv2.INTER_LINEAR), axis=1)
    middle = profile[1:-1]
    lines = np.flatnonzero((middle >= profile[:-2]) & (middle > profile[2:]) & (middle >= 0.35 * profile.max()))
    outer = float(offsets[lines[-1] + 1]) if len(lines) else 0.0
    return max(outer - RIM_DICE * die, outer / 2, 1.0)
