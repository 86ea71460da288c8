"""Draws dice as rounded cubes, by casting one ray a pixel. x runs right, y down, z up towards the camera."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product

import cv2
import numpy as np

from vision.frame import Image, Point
from vision.sim.faces import faces
from vision.sim.logos import FACE_PX
from vision.sim.style import Style

# The value on the faces +x, -x, +y, -y, +z, -z of an unturned cube, which is the order of a cube texture too.
VALUES = np.array([3, 4, 2, 5, 1, 6])
_CORNERS = np.array(list(product((-1, 1), repeat=3)), float)
_MARCH_STEPS = 5
_AMBIENT, _SHADOW_DARKNESS, _SHADOW_BLUR_DICE = 0.55, 0.45, 0.1


def pose(value: int, turn: float = 0, lean: float = 0, towards: float = 0) -> Image:
    """A die showing `value`, turned on the table, then tipped by `lean` in the direction `towards` (radians)."""
    face = VALUES.tolist().index(value)
    upright = np.roll(np.eye(3), 2 - face // 2, axis=0)
    if face % 2:
        upright[1:] *= -1
    tip = cv2.Rodrigues(np.array([-math.sin(towards), math.cos(towards), 0]) * lean)[0]
    return np.asarray(tip @ cv2.Rodrigues(np.array([0.0, 0.0, turn]))[0] @ upright)


@dataclass(frozen=True, slots=True)
class Cube:
    """A die in a picture. `x, y` is the centre of its top face, were it lying flat; `die_px` is its edge.

    `view` is how far its top is displaced from its foot, in die widths: its offset from the camera's axis over the
    camera's height. `lift` raises it by die widths.
    """

    x: float
    y: float
    die_px: float
    rotation: Image
    style: Style = field(default_factory=Style)
    view: Point = (0, 0)
    lift: float = 0

    @property
    def projection(self) -> Image:
        """From the table's space, in half die widths, to pixels."""
        return np.asarray(np.column_stack([np.eye(2), self.view]) * self.die_px / 2)

    @property
    def centre(self) -> Image:
        return np.asarray(np.array([self.x, self.y]) - self.projection[:, 2])


def draw_dice(picture: Image, cubes: Sequence[Cube], shadow: Point = (0.2, 0.15)) -> None:
    """Draws on a BGR picture (0-255, uint8 or float32). `shadow` is where a die's top casts its own, in die widths."""
    for cube in cubes:
        _draw_shadow(picture, cube, shadow)
    for cube in sorted(cubes, key=lambda cube: (cube.lift, -math.hypot(*cube.view))):  # the farthest first
        _draw_die(picture, cube, shadow)


def streak(motion: Point) -> Image:
    """The blur kernel of a straight move, in pixels."""
    half = math.ceil(max(map(abs, motion)) / 2)
    kernel = np.zeros((2 * half + 1, 2 * half + 1), np.float32)
    steps = np.linspace(-0.5, 0.5, 8 * half + 1)
    np.add.at(kernel, tuple(np.rint(half + steps * length).astype(int) for length in motion[::-1]), 1 / steps.size)
    return kernel


def box_around(picture: Image, points: Image, margin: float) -> tuple[slice, slice] | None:
    """None if it lies outside the picture."""
    left, top = np.maximum(points.min(0) - margin, 0).astype(int).tolist()
    right, bottom = np.minimum(points.max(0) + margin + 2, picture.shape[1::-1]).astype(int).tolist()
    return (slice(top, bottom), slice(left, right)) if left < right and top < bottom else None


def _draw_shadow(picture: Image, cube: Cube, shadow: Point) -> None:
    corners = _CORNERS @ cube.rotation.T * (1 - 0.25 * cube.style.edge_radius)
    floor = corners[:, 2].min() - 2 * cube.lift
    corners[:, :2] += np.outer(corners[:, 2] - floor, shadow)
    corners[:, 2] = floor
    outline = corners @ cube.projection.T + cube.centre
    blur = max(0.6, _SHADOW_BLUR_DICE * cube.die_px)
    if box := box_around(picture, outline, 2.5 * blur):
        hull = cv2.convexHull(((outline - (box[1].start, box[0].start)) * 16).astype(np.int32))
        mask = cv2.fillConvexPoly(np.zeros(picture[box].shape[:2], np.uint8), hull, (255,), cv2.LINE_AA, 4)
        shade = cv2.GaussianBlur(mask.astype(np.float32), (0, 0), blur) * (_SHADOW_DARKNESS / 255)
        picture[box] = picture[box] * (1 - shade[..., None])


def _draw_die(picture: Image, cube: Cube, shadow: Point) -> None:
    projection = cube.projection @ cube.rotation
    if box := box_around(picture, _CORNERS @ projection.T + cube.centre, 1):
        starts = (np.mgrid[box][::-1].transpose(1, 2, 0) - cube.centre) @ np.linalg.pinv(projection).T
        ray = np.array([*cube.view, -1]) @ cube.rotation / math.hypot(*cube.view, 1)
        points, gap = _cast(starts, ray, cube.style, 2 / cube.die_px)
        colours = _lit(_paint_at(points, cube), points, cube, shadow)
        cover = np.clip(1 - gap * cube.die_px / 2, 0, 1)
        picture[box] = np.clip(picture[box] * (1 - cover) + colours * cover, 0, 255)


def _length(vectors: Image) -> Image:
    return np.asarray(np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6)


def _cast(starts: Image, ray: Image, style: Style, pixel: float) -> tuple[Image, Image]:
    """Where each ray meets the die, and by how much it misses. Marching starts at the bounding cube."""
    slope = np.where(np.abs(ray) < 1e-4, 1e-4, ray)
    entry = ((-np.sign(slope) * (1 + pixel) - starts) / slope).max(-1, keepdims=True)
    points, least = starts + ray * np.minimum(entry, 2), np.full(entry.shape, np.inf)
    for _ in range(_MARCH_STEPS):
        gap = _length(np.maximum(np.abs(points) - (1 - style.edge_radius), 0)) - style.edge_radius
        gap = np.maximum(gap, _length(points) - style.ball_radius)
        points += ray * (gap * (gap < least) * 1.2)
        least = np.minimum(least, gap)
    return points, least


def _paint_at(points: Image, cube: Cube) -> Image:
    side = min(FACE_PX, round(cube.die_px))  # finer paint than pixels would give the pips jagged edges
    paint = np.vstack([cv2.resize(face, (side, side), interpolation=cv2.INTER_AREA) for face in faces(cube.style)])
    axis = np.abs(points).argmax(-1, keepdims=True)
    own, across, along = (np.take_along_axis(points, (axis + step) % 3, -1) for step in range(3))
    x, y = (np.clip((at + 1) * side / 2 - 0.5, 0, side - 1) for at in (across, along))
    y += (VALUES[2 * axis + (own < 0)] - 1) * side
    return cv2.remap(paint, x.astype(np.float32), y.astype(np.float32), cv2.INTER_LINEAR)


def _lit(paint: Image, points: Image, cube: Cube, shadow: Point) -> Image:
    normals = points - np.clip(points, cube.style.edge_radius - 1, 1 - cube.style.edge_radius)
    on_ball = np.clip((_length(points) - cube.style.ball_radius) / 0.08 + 1, 0, 1)
    normals = normals / _length(normals) * (1 - on_ball) + points / _length(points) * on_ball
    normals = normals / _length(normals) @ cube.rotation.T
    lamp, eye = np.array([-shadow[0], -shadow[1], 1]), np.array([-cube.view[0], -cube.view[1], 1])
    light = _AMBIENT * (0.75 + 0.25 * normals[..., 2]) + (1 - _AMBIENT) * np.maximum(normals @ lamp, 0)
    shine = np.exp((normals @ (lamp + eye) / _length(lamp + eye) - 1) * 40) * cube.style.gloss * 110
    return np.asarray(paint * light[..., None] + shine[..., None])
