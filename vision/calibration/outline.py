"""Finds the tray around some dice: first its floor, as the plain region they lie on, then the top of its wall."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from vision.calibration.tray import Point, Polygon
from vision.frame import Image

WORK_DIE_PX = 16
EDGE_LEVELS = 1.5 * 1.3 ** np.arange(13)  # in Lab units a pixel
STEADY_LEVELS = 3
STEADY_GROWTH = 1.12
LEAST_FLOOR_DICE = 12  # in area
LEAST_SOLIDITY = 0.6
MOST_OFF_PICTURE = 0.45  # of the outline
WALL_DICE = 1.4  # how far outside the floor the top of the wall can appear
RIM_DICE = 0.3  # from the outer edge of a usual wall to its middle
BOX_SIDES_SHARE = 0.78
BESIDE_FLOOR_DICE = 0.9
ROUND_SIDES = 16
FENCE_DICE = 1.2
SAME_COLOUR = 30


def find_outline(image: Image, dice: Sequence[Point], die_px: float) -> Polygon | None:
    """The top of the wall, as a convex polygon; None when nothing encloses the dice."""
    height, width = image.shape[:2]
    scale = min(WORK_DIE_PX / die_px, 1000 / max(width, height))
    die = die_px * scale
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    edges = _edges(small)
    places = np.array(dice or [(width / 2, height / 2)], np.float32) * np.float32(scale)
    floor = _floor(small, edges, places, die)
    if floor is None:
        return None
    # Dice that lie along the wall hide the floor's edge, but they are in the tray all the same.
    inside = [place for place in places if _depth(floor, place) > -BESIDE_FLOOR_DICE * die]
    oval = _oval(floor, die)
    normals = _box(floor, die) if oval is None else _ring(ROUND_SIDES)
    floor = cv2.convexHull(np.vstack([floor if oval is None else oval, *inside])).reshape(-1, 2)
    if normals is None:
        normals, _ = _sides(floor, die)
    reach = (floor @ normals.T).max(axis=0)
    corners = _meet(normals, reach)
    sides = zip(np.roll(corners, 1, axis=0), corners, normals, strict=True)
    walls = np.array([_wall_width(edges, start, end, normal, die) for start, end, normal in sides])
    # The short sides of a round tray are too noisy to judge one by one.
    corners = _meet(normals, reach + (walls if len(walls) == 4 else np.median(walls)))
    corners = ((corners + 0.5) / scale).clip(0, (width, height))
    return tuple((float(x), float(y)) for x, y in cv2.convexHull(corners.round().astype(np.int32)).reshape(-1, 2))


def _edges(image: Image) -> Image:
    """How quickly the colour changes. Lightness counts half, so that a shadow is a weaker edge than a wall."""
    lab = cv2.cvtColor(cv2.medianBlur(image, 3), cv2.COLOR_BGR2Lab)
    lab = cv2.GaussianBlur(lab * np.array((0.5, 1, 1), np.float32), (0, 0), 0.7)
    squares = cv2.Sobel(lab, cv2.CV_32F, 1, 0) ** 2 + cv2.Sobel(lab, cv2.CV_32F, 0, 1) ** 2
    return np.asarray(np.sqrt(squares.sum(axis=2)) / 8)


def _floor(picture: Image, edges: Image, dice: Image, die: float) -> Image | None:
    """Flood outwards from the dice over ever stronger edges. The floor is where the flood first stands still."""
    floods = [_flood(picture, edges < level, dice, die) for level in EDGE_LEVELS]
    for first, last in zip(floods, floods[STEADY_LEVELS - 1 :], strict=False):
        if first is not None and last is not None and cv2.contourArea(last) < STEADY_GROWTH * cv2.contourArea(first):
            return np.asarray(first.reshape(-1, 2), np.float32)
    return None


def _flood(picture: Image, plain: Image, dice: Image, die: float) -> Image | None:
    """The hull of the plain regions that the dice lie on, if it could be the floor of a tray."""
    height, width = plain.shape
    opened = cv2.morphologyEx(plain.astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    _, labels = cv2.connectedComponents(opened, connectivity=4)
    around = (dice[:, None] + 1.1 * die * _ring(24)).round().astype(int).clip(0, (width - 1, height - 1))
    votes = np.bincount(labels[around[..., 1], around[..., 0]].ravel(), minlength=2)
    region = (labels == 1 + votes[1:].argmax()).astype(np.uint8)
    if not region.any():
        return None
    region |= _beyond_fence(picture, labels, region, die)
    hull = cv2.convexHull(cv2.findNonZero(region).reshape(-1, 1, 2))
    area = cv2.contourArea(hull)
    enclosed = sum(_depth(hull, place) > -BESIDE_FLOOR_DICE * die for place in dice)
    off_picture = region[[0, -1]].sum() + region[:, [0, -1]].sum()
    plausible = (
        area >= LEAST_FLOOR_DICE * die**2
        and region.sum() + 2 * len(dice) * die**2 >= LEAST_SOLIDITY * area
        and enclosed > len(dice) / 2
        and off_picture <= MOST_OFF_PICTURE * cv2.arcLength(hull, True)
    )
    return hull if plausible else None


def _beyond_fence(picture: Image, labels: Image, region: Image, die: float) -> Image:
    """More floor of the same colour, past a fence or a line. What runs off the picture is the table."""
    beside = labels[cv2.dilate(region, np.ones((round(2 * FENCE_DICE * die) | 1,) * 2, np.uint8)) > region]
    large = np.flatnonzero(np.bincount(labels.ravel()) > LEAST_FLOOR_DICE * die**2)
    colour, more = cv2.mean(picture, region), np.zeros_like(region)
    for label in np.setdiff1d(np.intersect1d(beside, large), [0, *labels[[0, -1]].flat, *labels[:, [0, -1]].flat]):
        part = (labels == label).astype(np.uint8)
        if math.dist(cv2.mean(picture, part), colour) < SAME_COLOUR:
            more |= part
    return more


def _depth(outline: Image, place: Image) -> float:
    return float(cv2.pointPolygonTest(outline, (float(place[0]), float(place[1])), True))


def _ring(count: int) -> Image:
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def _oval(hull: Image, die: float) -> Image | None:
    """The ellipse that most of the hull follows, if there is one."""
    if len(hull) < 12:
        return None
    centre, axes, degrees = cv2.fitEllipse(hull)
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    oval = (_ring(64) * axes / 2 @ np.array([[cos, sin], [-sin, cos]]) + centre).astype(np.float32)
    return oval if np.median([abs(_depth(hull, place)) for place in oval]) < 0.08 * die else None


def _sides(hull: Image, die: float) -> tuple[Image, Image]:
    """Which way each side faces, and its length."""
    corners = cv2.approxPolyDP(hull.reshape(-1, 1, 2), 0.25 * die, True).reshape(-1, 2)
    steps = np.roll(corners, -1, axis=0) - corners
    lengths = np.hypot(*steps.T)
    return steps[:, ::-1] * (1, -1) / lengths[:, None], lengths


def _box(hull: Image, die: float) -> Image | None:
    """Which way the four sides of a box face, even where a fence, a die or a shadow cuts a corner off."""
    normals, lengths = _sides(hull, die)
    longest = normals[lengths.argmax()]
    angles = np.arctan2(longest[1], longest[0]) + np.arange(4) * np.pi / 2
    alignment = normals @ np.stack([np.cos(angles), np.sin(angles)])
    weights = (alignment > np.cos(np.radians(14))) * lengths[:, None]
    if not weights.any(axis=0).all() or weights.sum() < BOX_SIDES_SHARE * lengths.sum():
        return None
    return np.asarray(normals[weights.argmax(axis=0)])


def _meet(normals: Image, reach: Image) -> Image:
    """Corner i is where side i meets the next."""
    pairs = np.stack([normals, np.roll(normals, -1, axis=0)], axis=1)
    return np.asarray((np.linalg.pinv(pairs) @ np.stack([reach, np.roll(reach, -1)], axis=1)[..., None])[..., 0])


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
