from itertools import pairwise

import cv2
import numpy as np
import pytest

from firmware.runtime.capture import CameraFailed
from firmware.runtime.viewfinder import sharpness
from tests.firmware.running import Running
from tests.vision.footage import Scene


@pytest.fixture
def table(tmp_path):
    with Running(tmp_path) as running:
        yield running


def picture(table, query=""):
    return cv2.imdecode(np.frombuffer(table.script.get(f"/ui/live.jpg?{query}").data, np.uint8), cv2.IMREAD_COLOR)


@pytest.mark.parametrize("calibrated", [True, False])
def test_the_dice_are_shown_with_no_game(tmp_path, calibrated):
    with Running(tmp_path, calibrated=calibrated) as table:
        scene = table.scene
        table.film(scene.wait(0.2), scene.throw((1, 2, 3, 3, 5, 6)), scene.wait(0.7))
        seen = table.script.get("/ui/live").json
    assert sorted(die["value"] for die in seen["dice"] if die["sure"]) == [1, 2, 3, 3, 5, 6]
    assert (seen["image_size"], round(seen["fps"]), seen["hidden"]) == ([960, 600], 15, False)
    assert seen["tray"] == (scene.calibration.to_json()["tray"] if calibrated else None)


def test_no_die_keeps_its_old_value_while_a_hand_may_turn_it(table):
    scene = table.scene
    table.film(scene.wait(0.2), scene.throw((1, 2, 3, 3, 4, 6)), scene.wait(0.7))
    with_hand = []
    for frame in scene.keep((1, 1)):
        table.film([frame])
        if table.table.view.status and table.table.view.status.code == "hand":
            with_hand.append(table.script.get("/ui/live").json)
    table.film(scene.wait(0.7))
    assert with_hand and all(seen["hidden"] and not seen["dice"] for seen in with_hand)
    assert [die["value"] for die in table.script.get("/ui/live").json["dice"] if die["zone"] == "hold"] == [1, 1]


def test_zoom_gives_the_part_that_is_asked_for_and_stays_inside_the_picture(table):
    table.film(table.scene.wait(0.2))
    whole = picture(table)
    for query, part in (("zoom=2&x=0.25&y=0.1", whole[60:360, 240:720]), ("zoom=4&x=1&y=1", whole[450:, 720:])):
        assert cv2.absdiff(picture(table, query), part).mean() < 3


@pytest.mark.parametrize("query", ["zoom=3", "zoom=0", "x=-1", "y=nan", "x=left"])
def test_a_part_that_cannot_be_is_refused(table, query):
    answer = table.script.get(f"/ui/live.jpg?{query}")
    assert (answer.status_code, "zoom must be" in answer.json["error"]) == (400, True)


@pytest.mark.parametrize("path", ["/ui/live", "/ui/live.jpg"])
def test_it_needs_pairing_and_a_working_camera(table, path):
    table.film(table.scene.wait(0.2))
    assert (table.stranger.get(path).status_code, table.script.get(path).status_code) == (401, 200)
    table.program.watching.see(CameraFailed("Unplugged."))
    assert table.script.get(path).status_code == 404


def test_a_camera_that_has_stalled_has_no_frame_rate(table):
    table.film(table.scene.wait(0.4))
    table.wait(3)
    assert table.script.get("/ui/live").json["fps"] is None


def test_sharpness_falls_with_blur_and_not_with_the_light():
    scene = Scene(2, (960, 600), small=True)
    sharp = [*scene.throw(6), *scene.wait(0.2)][-1].full()
    noise = np.random.default_rng(0).normal(0, 3, sharp.shape)
    blurred = [cv2.convertScaleAbs(cv2.GaussianBlur(sharp, (0, 0), px) + noise) for px in (0.3, 1, 2, 4)]
    scores = [sharpness(each) for each in blurred]
    assert all(later < 0.9 * earlier for earlier, later in pairwise(scores))
    assert sharpness(sharp // 2) == pytest.approx(sharpness(sharp), rel=0.05)
