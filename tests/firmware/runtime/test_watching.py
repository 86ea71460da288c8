"""A turn goes on through a camera's faults, and the table says what is wrong meanwhile."""

from dataclasses import replace
from itertools import chain

import cv2
import numpy as np
import pytest

from firmware.runtime.capture import CameraFailed
from tests.firmware.running import Running
from tests.vision.footage import Scene
from vision.frame import Frame, PictureGone
from zonk_table.view.table import StatusCode

THROW, ZONK = (1, 2, 3, 3, 5, 6), (2, 3, 4, 6)


@pytest.fixture
def table(tmp_path):
    with Running(tmp_path) as running:
        running.start()
        yield running


def spoiled(frames, spoil):
    return (Frame.of(frame.t, np.ascontiguousarray(spoil(frame.full()))) for frame in frames)


def faded_in(frames):
    return (Frame.of(each.t, cv2.convertScaleAbs(each.full(), alpha=min(1, n / 8))) for n, each in enumerate(frames))


def gone():
    raise PictureGone


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (np.zeros_like, "blank"),
        (lambda picture: picture[:1, :1], "tiny"),
        (lambda picture: picture[:, :600], "changed"),
    ],
)
def test_a_lasting_fault_is_shown_and_the_dice_are_matched_after_it(table, caplog, spoil, code):
    scene = table.scene
    table.film(scene.wait(0.3), scene.throw(THROW), scene.wait(0.7), scene.hold((1, 5)))
    baseline = table.table.baseline
    table.film(spoiled(scene.wait(2.5), spoil))
    assert [(fault["name"], fault["code"]) for fault in table.game["faults"]] == [("camera", code)]
    table.film(faded_in(scene.wait(1)), scene.throw(ZONK), scene.wait(1))
    assert (table.game["players"][0]["rounds"], table.game["faults"], table.table.baseline) == (["Z"], [], baseline)
    assert len([record for record in caplog.records if record.levelname != "INFO"]) <= 2  # the fade starts black


def test_a_throw_made_while_the_picture_is_upside_down_counts(table):
    scene = table.scene
    table.film(faded_in(scene.wait(1)), scene.throw(THROW), scene.wait(0.7))
    table.film(spoiled(chain(scene.hold((1, 5)), scene.throw(ZONK), scene.wait(1)), lambda each: each[::-1, ::-1]))
    assert (table.game["players"][0]["rounds"], table.game["faults"]) == (["Z"], [])


def test_a_camera_that_started_the_wrong_way_up_can_be_put_right(table):
    scene = table.scene
    view = next(scene.wait(0.1)).full()
    view = np.roll(view, 120, axis=1)  # off centre, so that the tray is elsewhere when the picture is turned
    calibration = replace(
        scene.calibration.shifted(120, 0), picture=cv2.imencode(".jpg", Frame.of(0, view).small)[1].tobytes()
    )
    table.program.viewfinder.saved = calibration
    table.film(spoiled(scene.wait(1), lambda _: view[::-1, ::-1]))
    assert [fault["name"] for fault in table.game["faults"]] == ["calibration"]
    table.film(spoiled(scene.wait(3), lambda _: view))
    assert table.game["faults"] == []


def test_a_camera_that_is_opened_again_with_the_same_view_goes_on_with_the_turn(table):
    scene = table.scene
    table.film(scene.wait(0.3), scene.throw(THROW), scene.wait(0.7), scene.hold((1, 5)))
    baseline = table.table.baseline
    table.film([CameraFailed("Unplugged.")])
    table.wait(5)
    assert table.game["faults"] == [{"name": "camera", "text": "Unplugged."}]
    table.film(faded_in(scene.wait(1)), scene.throw(ZONK), scene.wait(1))
    assert (table.game["players"][0]["rounds"], table.game["faults"], table.table.baseline) == (["Z"], [], baseline)


def test_a_look_whose_picture_is_gone_is_made_at_a_later_frame(table):
    frames = chain(table.scene.wait(0.6), table.scene.throw(THROW), table.scene.wait(1))
    table.film(frame if number % 3 == 2 else replace(frame, full=gone) for number, frame in enumerate(frames))
    assert (sorted(table.game["throw"]["dice"]), table.game["faults"]) == (list(THROW), [])


@pytest.mark.parametrize(("work_s", "code"), [(0, StatusCode.SLOW_CAMERA), (0.2, StatusCode.SLOW_COMPUTER)])
def test_few_frames_are_blamed_on_the_camera_only_if_the_watcher_has_time_to_spare(tmp_path, monkeypatch, work_s, code):
    with Running(tmp_path, scene=Scene(1, (960, 600), fps=5, small=True)) as table:
        table.start()
        frames = list(table.scene.wait(5))

        def work(*_):
            table.scene.t += work_s

        monkeypatch.setattr("vision.watcher.Watcher.see", work)
        table.film(frames)
        assert table.table.view.status.code is code
