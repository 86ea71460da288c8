"""Finds the tray's floor, as the plain region that the dice lie on."""

import math

import cv2
import numpy as np

from vision.calibration.shapes import depth, ring
from vision.frame import Image

EDGE_LEVELS = 1.5 * 1.3 ** np.arange(13)  # in Lab units a pixel
STEADY_LEVELS = 3
STEADY_GROWTH = 1.12
LEAST_FLOOR_DICE = 12  # in area
LEAST_SOLIDITY = 0.6
MOST_OFF_PICTURE = 0.45  # of the outline
BESIDE_FLOOR_DICE = 0.9
FENCE_DICE = 1.2
SAME_COLOUR = 30


def find_floor(picture: Image, edges: Image, dice: Image, die: float) -> Image | None:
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
    around = (dice[:, None] + 1.1 * die * ring(24)).round().astype(int).clip(0, (width - 1, height - 1))
    votes = np.bincount(labels[around[..., 1], around[..., 0]].ravel(), minlength=2)
    region = (labels == 1 + votes[1:].argmax()).astype(np.uint8)
    if not region.any():
        return None
    region |= _beyond_fence(picture, labels, region, die)
    hull = cv2.convexHull(cv2.findNonZero(region).reshape(-1, 1, 2))
    area = cv2.contourArea(hull)
    enclosed = sum(depth(hull, place) > -BESIDE_FLOOR_DICE * die for place in dice)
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
