"""Finds a folding dice tray: a hexagon of one cloth, with sloping walls and a pinched ear at each corner.

Its floor has no clear edge, and each wall has another shade. So the tray is found whole: as the hexagon that holds
the most of the floor's hue and the least of anything else. It counts only if its sides then lie on straight edges.
"""

import cv2
import numpy as np

from vision.calibration.shapes import depth, ring
from vision.frame import Image

WORK_DIE_PX = 7
DARK_LEVEL = 25  # added to every colour, so that the noise of near-black cloth does not pass for a hue
# How unlike the floor the rim may be, in the units of `_unlikeness`. Each is tried.
LIMITS = (0.6, 0.9, 1.3, 1.7, 2.2)
STEPS_DICE = (2, 1, 0.5, 0.25, 0.12)
TURNS_DEG = 25, 100  # at a corner: 60 from straight above, and more or less from the side
LEAST_SIDE_DICE = 4.5  # on average; anything smaller is too coarse to tell from a round tray
LEAST_SIDE_SHARE = 0.4  # of the longest side
EDGE_DICE = 0.3  # to each side of the outline, where cloth and table are compared
EDGE_STEP, CLEAR_STEP = 0.25, 1.0  # rises in unlikeness across the outline: the least edge, and a perfect one
LEAST_ON_EDGE, LEAST_IN_VIEW = 0.8, 0.5  # shares of the outline


def find_folding_tray(picture: Image, dice: Image, die: float) -> Image | None:
    """The corners of the rim, or None if the dice do not lie in such a tray. `die` is a die's edge in pixels."""
    scale = min(1, WORK_DIE_PX / die)
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    dice, die = dice * scale, die * scale
    # Other trays may lie beside this one, so the dice nearest the middle of the picture lead.
    central = dice[np.linalg.norm(dice - np.array(small.shape[1::-1]) / 2, axis=1).argsort()[:6]]
    unlike = _unlikeness(small, central, die)
    on_dice = np.zeros(unlike.shape, np.uint8)
    for x, y in dice:
        cv2.circle(on_dice, (round(x), round(y)), round(0.8 * die), (1,), -1)
    middle = np.median(central, axis=0)
    hexagons = [_fit(np.where(on_dice, 0.3, (3 * (limit - unlike)).clip(-1, 1)), middle, die) for limit in LIMITS]
    trays = [each for each in hexagons if _has_six_sides(each, die) and depth(each, middle) > 0]
    trays = [each for each in trays if _follows_straight_edges(each, unlike, die)]
    if not trays:
        return None
    # The foot of a brightly lit wall is an edge too. Of outlines that are about as clear, the rim is the largest.
    clearness = [np.nan_to_num(_rises(each, unlike, die), nan=CLEAR_STEP / 2).mean() for each in trays]
    rim = trays[
        np.argmax([clear * cv2.contourArea(each) ** 0.35 for clear, each in zip(clearness, trays, strict=True)])
    ]
    return np.asarray((rim + 0.5) / scale - 0.5)


def _unlikeness(picture: Image, dice: Image, die: float) -> Image:
    """How far each pixel is from the cloth beside the dice. Shaded and lit parts of that cloth stay near 0 to 1."""
    blue, green, red = np.log(picture.astype(np.float32) + DARK_LEVEL).transpose(2, 0, 1)
    light = (blue + green + red) / 3
    chroma = (red - green) / 2**0.5 + 1j * (2 * blue - red - green) / 6**0.5
    around = (dice[:, None, None] + np.array([1.2, 2])[:, None, None] * die * ring(24)).reshape(-1, 2)
    xs, ys = around.round().astype(int).clip(0, np.array(light.shape[::-1]) - 1).T
    roughness = cv2.morphologyEx(light, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))[ys, xs]
    plain = roughness <= np.median(roughness)  # and so not another die
    floor = ys[plain], xs[plain]
    hue = complex(np.median(chroma[floor].real), np.median(chroma[floor].imag))
    strength, turned = abs(hue), chroma * np.exp(-1j * np.angle(hue))
    # Each difference is divided by what shade can explain. The stronger the colour, the less lightness matters.
    other_hue = turned.imag / (0.07 + 0.25 * turned.real.clip(0))
    paler = (strength - turned.real).clip(0) / (0.07 + 0.45 * strength)
    deeper = (turned.real - strength).clip(0) / (0.1 + 1.5 * strength)
    lighter = (light - np.median(light[floor])) / (0.45 + 2.5 * strength)
    return np.asarray(np.sqrt(other_hue**2 + paler**2 + deeper**2 + lighter**2), np.float32)


def _fit(worth: Image, middle: Image, die: float) -> Image:
    """The hexagon whose pixels are worth most. It starts as the best regular one, and its corners then climb."""
    height, width = worth.shape
    # The sum inside a polygon follows from the running sums of the rows along its sides (Green's theorem).
    sums = np.pad(worth.cumsum(axis=1), ((0, 0), (1, 0))).astype(np.float32)
    along = ((np.arange(48) + 0.5) / 48)[:, None]

    def total(hexagons: Image) -> Image:
        sides = np.roll(hexagons, -1, axis=1) - hexagons
        at = (hexagons[:, :, None] + along * sides[:, :, None]).reshape(len(hexagons), -1, 2).astype(np.float32)
        left = cv2.remap(sums, at[..., 0] + 0.5, at[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        left *= (at[..., 1] > -0.5) & (at[..., 1] < height - 0.5)
        inside = (left.reshape(len(hexagons), 6, -1).mean(axis=2) * sides[..., 1]).sum(axis=1)
        return np.asarray(inside - 0.02 * (sides**2).sum(axis=(1, 2)))  # off the picture, this keeps the sides even

    centres = middle + 1.5 * die * np.vstack([[0, 0], ring(6)])
    radii = np.arange(3 * die, max(height, width, 6 * die) * 0.7, die)
    turns = ring(24).reshape(6, 4, 2).transpose(1, 0, 2)
    tried = (centres[:, None, None, None] + radii[:, None, None, None] * turns).reshape(-1, 6, 2)
    best = tried[total(tried).argmax()]
    one_corner = np.eye(6)[:, None, :, None] * ring(8)[:, None]
    moves = np.vstack([np.zeros((1, 6, 2)), *one_corner, *(one_corner + np.roll(one_corner, 1, axis=2))])
    for step in STEPS_DICE:
        for _ in range(40):
            tried = best + step * die * moves
            if not (chosen := total(tried).argmax()):
                break
            best = tried[chosen]
    return np.asarray(best, np.float32)


def _has_six_sides(corners: Image, die: float) -> bool:
    """Fitted to a box, six corners leave a side that is very short, or a corner that is nearly straight."""
    sides = (np.roll(corners, -1, axis=0) - corners) @ np.array([1, 1j])
    lengths = np.abs(sides)
    if lengths.mean() < LEAST_SIDE_DICE * die or lengths.min() < LEAST_SIDE_SHARE * lengths.max():
        return False
    turns = np.angle(sides / np.roll(sides, 1), deg=True)
    return bool(((turns > TURNS_DEG[0]) & (turns < TURNS_DEG[1])).all())


def _follows_straight_edges(corners: Image, unlike: Image, die: float) -> bool:
    rises = _rises(corners, unlike, die)
    in_view = rises[~np.isnan(rises)]
    if in_view.size < LEAST_IN_VIEW * rises.size or (in_view > EDGE_STEP).mean() < LEAST_ON_EDGE:
        return False
    # A small round tray passes that test too, but it fits better still when the corners go in and the sides out.
    spokes = corners - (centre := corners.mean(axis=0))
    rounded = centre + np.stack([0.93 * spokes, 1.07 * (spokes + np.roll(spokes, -1, axis=0)) / 2], 1).reshape(-1, 2)
    return bool(in_view.mean() > np.nanmean(_rises(rounded, unlike, die)))


def _rises(corners: Image, unlike: Image, die: float) -> Image:
    """Along the outline, how much less like the cloth it is just outside than just inside. NaN off the picture."""
    sides = np.roll(corners, -1, axis=0) - corners
    outward = EDGE_DICE * die * sides[:, ::-1] * (1, -1) / np.linalg.norm(sides, axis=1, keepdims=True)
    along = corners + np.linspace(0.08, 0.92, 24)[:, None, None] * sides
    inner, outer = (
        cv2.remap(unlike, places[..., 0], places[..., 1], cv2.INTER_LINEAR, borderValue=(np.nan,))
        for places in np.array([along - outward, along + outward], np.float32)
    )
    return np.asarray((outer - inner).clip(0, CLEAR_STEP))
