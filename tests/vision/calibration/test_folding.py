"""Folding hexagonal trays: drawn ones, whose rim is known, and the public photographs."""

import json

import cv2
import numpy as np
import pytest

from vision.calibration.folding import find_folding_tray
from vision.calibration.outline import find_outline

DIE_PX = 24
DICE = [(370.0, 280.0), (430.0, 330.0), (400.0, 220.0), (330.0, 350.0)]
GREEN, BLACK, TAN = (60, 110, 30), (32, 30, 30), (70, 115, 160)


def tray(cloth, sides=6, radius=230, turn=0.2, squash=1.0):
    """A tray on a speckled table, with each wall in another shade and an ear at each corner. Also gives the rim."""
    rng = np.random.default_rng(0)
    picture = cv2.resize(rng.normal((130, 135, 140), 14, (150, 200, 3)), (800, 600))
    angles = turn + np.arange(sides) * 2 * np.pi / sides
    floor, rim, ears = (
        np.int32(np.c_[400 + share * radius * np.cos(angles), 300 + share * radius * squash * np.sin(angles)])
        for share in (0.8, 1, 1.15)
    )
    cv2.fillPoly(picture, [floor], cloth)
    for side, angle in enumerate(angles):
        wall = np.array([floor[side - 1], floor[side], rim[side], rim[side - 1]])
        cv2.fillPoly(picture, [wall], np.multiply(cloth, 1 + 0.4 * np.cos(angle)).tolist())
        if sides == 6:
            cv2.line(picture, rim[side].tolist(), ears[side].tolist(), cloth, 8)
    for x, y in np.int32(DICE).tolist():
        cv2.rectangle(picture, (x - 12, y - 12), (x + 12, y + 12), (230, 230, 230), -1)
    return (picture + rng.normal(0, 2, picture.shape)).clip(0, 255).astype(np.uint8), np.float32(rim)


@pytest.mark.parametrize(("cloth", "turn", "squash"), [(GREEN, 0.2, 1), (BLACK, 0.5, 1), (TAN, 0, 0.8)])
def test_the_outline_follows_the_rim_and_not_the_floor_or_the_ears(cloth, turn, squash):
    picture, rim = tray(cloth, turn=turn, squash=squash)
    outline = np.float32(find_outline(picture, DICE, DIE_PX))
    assert len(outline) == 6
    assert np.linalg.norm(outline[:, None] - rim, axis=2).min(axis=0).max() < DIE_PX / 2


def test_a_tray_that_runs_off_the_picture_keeps_its_sides():
    picture, rim = tray(GREEN)
    outline = find_outline(picture[:, :580], DICE, DIE_PX)
    assert max(x for x, _ in outline) == 580
    assert all(abs(cv2.pointPolygonTest(rim, corner, True)) < DIE_PX / 2 for corner in outline)


@pytest.mark.parametrize("sides", [4, 8, 64])
@pytest.mark.parametrize("radius", [130, 230])
def test_a_box_an_octagon_and_a_round_tray_are_not_cut_to_a_hexagon(sides, radius):
    assert find_folding_tray(tray(GREEN, sides, radius)[0], np.float32(DICE), DIE_PX) is None


def test_real_folding_trays_are_found_round_their_dice(public_dice):
    labels = json.loads((public_dice / "train-more/labels.json").read_text())
    held = []
    for name, label in list(labels.items())[::7]:
        dice = [(x, y) for x, y, _ in label["dice"]]
        outline = find_outline(cv2.imread(str(public_dice / "train-more" / name)), dice, label["die_px"])
        inside = [outline is not None and cv2.pointPolygonTest(np.float32(outline), die, False) > 0 for die in dice]
        held.append(np.mean(inside) > 0.5)  # some photographs show dice in a second tray
    assert np.mean(held) >= 0.9
