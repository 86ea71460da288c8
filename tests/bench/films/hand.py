"""The player's arm and hand, as limbs that are painted over the rendered tray. Rendering them costs ten times more."""

from typing import NamedTuple

import cv2
import numpy as np

SKINS = [(237, 184, 153), (204, 148, 112), (140, 92, 64), (84, 54, 38)]
CUP = (64, 36, 20)
UP = np.array([0, 0, 1.0])
# A limb looks round when it is painted in layers, each narrower and brighter than the last.
LAYERS = ((1.0, 0.62), (0.85, 0.78), (0.62, 0.92), (0.33, 1.02))
SHADOW_SHRINK = 4


class Limb(NamedTuple):
    start: np.ndarray
    end: np.ndarray
    radius: float
    colour: tuple


def limbs_of(tip, ahead, curl, skin, sleeve, *, cup):
    """A hand that points `ahead`, and would hold a die at `tip`."""
    side = np.array([-ahead[1], ahead[0], 0])
    knuckles = tip - 0.04 * ahead + 0.052 * UP
    wrist = knuckles - 0.08 * ahead + 0.012 * UP
    limbs = []
    for finger, length in enumerate((0.95, 1.0, 0.95, 0.78)):
        joint = knuckles + side * (0.008 - 0.02 * finger)
        limbs.append(Limb(wrist - side * 0.01 * finger, joint, 0.014, skin))
        for part, bone in enumerate((0.04, 0.025, 0.02)):
            bend = (curl + 0.1 * finger * curl) * (0.55 + 0.6 * part)
            following = joint + length * bone * (np.cos(bend) * ahead - np.sin(bend) * UP)
            limbs.append(Limb(joint, following, 0.009 - 0.0006 * part, skin))
            joint = following
    thumb = wrist + 0.045 * ahead + 0.038 * side - 0.025 * UP
    cuff = wrist - 0.09 * ahead + 0.02 * UP - 0.035 * side
    limbs += [
        Limb(wrist, thumb, 0.015, skin),
        Limb(thumb, tip - 0.014 * ahead + side * (0.045 - 0.035 * curl) + 0.004 * UP, 0.0095, skin),
        Limb(wrist - 0.015 * side, cuff, 0.026, skin),
        Limb(cuff - 0.03 * ahead, cuff - 0.3 * ahead + 0.05 * UP - 0.08 * side, 0.038, sleeve),
    ]
    if cup:
        limbs.append(Limb(tip + 0.012 * UP, tip - 0.06 * ahead + 0.04 * UP, 0.034, CUP))
    return sorted(limbs, key=lambda limb: limb.start[2] + limb.end[2])


def paint(picture, limbs, scene, project):
    """Paints the limbs, lowest first, over the shadow that the first lamp gives them."""
    ends = np.array([(limb.start, limb.end) for limb in limbs]).reshape(-1, 3)
    widths = np.array([2 * limb.radius * scene.focal_px for limb in limbs])
    lamp, small = np.array(scene.lamps[0]), np.array(scene.size) // SHADOW_SHRINK
    light = np.full((small[1], small[0], 3), 255, "u1")
    shaded = 255 * (1 - 1.15 * scene.shade / len(scene.lamps) ** 0.5)
    shadows = (project(ends - lamp * ends[:, 2:] / lamp[2]) / SHADOW_SHRINK).astype(int).reshape(-1, 2, 2)
    for (start, end), width in zip(shadows.tolist(), widths / scene.height / SHADOW_SHRINK, strict=True):
        cv2.line(light, start, end, (shaded,) * 3, max(1, round(width)))
    cv2.multiply(picture, cv2.resize(cv2.blur(light, (3, 3)), scene.size), picture, 1 / 255)
    widths /= scene.height - ends[:, 2].reshape(-1, 2).mean(1)
    for limb, (start, end), width in zip(
        limbs, project(ends).astype(int).reshape(-1, 2, 2).tolist(), widths, strict=True
    ):
        for share, brightness in LAYERS:
            cv2.line(picture, start, end, [part * brightness for part in limb.colour], round(width * share))
