"""Whether dice lie flat: the posture network's input, what the other dice say, and the verdict on drawn pictures."""

import cv2
import numpy as np
import pytest

from tests.vision.drawn import cloth, lying
from vision import read_dice
from vision.reader import rings
from vision.reader.posture import flat_tilts
from vision.sim.dice import Cube, draw_dice, pose

PLACES = np.array([(-0.2, -0.1), (0.0, -0.15), (0.2, -0.1), (-0.2, 0.1), (0.05, 0.05), (0.25, 0.15)])


def test_a_spot_lies_in_the_ring_of_its_distance_and_the_column_of_its_direction():
    picture = cv2.circle(np.zeros((200, 300, 3), np.uint8), (150, 140), 3, (255, 255, 255), -1)
    rows, columns = np.nonzero(rings.unroll(picture, 150, 100, 50 * np.eye(2))[..., 0] > 127)
    assert rings.RADII[rows].mean() == pytest.approx(0.8, abs=0.02)
    # A quarter of a turn on, and again where the rings overlap.
    assert set(columns) == {rings.OVERLAP_COLUMNS + 16, rings.OVERLAP_COLUMNS + 16 + rings.COLUMNS_A_TURN}


@pytest.mark.parametrize(("perspective", "slant"), [(0, (0, 0)), (1.2, (0, 0)), (0.6, (0.1, -0.5))])
@pytest.mark.parametrize("lean", [0, 0.6])
def test_the_other_dice_give_each_flat_tilt_though_one_leans(perspective, slant, lean):
    flat = perspective * PLACES + slant
    seen = flat + np.outer(np.arange(6) == 4, (lean, 0))
    assert flat_tilts(PLACES, seen) == pytest.approx(flat, abs=0.07)


@pytest.mark.parametrize(("how", "least", "most"), [("flat", 0, 0), ("leaning", 38, 40), ("stacked", 36, 40)])
def test_how_many_of_forty_are_found_cocked(how, least, most):
    rng = np.random.default_rng(1)
    readings = [read_dice(lying(how, rng), 48) for _ in range(40)]
    assert least <= sum(any(not die.flat for die in reading.dice) for reading in readings) <= most


@pytest.mark.parametrize(("lean", "flat"), [(0, True), (0.38, False)])
def test_a_lean_that_perspective_hides_is_told_from_the_other_dice(lean, flat):
    """A die that rides up the wall tips towards the camera, and then shows no side, as if it lay right under it."""
    picture = cloth((900, 600))
    picture[:, :138], picture[:, 138:150] = (90, 140, 190), (60, 95, 130)
    places = [(157 + 38 * lean, 300), (330, 140), (420, 420), (560, 250), (680, 460), (720, 150)]
    cubes = [
        Cube(x, y, 48, pose(at + 1, at, lean * (not at)), view=((x - 450) / 800, (y - 300) / 800))
        for at, (x, y) in enumerate(places)
    ]
    draw_dice(picture, cubes)
    assert [die.flat for die in read_dice(cv2.GaussianBlur(picture, (0, 0), 0.7), 48).dice] == [flat] + [True] * 5
