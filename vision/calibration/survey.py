"""Proposes a calibration from one picture of dice in the tray, and says what is wrong with the view."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.calibration.outline import find_outline
from vision.calibration.tray import MIN_DIE_PX, Calibration
from vision.frame import Image, Point
from vision.reader.reading import read_dice
from zonk_table.referee.observation import Zone

LEAST_DIE_PX = 28
USUAL_DICE_ACROSS = 41  # the picture's width, with the advised camera and height
BLUR_DICE, SHARP_PX = 0.085, 3.5  # the width of a pip's edge
BURNT_OUT = 250
GLARE_DICE = 0.5  # in area
LEAST_MARGIN_DICE = 1.0


@dataclass(frozen=True, slots=True)
class Caution:
    code: str
    text: str


@dataclass(frozen=True, slots=True)
class Survey:
    calibration: Calibration
    warnings: tuple[Caution, ...]


NO_DICE = Caution("no_dice", "No dice can be seen; put all six in the tray, apart from each other.")
NO_TRAY = Caution(
    "no_tray", "The tray's wall was not found; draw it on a phone, or no die will ever be called out of the tray."
)
BLUR = Caution("blur", "The dice are blurred; refocus the camera, steady it, or add light.")
GLARE = Caution("glare", "There is glare in the tray; move or diffuse the light, or line the tray with matt felt.")
NO_MARGIN = Caution(
    "no_margin", "Too little table shows around the tray to see a die thrown out; raise the camera or centre the tray."
)


def propose(image: Image, previous: Calibration | None = None) -> Survey:
    """The hold corner cannot be seen, so the previous one is kept while it still lies in the tray."""
    height, width = image.shape[:2]
    reading = read_dice(image)
    dice = [(die.x, die.y) for die in reading.dice]
    die_px = reading.die_px if dice and reading.die_px else previous.die_px if previous else width / USUAL_DICE_ACROSS
    die_px = round(float(np.clip(die_px, MIN_DIE_PX, min(width, height) / 2)), 1)
    outline = find_outline(image, dice, die_px)
    whole = (0.0, 0.0), (float(width), 0.0), (float(width), float(height)), (0.0, float(height))
    calibration = Calibration((width, height), die_px, outline or whole)
    if previous and previous.hold and all(calibration.zone(*corner) is Zone.TRAY for corner in previous.hold):
        calibration = replace(calibration, hold=previous.hold)
    found = cautions(image, calibration, dice)
    return Survey(calibration, found if outline else (NO_TRAY, *(each for each in found if each != NO_MARGIN)))


def review(image: Image, calibration: Calibration) -> Survey:
    """Judge a calibration that was drawn by hand, or made earlier, against the picture."""
    height, width = image.shape[:2]
    calibration = calibration.fitted((width, height))
    dice = [(die.x, die.y) for die in read_dice(image, calibration.die_px).dice]
    return Survey(calibration, cautions(image, calibration, dice))


def cautions(image: Image, calibration: Calibration, dice: Sequence[Point]) -> tuple[Caution, ...]:
    die_px = calibration.die_px
    inside = [place for place in dice if calibration.zone(*place) is not Zone.OUTSIDE]
    found = [] if inside else [NO_DICE]
    if inside and die_px < LEAST_DIE_PX:
        text = f"A die is only {die_px:.0f} pixels wide and should be {LEAST_DIE_PX} or more; lower the camera."
        found.append(Caution("small_dice", text))
    if inside and is_blurred(image, inside, die_px):
        found.append(BLUR)
    if has_glare(image, calibration, dice):
        found.append(GLARE)
    tray = np.array(calibration.tray)
    if min(tray.min(), (calibration.image_size - tray).min()) < LEAST_MARGIN_DICE * die_px:
        found.append(NO_MARGIN)
    return tuple(found)


def is_blurred(image: Image, dice: Sequence[Point], die_px: float) -> bool:
    return bool(np.median([_edge_width_px(image, die, die_px) for die in dice]) > max(BLUR_DICE * die_px, SHARP_PX))


def _edge_width_px(image: Image, die: Point, die_px: float) -> float:
    """A top face's contrast over its steepest slope, in the colour that shows the pips best."""
    side = max(8, round(0.8 * die_px))
    face = cv2.getRectSubPix(image, (side, side), (float(die[0]), float(die[1]))).astype(np.float32)
    darkest, brightest = np.percentile(face, (1, 99), axis=(0, 1))
    channel = int((brightest - darkest).argmax())
    plane = np.ascontiguousarray(face[..., channel])
    slope = cv2.magnitude(cv2.Sobel(plane, cv2.CV_32F, 1, 0), cv2.Sobel(plane, cv2.CV_32F, 0, 1)) / 8
    return float((brightest - darkest)[channel] / max(float(np.percentile(slope, 99)), 1e-3))


def has_glare(image: Image, calibration: Calibration, dice: Sequence[Point]) -> bool:
    """Whether part of the floor is burnt out. White dice, and a white rim, may burn out without harm."""
    step = max(1, int(calibration.die_px // 12))
    die = calibration.die_px / step
    burnt = image[::step, ::step].min(axis=2) >= BURNT_OUT
    floor = np.zeros(burnt.shape, np.uint8)
    outline = [(np.array(calibration.tray) / step).round().astype(np.int32)]
    cv2.fillPoly(floor, outline, (1,))
    cv2.polylines(floor, outline, True, (0,), max(1, round(2 * die)))
    for x, y in dice:
        cv2.circle(floor, (round(x / step), round(y / step)), round(1.1 * die), (0,), -1)
    return bool(np.count_nonzero(burnt & (floor > 0)) > GLARE_DICE * die**2)
