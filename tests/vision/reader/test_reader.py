"""The reader on rendered pictures."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from tests.vision.drawn import cloth, throw
from vision import read_dice
from vision.reader.finder import TILE_PX
from vision.reader.model import FINDER_DIE_PX
from vision.sim import backgrounds, clutter
from vision.sim.dice import Cube, draw_dice, pose, streak
from vision.sim.style import Pips, Style
from zonk_table.base.errors import MalformedError

RED, BLUE = (30, 30, 200), (120, 40, 20)
ASIAN = (Pips(RED, 0.42, 2, 2), Pips(BLUE, 0.22, 0.36, 0.36), Pips(BLUE), Pips(RED, 0.21, 0.3, 0.3), Pips(BLUE))
STYLES = {
    "white": Style(),
    "red on black": Style.plain((30, 30, 30), (30, 30, 150)),
    "yellow on green": Style.plain((90, 150, 20), (30, 190, 200)),
    "asian": Style(faces=(*ASIAN, Pips(BLUE, 0.19, 0.27, 0.45)), straight_two=True),
    "marbled": Style((150, 60, 30), (Pips((240, 240, 240)),) * 6, vein=(220, 150, 90), marbling=0.9),
    "translucent": Style(RED, (Pips((240, 240, 240)),) * 6, edge_radius=0.04, ball_radius=1.8, translucency=0.9),
    "wooden": Style((90, 150, 200), vein=(50, 100, 150), marbling=0.7, vein_scale=(15, 1), ball_radius=1.36),
}


def values(reading):
    return sorted(die.value for die in reading.dice)


@pytest.mark.parametrize("background", [(60, 110, 40), (225, 228, 230)], ids=["green", "white"])
@pytest.mark.parametrize("style", STYLES)
def test_each_kind_of_die_is_read_in_its_place(style, background):
    picture, dice = throw(style=STYLES[style], colour=background)
    reading = read_dice(picture, 48)
    assert reading.sure
    assert np.allclose(
        sorted((die.value, die.x, die.y) for die in reading.dice), [(v, x, y) for x, y, v in dice], atol=4
    )
    assert values(reading) == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("die_px", [22, 48, 150])
def test_the_size_is_found_when_not_given(die_px):
    reading = read_dice(throw(size=(die_px * 9, die_px * 7), die_px=die_px)[0])
    assert values(reading) == [1, 2, 3, 4, 5, 6]
    assert reading.die_px == pytest.approx(die_px, rel=0.12)


@pytest.mark.parametrize("die_px", range(24, 40, 2))
def test_the_size_is_found_wherever_it_falls_between_the_sizes_that_are_tried(die_px):
    assert read_dice(throw(size=(640, 480), die_px=die_px)[0]).die_px == pytest.approx(die_px, rel=0.08)


def test_each_die_has_the_chances_of_its_six_faces():
    dice = read_dice(throw()[0], 48).dice
    assert [sum(die.chances) for die in dice] == pytest.approx([1] * 6)
    assert all(len(die.chances) == 6 and die.chances[die.value - 1] > 0.9 for die in dice)
    assert all(0.99 < die.presence < 1 for die in dice)


def test_ones_alone_are_not_taken_for_pips_of_a_larger_die():
    assert values(read_dice(throw((1,) * 6)[0])) == [1] * 6


def test_dice_packed_in_a_block_are_told_apart():
    picture = cloth()
    draw_dice(
        picture, [Cube(180 + n % 3 * 49, 150 + n // 3 * 49, 48, pose(v)) for n, v in enumerate((6, 6, 4, 5, 2, 3))]
    )
    assert values(read_dice(picture, 48)) == [2, 3, 4, 5, 6, 6]


@pytest.mark.parametrize("offset", [-9, 0, 9])
def test_a_die_on_the_seam_of_two_tiles_is_read_once(offset):
    seam = TILE_PX * 24 // FINDER_DIE_PX
    picture = cloth((seam + 200, 100))
    draw_dice(picture, [Cube(seam + offset, 50, 24, pose(5, 0.4))])
    [die] = read_dice(picture, 24).dice
    assert (die.value, die.x) == (5, pytest.approx(seam + offset, abs=2))


def read_six_of(thing):
    rng, picture = np.random.default_rng(5), cloth((720, 480)).astype(np.float32)
    for place in range(6):
        at = np.array([120 + place % 3 * 240, 120 + place // 3 * 240])
        clutter.lay(rng, picture, thing, at, 48, rng.uniform(0, 6))
    return read_dice(np.clip(picture, 0, 255).astype(np.uint8), 48).dice


@pytest.mark.parametrize("thing", [clutter.coin, clutter.cap, clutter.key, clutter.fingers])
def test_other_things_are_not_dice(thing):
    assert read_six_of(thing) == ()


def test_writing_is_at_worst_an_unsure_die():
    """A letter can pass for a logo, and each version of OpenCV draws letters in its own way."""
    dice = read_six_of(clutter.writing)
    assert len(dice) <= 1
    assert not any(die.sure for die in dice)


@pytest.mark.parametrize("background", [backgrounds.felt, backgrounds.wood, backgrounds.woven, backgrounds.dotted])
@pytest.mark.parametrize("die_px", [48, None])
def test_an_empty_tray_is_surely_empty(background, die_px):
    picture = np.clip(background(np.random.default_rng(2), (400, 300), 48, (200, 210, 220)), 0, 255).astype(np.uint8)
    reading = read_dice(picture, die_px)
    assert reading.dice == () and reading.sure


@pytest.mark.parametrize("value", range(1, 7))
@pytest.mark.parametrize("trouble", ["cut", "finger", "leaning", "moving"])
def test_a_die_in_trouble_is_not_sure(trouble, value):
    picture = cloth((300, 240))
    if trouble == "leaning":
        picture[:, :110], picture[:, 110:122] = (90, 140, 190), (60, 95, 130)
    cubes = {
        "cut": [Cube(9, 120, 48, pose(value, 0.2))],
        "finger": [Cube(150, 120, 48, pose(value, 0.2))],
        "leaning": [Cube(154, 120, 48, pose(value, 0, lean=0.6), lift=0.2)],
        "moving": [Cube(150, 120, 48, pose(value, 0.2))],
    }[trouble]
    draw_dice(picture, cubes)
    if trouble == "moving":
        picture = cv2.filter2D(picture, -1, streak((24, 6)))
    if trouble == "finger":
        cv2.line(picture, (176, 125), (300, 170), (120, 150, 205), 46, cv2.LINE_AA)
    reading = read_dice(picture, 48)
    assert not reading.sure
    assert all(not die.sure and die.rivals for die in reading.dice)
    if trouble == "leaning":
        assert any(not die.flat for die in reading.dice)


def test_threads_do_not_disturb_each_other():
    pictures = [throw((value,) * 2, size=(300 + 20 * value, 240))[0] for value in range(1, 7)]
    with ThreadPoolExecutor(3) as pool:
        assert [values(r) for r in pool.map(read_dice, pictures, [48] * 6)] == [[value] * 2 for value in range(1, 7)]


@pytest.mark.parametrize("shape", [(1, 1, 3), (3, 500, 3), (500, 2, 4), (40, 40)])
@pytest.mark.parametrize("die_px", [None, 8, 5000])
def test_tiny_pictures_hold_no_dice(shape, die_px):
    assert read_dice(np.zeros(shape, np.uint8), die_px).dice == ()


@pytest.mark.parametrize(
    ("picture", "die_px"),
    [(None, 48), (np.zeros((9, 9, 3)), 48), (np.zeros((0, 9, 3), np.uint8), 48), (np.zeros((9, 9, 2), np.uint8), 48)]
    + [(np.zeros((9, 9, 3), np.uint8), size) for size in (0, -5, float("nan"), float("inf"), "48")],
)
def test_bad_arguments_are_refused(picture, die_px):
    with pytest.raises(MalformedError):
        read_dice(picture, die_px)


def test_reading_needs_neither_torch_nor_pillow():
    code = "import sys, vision; print(*{'torch', 'PIL', 'vision.sim', 'vision.train'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def box_round(x, y, reach=20):
    return x - reach, y - reach, x + reach, y + reach


@pytest.mark.parametrize("die_px", [24, 56, 130])
def test_only_the_dice_within_the_boxes_are_reported_and_as_in_a_whole_read(die_px):
    picture, _ = throw(size=(die_px * 20 + 1, die_px * 12 + 3), die_px=die_px)
    wanted = read_dice(picture, die_px).dice[1::2]
    boxes = [box_round(die.x, die.y) for die in wanted]
    reading = read_dice(picture, die_px, within=[*boxes, boxes[0], (-500, -500, -400, -400)])
    assert reading.sure and len(wanted) == 3
    assert np.allclose([(d.value, d.x, d.y) for d in reading.dice], [(d.value, d.x, d.y) for d in wanted], atol=0.5)
    assert read_dice(picture, die_px, within=[]).dice == ()


def test_the_pictures_edge_cuts_a_die_and_a_boxs_edge_does_not():
    picture, dice = throw()
    x, y, _ = dice[0]
    assert [die.sure for die in read_dice(picture, 48, within=[box_round(x, y, 4)]).dice] == [True]
    assert not read_dice(picture[:, round(x) - 18 :], 48, within=[box_round(18, y)]).sure


def test_a_read_within_a_box_makes_no_pass_over_the_picture():
    endless = np.broadcast_to(np.uint8(90), (10**6, 10**6))
    assert read_dice(endless, 56, within=[(5000, 5000, 5200, 5200)]).sure


@pytest.mark.parametrize("within", [(0, 0, 9, 9), [(0, 0, 9)], [(9, 0, 0, 9)], [(0, 0, float("nan"), 9)]])
def test_what_is_not_a_list_of_boxes_is_refused(within):
    with pytest.raises(MalformedError, match="x0, y0, x1, y1"):
        read_dice(cloth(), 48, within=within)


@pytest.mark.parametrize("radius", [0.35, 0.45, 0.55])
@pytest.mark.parametrize(("body", "pip"), [((25, 25, 25), (230, 230, 230)), ((235, 238, 240), RED)])
@pytest.mark.parametrize("colour", [(60, 110, 40), (60, 60, 60)], ids=["green", "grey"])
def test_one_large_pip_is_a_one(radius, body, pip, colour):
    picture, _ = throw((1, 1), style=Style(body, (Pips(pip, radius, 2, 2),) * 6), colour=colour)
    assert values(read_dice(picture, 48)) == [1, 1]
