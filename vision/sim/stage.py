"""A drawn tray under a drawn camera. Places are complex numbers, in die widths from the middle of the picture."""

import cmath
import math
from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np
from numpy.random import Generator

from vision.calibration.tray import Calibration, Polygon
from vision.frame import SMALL_PX, Frame, Image, thumbnail
from vision.sim import clutter
from vision.sim.backgrounds import felt, wood
from vision.sim.dice import Cube, Light, draw_dice, pose, streak
from vision.sim.style import Colour, Style, random_colour

# The advised build: a 300 x 220 mm tray, 16 mm dice, and a lens 520 mm above that sees 41 dice across.
HALF_TRAY, ROUND_TRAY = 9.4 + 6.9j, 7.8
WALL, WALL_HEIGHT, CAMERA_HEIGHT = 0.55, 1.9, 32.5
DICE_ACROSS = 41.0
# A 190 x 140 mm tray that fills the picture, so that its dice are large on a screen.
HALF_SMALL_TRAY, SMALL_DICE_ACROSS = 5.9 + 4.4j, 18.5
HOLD = 2.4 + 2j  # from the middle of the hold corner to its inner corner
CUP_WIDTH, CUP_BEHIND_FINGERS = 6.2, 1.2
LEATHER: Colour = (40, 62, 105)
SPRITE_DICE = 3.0
TUMBLING_POSES = 16
FELTS: list[Colour] = [(70, 115, 35), (45, 40, 135), (125, 70, 35), (50, 50, 50), (150, 175, 190)]
DICE: list[tuple[Colour, Colour]] = [
    ((235, 238, 240), (25, 25, 25)),
    ((200, 228, 238), (30, 25, 25)),
    ((40, 35, 195), (240, 240, 240)),
    ((35, 32, 30), (235, 235, 235)),
    ((60, 205, 235), (25, 25, 25)),
]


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
    shadow: complex | None
    gain: float
    slope: float
    shake: complex
    grain: int


class Stage:
    """A `plain` stage has white dice on green felt in an oblong tray, seen from a little nearer, and no clutter.

    A `small` one has a small oblong tray, seen from close by.
    """

    def __init__(self, rng: Generator, size: tuple[int, int], *, plain: bool, hold: bool, small: bool = False) -> None:
        self.size = size
        self.half_tray = HALF_SMALL_TRAY if small else HALF_TRAY
        self.die_px = min(size[0], size[1] * 16 / 9) / (SMALL_DICE_ACROSS if small else DICE_ACROSS - 6 * plain)
        self.half_view = complex(*size) / self.die_px / 2
        self.round = not (plain or small) and rng.random() < 0.3
        self.hold_at = complex(-6.0, -4.0) if not self.round else cmath.rect(4.9, -2.4)
        if small:
            self.hold_at = 2 + 1.7j - self.half_tray
        cloth, dice = (0, 0) if plain else (int(rng.integers(len(FELTS))), int(rng.integers(len(DICE))))
        if math.dist(FELTS[cloth], DICE[dice][0]) < 100:
            dice = 0 if cloth < 4 else 3
        self._style = Style.plain(*DICE[dice])
        self._cast = cmath.rect(rng.uniform(0.05, 0.35), rng.uniform(0, math.tau))
        self._light = Light((self._cast.real, self._cast.imag))
        self._darkness = 0.25 if plain else rng.uniform(0.15, 0.45)
        self._small_scale = min(1.0, SMALL_PX / max(size))
        self._background = self._draw_background(rng, FELTS[cloth], plain=plain, hold=hold)
        small_size = (round(size[0] * self._small_scale), round(size[1] * self._small_scale))
        self._small_background = cv2.resize(self._background, small_size, interpolation=cv2.INTER_AREA)
        noise = rng.standard_normal((small_size[1] + 64, small_size[0] + 64, 3), np.float32)
        self._grain = (noise * (1 if plain else rng.uniform(1, 3)) + 16).round().clip(0, 32).astype(np.uint8)
        self.tumbling = [
            self.sprite(int(rng.integers(1, 7)), 0, rng.uniform(0, 6), rng.uniform(0.2, 0.8), rng.uniform(0, 6))
            for _ in range(TUMBLING_POSES)
        ]
        rim = self._outline(0, 1 + WALL_HEIGHT / CAMERA_HEIGHT)
        right, bottom = self._pixel(self.hold_at + HOLD)
        box = np.array([(0, 0), (right, 0), (right, bottom), (0, bottom)], np.float32)
        fenced = cv2.intersectConvexConvex(np.array(rim, np.float32), box)[1]
        corner = tuple((x, y) for x, y in fenced.reshape(-1, 2).tolist())
        self.calibration = Calibration(size, self.die_px, rim, corner if hold else None)

    def beyond(self, at: complex) -> tuple[float, complex]:
        """How far a place is outside the foot of the wall (negative inside), and the way out."""
        if self.round:
            return abs(at) - ROUND_TRAY, at / (abs(at) or 1)
        across, down = abs(at.real) - self.half_tray.real, abs(at.imag) - self.half_tray.imag
        return (across, complex(math.copysign(1, at.real))) if across > down else (down, math.copysign(1, at.imag) * 1j)

    def sprite(self, value: int, at: complex, turn: float, lean: float = 0, towards: float = 0) -> Sprite:
        side = round(SPRITE_DICE * self.die_px)
        view = at / CAMERA_HEIGHT
        rotation = pose(value, turn, lean, towards)
        cube = Cube(side / 2 - 0.5, side / 2 - 0.5, self.die_px, rotation, self._style, (view.real, view.imag))
        own, lit = (np.full((side, side, 3), level, np.float32) for level in (0, 100))
        for picture in (own, lit):
            draw_dice(picture, [cube], self._light)
        return Sprite((lit - own) / 100, own, round(side * self._small_scale))

    def frame(self, shot: Shot) -> Frame:
        small = self._draw(shot, small=True)
        grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
        return Frame(shot.t, self.size, grey, thumbnail(small), lambda: self._draw(shot, small=False))

    def _draw(self, shot: Shot, *, small: bool) -> Image:
        picture = (self._small_background if small else self._background).copy()
        die_px = self.die_px * (self._small_scale if small else 1)
        middle = complex(*picture.shape[1::-1]) / 2
        for sprite, at, smear in shot.dice:
            top = middle + at * (1 + 1 / CAMERA_HEIGHT) * die_px
            _blit(picture, sprite.small if small else sprite, top, smear * die_px)
        self._shade(picture, shot)
        if shot.hand:
            _draw_hand(picture, shot.hand, middle, die_px)
        if abs(shake := shot.shake * die_px) > 0.05:
            centre = middle - shake - (0.5 + 0.5j)
            picture = cv2.getRectSubPix(picture, picture.shape[1::-1], (centre.real, centre.imag))
        height, width = self._small_background.shape[:2]
        grain: Image = self._grain[shot.grain % 64 :, shot.grain // 64 % 64 :][:height, :width]
        if not small:
            rows, columns = picture.shape[:2]
            grain = np.tile(grain, (rows // height + 1, columns // width + 1, 1))[:rows, :columns]
        return cv2.addWeighted(picture, shot.gain, grain, 1, -16, picture)

    def _shade(self, picture: Image, shot: Shot) -> None:
        """Soft shadows and uneven light, worked out at two pixels a die."""
        if not (shot.hand or shot.shadow is not None or shot.slope):
            return
        light: Image = np.full((round(self.half_view.imag * 4), round(self.half_view.real * 4)), 255, np.uint8)
        dark = (255 * (1 - self._darkness),)
        if hand := shot.hand:
            palm = hand.at - 3 * hand.facing + 9 * self._cast + self.half_view
            cv2.line(light, _point(2 * palm), _point(2 * (palm - 50 * hand.facing)), dark, 9)
        if shot.shadow is not None:
            cv2.circle(light, _point(2 * (shot.shadow + self.half_view)), 14, dark, -1)
        dimmed = cv2.blur(light, (4, 4)) * np.linspace(1 - shot.slope, 1, light.shape[1])
        light = cv2.resize(dimmed.astype(np.uint8), picture.shape[1::-1])
        cv2.multiply(picture, cv2.merge([light] * 3), picture, 1 / 255)

    def _draw_background(self, rng: Generator, cloth: Colour, *, plain: bool, hold: bool) -> Image:
        half = (self.size[0] // 2, self.size[1] // 2)
        board = (95, 135, 175) if plain else random_colour(rng, (0.1, 0.5), (0.35, 0.85))
        table = wood(rng, half, self.die_px / 2, board).astype(np.float32)
        for thing in () if plain else (clutter.coin, clutter.cap, clutter.gadget):
            at = complex(rng.choice([-1, 1]) * rng.uniform(16.5, 19), rng.uniform(-9, 9))
            clutter.lay(
                rng, table, thing, np.array(self._pixel(at)) / 2, self.die_px / 2, self._light, rng.uniform(0, 6)
            )
        picture, floor = (
            cv2.resize(cv2.convertScaleAbs(part), self.size)
            for part in (table, felt(rng, half, self.die_px / 2, cloth))
        )
        raised = 1 + WALL_HEIGHT / CAMERA_HEIGHT
        cv2.fillPoly(picture, [np.rint(self._outline(WALL, raised)).astype(np.int32)], (45, 70, 110), cv2.LINE_AA)
        cv2.fillPoly(picture, [np.rint(self._outline(0, raised)).astype(np.int32)], (28, 45, 72), cv2.LINE_AA)
        inside = cv2.fillPoly(
            np.zeros(picture.shape[:2], np.uint8), [np.rint(self._outline(0, 1)).astype(np.int32)], (1,)
        )
        if hold:
            ends = [self.hold_at + HOLD + step for step in (-9j, 0, -9)]
            line = np.rint([self._pixel(at) for at in ends]).astype(np.int32)
            cv2.polylines(
                floor, [line], False, [part + 45 for part in cloth], max(1, round(self.die_px / 14)), cv2.LINE_AA
            )
        return cv2.copyTo(floor, inside, picture)

    def _outline(self, margin: float, scale: float) -> Polygon:
        if self.round:
            corners = [cmath.rect(ROUND_TRAY + margin, step * math.tau / 48) for step in range(48)]
        else:
            half = self.half_tray + margin * (1 + 1j)
            corners = [-half, half.conjugate(), half, -half.conjugate()]
        return tuple(self._pixel(corner * scale) for corner in corners)

    def _pixel(self, at: complex) -> tuple[float, float]:
        pixel = (at + self.half_view) * self.die_px
        return pixel.real, pixel.imag


def _point(at: complex) -> tuple[int, int]:
    return round(at.real), round(at.imag)


@cache
def _streak(move: tuple[int, int]) -> Image:
    return streak(move)


def _blit(picture: Image, sprite: Sprite, at: complex, smear: complex) -> None:
    through, own = sprite.through, sprite.own
    if abs(smear) > 1.5:
        kernel = _streak(_point(smear))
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
