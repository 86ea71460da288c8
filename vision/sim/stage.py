"""A drawn tray under a drawn camera. Places are complex numbers, in die widths from the middle of the picture."""

import cmath
import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.random import Generator

from vision.calibration.tray import Calibration, Polygon
from vision.frame import SMALL_PX, Frame, Image, thumbnail
from vision.sim.backgrounds import felt, wood
from vision.sim.dice import Cube, draw_dice, pose, streak
from vision.sim.style import Colour, Style

WALL, WALL_HEIGHT, CAMERA_HEIGHT = 0.55, 1.9, 32.5
RAISED = 1 + WALL_HEIGHT / CAMERA_HEIGHT  # how much larger perspective makes the top of the wall
HOLD = 2.4 + 2j  # from the middle of the hold corner to its inner corner
CUP_WIDTH, CUP_BEHIND_FINGERS = 6.2, 1.2
LEATHER: Colour = (40, 62, 105)
SPRITE_DICE = 3.0
TUMBLING_POSES = 16


@dataclass(frozen=True)
class Sprite:
    """A die with its shadow: the picture under it is multiplied by `through`, and `own` is added."""

    through: Image
    own: Image
    small_px: int

    @cached_property
    def small(self) -> "Sprite":
        size = (self.small_px, self.small_px)
        through, own = (cv2.resize(part, size, interpolation=cv2.INTER_AREA) for part in (self.through, self.own))
        return Sprite(through, own, self.small_px)


@dataclass(frozen=True, slots=True)
class Hand:
    """`at` is between the fingertips, `facing` a unit vector from the elbow, `smear` its move during one exposure.

    A hand with a `cup` holds it mouth down.
    """

    at: complex
    facing: complex
    skin: Colour
    sleeve: Colour
    open: float = 1.0
    smear: complex = 0
    cup: bool = False


@dataclass(frozen=True, slots=True)
class Shot:
    """All that one frame shows. Each die is a sprite, its place and its move during the exposure."""

    t: float
    dice: tuple[tuple[Sprite, complex, complex], ...]
    hand: Hand | None
    gain: float
    grain: int


class Stage:
    """White dice on green felt, in a 190 x 140 mm tray that fills the picture, so that they are large on a screen."""

    half_tray, dice_across = 5.9 + 4.4j, 18.5
    hold_at = 2 + 1.7j - half_tray
    cloth: Colour = (70, 115, 35)
    dice_colours: tuple[Colour, Colour] = ((235, 238, 240), (25, 25, 25))
    shadow_darkness = 0.25

    def __init__(self, rng: Generator, size: tuple[int, int], *, hold: bool = True) -> None:
        self.size = size
        self.die_px = min(size[0], size[1] * 16 / 9) / self.dice_across
        self.half_view = complex(*size) / self.die_px / 2
        self._style = Style.plain(*self.dice_colours)
        self._cast = cmath.rect(rng.uniform(0.05, 0.35), rng.uniform(0, math.tau))
        self._small_scale = min(1.0, SMALL_PX / max(size))
        self._background = self._draw_background(rng, hold=hold)
        small_size = (round(size[0] * self._small_scale), round(size[1] * self._small_scale))
        self._small_background = cv2.resize(self._background, small_size, interpolation=cv2.INTER_AREA)
        noise = self._noise(rng, (small_size[1] + 64, small_size[0] + 64, 3))
        self._grain = (noise + 16).round().clip(0, 32).astype(np.uint8)
        self.tumbling = [
            self.sprite(int(rng.integers(1, 7)), 0, rng.uniform(0, 6), rng.uniform(0.2, 0.8), rng.uniform(0, 6))
            for _ in range(TUMBLING_POSES)
        ]
        rim = self._outline(0, RAISED)
        right, bottom = self._pixel(self.hold_at + HOLD)
        box = np.array([(0, 0), (right, 0), (right, bottom), (0, bottom)], np.float32)
        fenced = cv2.intersectConvexConvex(np.array(rim, np.float32), box)[1]
        corner = tuple((x, y) for x, y in fenced.reshape(-1, 2).tolist())
        self.calibration = Calibration(size, self.die_px, rim, corner if hold else None)

    def beyond(self, at: complex) -> tuple[float, complex]:
        """How far a place is outside the foot of the wall (negative inside), and the way out."""
        across, down = abs(at.real) - self.half_tray.real, abs(at.imag) - self.half_tray.imag
        return (across, complex(math.copysign(1, at.real))) if across > down else (down, math.copysign(1, at.imag) * 1j)

    def sprite(self, value: int, at: complex, turn: float, lean: float = 0, towards: float = 0) -> Sprite:
        side = round(SPRITE_DICE * self.die_px)
        view = at / CAMERA_HEIGHT
        rotation = pose(value, turn, lean, towards)
        cube = Cube(side / 2 - 0.5, side / 2 - 0.5, self.die_px, rotation, self._style, (view.real, view.imag))
        own, lit = (np.full((side, side, 3), level, np.float32) for level in (0, 100))
        for picture in (own, lit):
            draw_dice(picture, [cube], (self._cast.real, self._cast.imag))
        return Sprite((lit - own) / 100, own, round(side * self._small_scale))

    def frame(self, shot: Shot) -> Frame:
        small = self._draw(shot, small=True)
        grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
        return Frame(shot.t, self.size, grey, lambda: thumbnail(small), lambda: self._draw(shot, small=False))

    def _noise(self, rng: Generator, shape: tuple[int, int, int]) -> Image:
        return rng.standard_normal(shape, np.float32)

    def _draw(self, shot: Shot, *, small: bool) -> Image:
        picture = (self._small_background if small else self._background).copy()
        picture = self._compose(picture, shot, self.die_px * (self._small_scale if small else 1), small=small)
        height, width = self._small_background.shape[:2]
        grain: Image = self._grain[shot.grain % 64 :, shot.grain // 64 % 64 :][:height, :width]
        if not small:
            rows, columns = picture.shape[:2]
            grain = np.tile(grain, (rows // height + 1, columns // width + 1, 1))[:rows, :columns]
        return cv2.addWeighted(picture, shot.gain, grain, 1, -16, picture)

    def _compose(self, picture: Image, shot: Shot, die_px: float, *, small: bool) -> Image:
        middle = complex(*picture.shape[1::-1]) / 2
        for sprite, at, smear in shot.dice:
            top = middle + at * (1 + 1 / CAMERA_HEIGHT) * die_px
            _blit(picture, sprite.small if small else sprite, top, smear * die_px)
        if (light := self._soft_light(shot)) is not None:
            cv2.multiply(picture, cv2.merge([cv2.resize(light, picture.shape[1::-1])] * 3), picture, 1 / 255)
        if shot.hand:
            _draw_hand(picture, shot.hand, middle, die_px)
        return picture

    def _soft_light(self, shot: Shot) -> Image | None:
        """None when the light is even."""
        return cv2.blur(self._hard_light(shot), (4, 4)) if shot.hand else None

    def _hard_light(self, shot: Shot) -> Image:
        """What the arm's shadow leaves of the light, 0-255, at two pixels a die."""
        light: Image = np.full((round(self.half_view.imag * 4), round(self.half_view.real * 4)), 255, np.uint8)
        if hand := shot.hand:
            palm, dark = hand.at - 3 * hand.facing + 9 * self._cast + self.half_view, 255 * (1 - self.shadow_darkness)
            cv2.line(light, _point(2 * palm), _point(2 * (palm - 50 * hand.facing)), (dark,), 9)
        return light

    def _draw_table(self, rng: Generator, size: tuple[int, int]) -> Image:
        return wood(rng, size, self.die_px / 2, (95, 135, 175))

    def _draw_background(self, rng: Generator, *, hold: bool) -> Image:
        """The table and the cloth are drawn at half the size, which is quicker."""
        half = (self.size[0] // 2, self.size[1] // 2)
        surfaces = self._draw_table(rng, half), felt(rng, half, self.die_px / 2, self.cloth)
        picture, floor = (cv2.resize(cv2.convertScaleAbs(surface), self.size) for surface in surfaces)
        for margin, colour in ((WALL, (45, 70, 110)), (0, (28, 45, 72))):
            cv2.fillPoly(picture, _whole(self._outline(margin, RAISED)), colour, cv2.LINE_AA)
        inside = cv2.fillPoly(np.zeros(picture.shape[:2], np.uint8), _whole(self._outline(0, 1)), (1,))
        if hold:
            line = _whole(tuple(self._pixel(self.hold_at + HOLD + step) for step in (-9j, 0, -9)))
            chalk = [part + 45 for part in self.cloth]
            cv2.polylines(floor, line, False, chalk, max(1, round(self.die_px / 14)), cv2.LINE_AA)
        return cv2.copyTo(floor, inside, picture)

    def _outline(self, margin: float, scale: float) -> Polygon:
        half = self.half_tray + margin * (1 + 1j)
        return tuple(self._pixel(corner * scale) for corner in (-half, half.conjugate(), half, -half.conjugate()))

    def _pixel(self, at: complex) -> tuple[float, float]:
        pixel = (at + self.half_view) * self.die_px
        return pixel.real, pixel.imag


def _point(at: complex) -> tuple[int, int]:
    return round(at.real), round(at.imag)


def _whole(polygon: Polygon) -> list[Image]:
    return [np.rint(polygon).astype(np.int32)]


def _blit(picture: Image, sprite: Sprite, at: complex, smear: complex) -> None:
    through, own = sprite.through, sprite.own
    if abs(smear) > 1.5:
        kernel = streak(_point(smear))
        through, own = (cv2.filter2D(part, -1, kernel, borderType=cv2.BORDER_REPLICATE) for part in (through, own))
    side = len(own)
    left, top = _point(at - side * (0.5 + 0.5j))
    patch = picture[max(top, 0) : max(top + side, 0), max(left, 0) : max(left + side, 0)]
    part = np.s_[max(-top, 0) : max(-top, 0) + patch.shape[0], max(-left, 0) : max(-left, 0) + patch.shape[1]]
    patch[:] = np.minimum(patch * through[part] + own[part], 255)


def _draw_hand(picture: Image, hand: Hand, middle: complex, die_px: float) -> None:
    """Limbs are round-ended strokes: from, to, width and colour. Each is drawn dark, then lighter and narrower."""
    tip = 0.4 - 1.6 * (1 - hand.open)
    limbs: list[tuple[complex, complex, float, Colour]] = [(-4.5 + 1.5j, tip - 2.2 + 3.3j, 1.2, hand.skin)]
    limbs += [(-3.5 + 1.05j * k, tip - 0.3 * k * k + 1.25j * k, 1.1, hand.skin) for k in (-1.5, 1.5, -0.5, 0.5)]
    limbs += [(-5, -12, 3.4, hand.skin), (-4.2, -5.6, 4.8, hand.skin), (-11.5, -42, 5.0, hand.sleeve)]
    if hand.cup:
        limbs.insert(0, (-CUP_BEHIND_FINGERS, -CUP_BEHIND_FINGERS, CUP_WIDTH, LEATHER))
    origin = middle + hand.at * die_px
    strokes = [
        (origin + start * hand.facing * die_px, origin + stop * hand.facing * die_px, width * die_px, colour)
        for start, stop, width, colour in limbs
    ]
    ends = np.array([(end.real, end.imag) for stroke in strokes for end in stroke[:2]])
    margin = (CUP_WIDTH / 2 + 1 if hand.cup else 3) * die_px
    left, top = np.maximum(ends.min(0) - margin, 0).astype(int).tolist()
    right, bottom = np.maximum(ends.max(0) + margin, 0).astype(int).tolist()
    patch = picture[top:bottom, left:right]
    if not patch.size:
        return
    layer = np.zeros_like(patch)
    for start, stop, width, colour in strokes:
        line = _point(start - complex(left, top)), _point(stop - complex(left, top))
        paint = np.array(colour)
        cv2.line(layer, *line, (paint * 0.8 + 1).tolist(), round(width))
        cv2.line(layer, *line, (paint + 1).tolist(), max(1, round(width * 0.65)))
    through = cv2.threshold(layer, 0, 255, cv2.THRESH_BINARY_INV)[1]
    blur = (2 + round(abs(hand.smear.real) * die_px), 2 + round(abs(hand.smear.imag) * die_px))
    patch[:] = cv2.add(cv2.multiply(patch, cv2.blur(through, blur), scale=1 / 255), cv2.blur(layer, blur))
