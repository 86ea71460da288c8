"""Which simple shape a convex hull has. A shape is given by its normals: the directions in which its sides face.

Lengths are in pixels of the reduced picture, and `die` is a die's edge there.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.frame import Image, Point

BOX_SIDES_SHARE = 0.78  # of the hull's length


def depth(outline: Image | Sequence[Point], place: Image | Point) -> float:
    """How far inside the outline a place is. It is negative outside."""
    return float(cv2.pointPolygonTest(np.asarray(outline, np.float32), (float(place[0]), float(place[1])), True))


def ring(count: int) -> Image:
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def oval_of(hull: Image, die: float) -> Image | None:
    """The ellipse that most of the hull follows, if there is one."""
    if len(hull) < 12:
        return None
    centre, axes, degrees = cv2.fitEllipse(hull)
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    oval = (ring(64) * axes / 2 @ np.array([[cos, sin], [-sin, cos]]) + centre).astype(np.float32)
    return oval if np.median([abs(depth(hull, place)) for place in oval]) < 0.08 * die else None


def sides_of(hull: Image, die: float) -> tuple[Image, Image]:
    """Which way each side faces, and its length."""
    corners = cv2.approxPolyDP(hull.reshape(-1, 1, 2), 0.25 * die, True).reshape(-1, 2)
    steps = np.roll(corners, -1, axis=0) - corners
    lengths = np.hypot(*steps.T)
    return steps[:, ::-1] * (1, -1) / lengths[:, None], lengths


def box_normals(hull: Image, die: float) -> Image | None:
    """Which way the four sides of a box face, even where a fence, a die or a shadow cuts a corner off."""
    normals, lengths = sides_of(hull, die)
    longest = normals[lengths.argmax()]
    angles = np.arctan2(longest[1], longest[0]) + np.arange(4) * np.pi / 2
    alignment = normals @ np.stack([np.cos(angles), np.sin(angles)])
    weights = (alignment > np.cos(np.radians(14))) * lengths[:, None]
    if not weights.any(axis=0).all() or weights.sum() < BOX_SIDES_SHARE * lengths.sum():
        return None
    return np.asarray(normals[weights.argmax(axis=0)])


def corners_of(normals: Image, reach: Image) -> Image:
    """Corner i is where side i meets the next."""
    pairs = np.stack([normals, np.roll(normals, -1, axis=0)], axis=1)
    return np.asarray((np.linalg.pinv(pairs) @ np.stack([reach, np.roll(reach, -1)], axis=1)[..., None])[..., 0])
