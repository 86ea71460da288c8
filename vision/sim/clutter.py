"""Things on a table that are not dice. Each is drawn upright on a sheet, then laid on the picture at an angle."""

import math
import string
from collections.abc import Callable
from itertools import product

import cv2
import numpy as np
from numpy.random import Generator

from vision.frame import Image
from vision.sim.backgrounds import noise
from vision.sim.dice import box_around
from vision.sim.style import Colour, random_colour

UNIT = 40
"""A die's width on the sheet, whose centre is the origin."""
HALF = 2 * UNIT


class Sheet:
    """A transparent square, four dice wide, with a pen that measures in die widths."""

    def __init__(self) -> None:
        self.pixels: Image = np.zeros((2 * HALF, 2 * HALF, 4), np.uint8)

    def disc(self, x: float, y: float, radius: float, colour: Colour | None, width: float | None = None) -> None:
        thickness = -1 if width is None else max(1, round(width * UNIT))
        cv2.circle(self.pixels, _at(x, y), round(radius * UNIT), (*colour, 255) if colour else (0,) * 4, thickness)

    def line(self, start: tuple[float, float], end: tuple[float, float], width: float, colour: Colour) -> None:
        cv2.line(self.pixels, _at(*start), _at(*end), (*colour, 255), max(1, round(width * UNIT)))

    def slab(self, x: float, y: float, width: float, height: float, corner: float, colour: Colour) -> None:
        across, down = width / 2 - corner, height / 2 - corner
        points = [np.array([_at(x + i * across, y + j * down) for i, j in ((-1, -1), (1, -1), (1, 1), (-1, 1))])]
        cv2.fillPoly(self.pixels, points, (*colour, 255))
        cv2.polylines(self.pixels, points, True, (*colour, 255), max(1, round(2 * corner * UNIT)))

    def text(self, x: float, y: float, words: str, height: float, colour: Colour, bold: int = 1) -> None:
        mask = np.zeros(self.pixels.shape[:2], np.uint8)
        at = _at(x - 0.42 * height * len(words), y + height / 2)
        cv2.putText(mask, words, at, cv2.FONT_HERSHEY_SIMPLEX, height * UNIT / 22, (255,), bold)
        self.pixels[mask > 100] = (*colour, 255)


def _at(x: float, y: float) -> tuple[int, int]:
    return round(HALF + x * UNIT), round(HALF + y * UNIT)


def _times(colour: Colour, factor: float) -> Colour:
    blue, green, red = (min(255, part * factor) for part in colour)
    return blue, green, red


def _letters(rng: Generator, count: int) -> str:
    return "".join(rng.choice(list(string.ascii_letters + string.digits + "OO0068+#%=-<>[]{}*"), count))


def _metal(rng: Generator) -> Colour:
    return _times([(170, 170, 170), (70, 160, 195), (60, 100, 170)][rng.integers(3)], rng.uniform(0.5, 1.3))


def _plastic(rng: Generator) -> tuple[Colour, Colour]:
    """A colour, and an ink that shows on it."""
    colour = random_colour(rng, (0, 0.1), (0.7, 1)) if rng.random() < 0.35 else random_colour(rng, value=(0.03, 1))
    return colour, random_colour(rng, (0, 0.8), (0, 0.3) if sum(colour) > 330 else (0.7, 1))


def coin(rng: Generator, sheet: Sheet) -> None:
    colour, radius = _metal(rng), rng.uniform(0.45, 0.95)
    sheet.disc(0, 0, radius, colour)
    if rng.random() < 0.3:
        sheet.disc(0, 0, radius * 0.68, _metal(rng))
    sheet.disc(0, 0, radius * 0.92, _times(colour, rng.uniform(0.5, 1.4)), 0.04)
    for _ in range(rng.integers(8)):
        x, y = rng.uniform(-0.45, 0.45, 2) * radius
        sheet.text(x, y, _letters(rng, 1), radius * rng.uniform(0.2, 0.7), _times(colour, rng.uniform(0.5, 1.4)), 2)
    if rng.random() < 0.2:
        sheet.disc(0, 0, rng.uniform(0.1, 0.25), None)


def cap(rng: Generator, sheet: Sheet) -> None:
    """Bottle caps, counters, chips, screw heads and shirt buttons."""
    (colour, ink), radius, kind = _plastic(rng), rng.uniform(0.3, 1.05), rng.random()
    if rng.random() < 0.4:
        for angle in np.linspace(0, math.tau, 22):
            sheet.disc(radius * math.cos(angle), radius * math.sin(angle), 0.08, _times(colour, rng.uniform(0.5, 1.2)))
    sheet.disc(rng.uniform(0, 0.15), 0, radius, _times(colour, 0.7))
    sheet.disc(0, 0, radius, colour)
    if rng.random() < 0.6:
        sheet.disc(0, 0, radius * rng.uniform(0.65, 0.9), _times(colour, rng.uniform(0.4, 1.3)), rng.uniform(0.02, 0.1))
    if kind < 0.3:
        count = int(rng.integers(1, 5))
        sheet.text(0, 0, _letters(rng, count), radius * 1.2 / (count + 0.3), ink, int(rng.integers(1, 4)))
    elif kind < 0.45:
        for x, y in product((-1, 1), (-1, 1) if rng.random() < 0.6 else (0,)):
            sheet.disc(x * radius * 0.22, y * radius * 0.22, radius * 0.09, ink)
    elif kind < 0.6:
        sheet.disc(0, 0, radius * rng.uniform(0.45, 0.8), ink)
    elif kind < 0.75:
        across, down = rng.uniform(-0.5, 0.5, 2) * radius
        sheet.disc(across, down, radius * rng.uniform(0.1, 0.25), (255, 255, 255))


def key(rng: Generator, sheet: Sheet) -> None:
    colour, width = _metal(rng), rng.uniform(1, 1.5)
    sheet.line((0, 0), (1.8, 0), 0.4, colour)
    sheet.line((0.6, 0), (1.8, 0), 0.05, _times(colour, 0.5))
    for x in np.arange(0.9, 1.8, 0.22):
        sheet.disc(x, 0.25, rng.uniform(0.05, 0.15), None)
    sheet.slab(0, 0, width, width * rng.uniform(0.9, 1.1), width * rng.uniform(0.3, 0.45), colour)
    sheet.text(0.1, 0, _letters(rng, 3), 0.2, _times(colour, 0.6))
    sheet.disc(-0.3 * width, 0, rng.uniform(0.1, 0.18), None)
    if rng.random() < 0.5:
        sheet.disc(-0.3 * width - 0.65, 0, 0.65, _metal(rng), 0.07)


def keyboard(rng: Generator, sheet: Sheet) -> None:
    (colour, ink), width, gap = _plastic(rng), rng.uniform(0.7, 1.2), rng.uniform(1.08, 1.25)
    steps, base = (-1, 0, 1) if rng.random() < 0.7 else (0,), random_colour(rng)
    if rng.random() < 0.4:
        colour, ink = random_colour(rng, (0, 0.5), (0.02, 0.25)), random_colour(rng, value=(0.6, 1))
        base = _times(ink, rng.uniform(0, 0.7))
    if len(steps) > 1:
        sheet.slab(0, 0, 3.9, 3.9, 0.1, base)
    for i, j in product(steps, steps):
        x, y = (i + 0.25 * j) * width * gap, j * width * gap
        sheet.slab(x, y, width, width, 0.1, _times(colour, 0.75))
        sheet.slab(x, y - 0.03, width * 0.85, width * 0.85, 0.1, colour)
        for row in (0, 0.4)[: rng.choice(3, p=[0.1, 0.6, 0.3])]:
            count, (left, up) = rng.choice([1, 1, 2, 3]), rng.uniform(0, 0.25, 2)
            height = rng.uniform(0.2, 0.5) / count**0.5
            sheet.text(x - left / count, y - up + row, _letters(rng, count), height, ink, int(rng.integers(1, 4)))


def gadget(rng: Generator, sheet: Sheet) -> None:
    """Plugs, erasers, sweets and labels: boxes with a few marks."""
    colour, ink = _plastic(rng)
    width, height = rng.uniform(0.6, 3.5), rng.uniform(0.4, 1.6)
    sheet.slab(0.05, 0.08, width, height, 0.1, _times(colour, 0.6))
    sheet.slab(0, 0, width, height, rng.uniform(0, 0.2), colour)
    for _ in range(rng.integers(4)):
        x, y = rng.uniform(-0.4, 0.4, 2) * (width, height)
        if width > 2 and rng.random() < 0.4:
            sheet.disc(x, y, rng.uniform(0.05, 0.2), ink)
        else:
            sheet.slab(
                x, y, rng.uniform(0.35, 0.9), rng.uniform(0.05, 0.4), 0.01, ink if rng.random() < 0.6 else _metal(rng)
            )


def plug(rng: Generator, sheet: Sheet) -> None:
    """A tongue of metal with square holes, on a body."""
    (colour, ink), width = _plastic(rng), rng.uniform(0.7, 1.1)
    metal, hole = _times(_metal(rng), rng.uniform(1, 1.5)), rng.uniform(0.1, 0.2) * width
    sheet.slab(0, 0, width * 1.1, width, 0.01, metal)
    sheet.slab(width / 2 + 0.7, 0, 1.4, width * rng.uniform(1.1, 1.6), 0.1, colour)
    sheet.text(width / 2 + 0.7, 0, _letters(rng, 5), 0.25, ink)
    for side in (-1, 1):
        sheet.slab(-0.05, side * 0.24 * width, hole, hole * 1.15, 0, _times(metal, rng.uniform(0.1, 0.5)))


def specks(rng: Generator, sheet: Sheet) -> None:
    """Dust, lint and crumbs, which look like pips with no die round them."""
    colour, width, spread = _plastic(rng)[1], rng.uniform(0.03, 0.35), rng.uniform(0.3, 1.8)
    for x, y in [(0, 0), *rng.uniform(-spread, spread, (rng.choice([0, 1, 2, 7]), 2))]:
        dx, dy = rng.normal(0, 0.03, 2)
        sheet.line((x, y), (x + dx, y + dy), width * rng.uniform(0.7, 1.3), colour)


def scraps(rng: Generator, sheet: Sheet) -> None:
    """Petals, leaves and logos: heaps of shapes of every size."""
    colours, (background, ink) = [random_colour(rng) for _ in range(2)], _plastic(rng)
    size, spread = math.exp(rng.uniform(-2, -0.5)), rng.uniform(0.4, 1.5)
    if rng.random() < 0.6:
        sheet.slab(0, 0, 2.6 * spread, 2.6 * spread, rng.uniform(0, 0.5), background)
    for _ in range(rng.integers(4, 50)):
        colour, (x, y) = [*colours, background, ink, ink][rng.integers(5)], rng.uniform(-spread, spread, 2)
        length = size * UNIT * math.exp(rng.normal(0, 0.5))
        axes = (round(length), round(length * rng.uniform(0.1, 0.7)))
        cv2.ellipse(sheet.pixels, _at(x, y), axes, rng.uniform(0, 180), 0, 360, (*colour, 255), -1)


def writing(rng: Generator, sheet: Sheet) -> None:
    (colour, ink), height = _plastic(rng), math.exp(rng.uniform(-1.7, 0.2))
    if rng.random() < 0.5:
        sheet.slab(0, 0, 3.9, rng.uniform(1, 3.9), 0.02, colour)
    for row in range(-rng.integers(3), rng.integers(1, 3)):
        sheet.text(
            0, row * height * 1.5, _letters(rng, int(4 / height)), height, ink, 1 + int(height * rng.uniform(1, 7))
        )


def cable(rng: Generator, sheet: Sheet) -> None:
    colour, width = _plastic(rng)[0], rng.uniform(0.05, 0.45)
    for _ in range(rng.integers(1, 4)):
        radius = math.exp(rng.uniform(-0.7, 2))
        x, y = rng.uniform(-0.5, 0.5), radius + rng.uniform(-0.5, 0.5)
        sheet.disc(x, y, radius, colour, width)
        sheet.disc(x, y, radius, _times(colour, 1.5), width / 4)


def fingers(rng: Generator, sheet: Sheet) -> None:
    """The first finger's tip is at the origin."""
    red = rng.uniform(80, 250)
    skin = (red * rng.uniform(0.48, 0.72), red * rng.uniform(0.68, 0.8), red)
    width, nails = rng.uniform(0.75, 1.15), rng.random() < 0.7
    nail = _times((skin[0] + 20, skin[1] + 10, skin[2]), 1.12) if rng.random() < 0.75 else random_colour(rng)
    for place in (0, 1, -1)[: rng.integers(1, 4)]:
        x, y = abs(place) * rng.uniform(-0.4, 0.9), place * width * rng.uniform(0.95, 1.35)
        for share in np.linspace(1, 0.3, 6):
            sheet.line((x, y), (3, y * 0.9), width * share, _times(skin, 1.02 - 0.35 * share**3))
        if nails:
            sheet.slab(x, y, width * 0.7, width * 0.6, width * 0.22, nail)
        for crease in rng.uniform(0.8, 1.3, 3):
            sheet.line((x + crease, y - 0.25), (x + crease, y + 0.25), 0.02, _times(skin, 0.8))


Thing = Callable[[Generator, Sheet], None]
THINGS: tuple[Thing, ...] = (
    *(coin, cap, cap, key, keyboard, keyboard, gadget, gadget, plug),
    *(specks, specks, scraps, scraps, writing, cable, specks, fingers),
)


def lay(rng: Generator, picture: Image, thing: Thing, at: Image, die_px: float, angle: float) -> Image:
    """Lays a thing on a float32 picture, its x axis at `angle` radians. Gives the mask of the pixels that it covers."""
    sheet = Sheet()
    thing(rng, sheet)
    covered = np.zeros(picture.shape[:2], bool)
    if not (box := box_around(picture, at[None], 2.6 * die_px)):
        return covered
    patch = picture[box]
    size = (patch.shape[1], patch.shape[0])
    matrix = cv2.getRotationMatrix2D((HALF, HALF), -math.degrees(angle), die_px / UNIT)
    matrix[:, 2] += at - (box[1].start + HALF, box[0].start + HALF)
    *planes, alpha = cv2.split(cv2.warpAffine(sheet.pixels, matrix, size).astype(np.float32))
    alpha = alpha / 255
    cast = np.column_stack([np.eye(2), rng.normal(0, 0.15 * die_px, 2)])
    shade = cv2.blur(cv2.warpAffine(alpha, cast, size), (1 + int(die_px * rng.uniform(0.05, 0.5)),) * 2)
    shine = 1 + noise(rng, size, die_px * rng.uniform(0.1, 1)) * rng.uniform(0, 0.15)
    patch *= cv2.merge([(1 - shade * rng.uniform(0.1, 0.9)) * (1 - alpha)] * 3)
    patch += cv2.merge([plane * shine for plane in planes])
    covered[box] = alpha > 0.5
    return covered
