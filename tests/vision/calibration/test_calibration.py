import json
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.vision.footage import Scene
from vision.calibration.drift import Drift
from vision.calibration.survey import propose, review
from vision.calibration.tray import KEYS, Calibration
from vision.frame import Frame
from vision.recordings.photos import load_photo
from zonk_table.base.errors import MalformedError

FIRST = Path(__file__).with_name("calibration-1.json")
SQUARE = {"image_size": [640, 480], "die_px": 30, "tray": [[100, 100], [500, 100], [500, 400], [100, 400]]}


def rendered(seed=0, held=0, **options):
    scene = Scene(seed, **options)
    *_, frame = *scene.throw(6), *scene.hold(scene.thrown[:held]), *scene.wait(0.2)
    return frame.full(), scene.calibration


@pytest.fixture(scope="module")
def tray():
    return rendered()


def moved(picture, dx, dy):
    matrix = np.float32([[1, 0, dx], [0, 1, dy]])
    return Frame.of(0, cv2.warpAffine(picture, matrix, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)).small


def codes(survey):
    return [warning.code for warning in survey.warnings]


def test_a_file_of_the_first_version_opens_whole_and_saves_the_same(tmp_path):
    calibration = Calibration.load(FIRST)
    assert (calibration.image_size, calibration.die_px, len(calibration.tray)) == ((1280, 960), 60.5, 6)
    calibration.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text()) == json.loads(FIRST.read_text())


@pytest.mark.parametrize(
    ("place", "zone"),
    [
        ((600, 600), "tray"),
        ((300, 300), "hold"),
        ((50, 50), "hold"),
        ((850, 650), "outside"),
        ((1015, 300), "tray"),
        ((1040, 300), "outside"),
    ],
    ids=["floor", "overlap", "beside", "in the notch", "overhanging the wall", "behind the wall"],
)
def test_zones_follow_any_polygon_at_any_scale(place, zone):
    calibration = Calibration.load(FIRST)
    assert calibration.zone(*place) == calibration.fitted((640, 480)).zone(place[0] / 2, place[1] / 2) == zone


def test_another_picture_shape_is_refused():
    with pytest.raises(MalformedError, match="1280x960 picture, which is another shape than 1280x720"):
        Calibration.load(FIRST).fitted((1280, 720))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "newer"),
        ({"die_px": "30"}, "die_px must be a number"),
        ({"image_size": [640]}, "image_size"),
        ({"image_size": [640.5, 480]}, "whole number of pixels"),
        ({"tray": [[0, 0], [9], [9, 9]]}, r"tray\[1] must be two numbers"),
        ({"tray": [[0, 0], [float("nan"), 0], [90, 90]]}, "Corner 2 .* outside"),
        ({"picture": "?"}, "picture must be a JPEG in base64"),
        ({"holds": []}, "did you mean 'hold'"),
        ({"tray": [[0, 0], [9, 9]]}, "3 to 2,000 corners"),
        ({"tray": [[0, 0], [9, 0], [9, 9]]}, "too small"),
        ({"tray": [[0, 0], [900, 0], [90, 90]]}, "Corner 2 .* outside"),
        ({"hold": [[0, 0], [200, 200], [200, 0], [0, 300]]}, "hold crosses itself"),
    ],
)
def test_a_malformed_calibration_is_refused_with_its_cause(change, cause):
    with pytest.raises(MalformedError, match=cause):
        Calibration.parse(SQUARE | change)


@given(
    st.sampled_from(KEYS),
    st.recursive(st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=4), st.lists, max_leaves=8)
    | st.lists(st.lists(st.integers(-70, 520), min_size=2, max_size=2), max_size=6),
)
def test_any_calibration_is_refused_or_can_be_used(key, value):
    with suppress(MalformedError):
        calibration = Calibration.parse(SQUARE | {key: value})
        assert Drift(calibration).check(np.zeros((480, 640), np.uint8)) == calibration


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("held", [0, 4])
def test_the_proposal_finds_a_rendered_tray_and_its_dice(seed, held):
    picture, true = rendered(seed, held, plain=False)
    found = propose(picture).calibration
    assert found.die_px == pytest.approx(true.die_px, rel=0.1)
    for one, other in ((found, true), (true, found)):
        assert max(abs(cv2.pointPolygonTest(np.float32(one.tray), at, True)) for at in other.tray) < true.die_px


def test_the_proposal_holds_every_die_of_a_real_tray_and_invents_no_tray(public_photos):
    trays = {"iffakashif/000", "iffakashif/006", "iffakashif/007", "iffakashif/008"}
    for photo in public_photos:
        name = f"{photo.path.parent.name}/{photo.path.stem}"
        if name.startswith(("martinvisser", "harshmunshi", "iffakashif/00")):
            survey = propose(load_photo(photo.path))
            assert ("no_tray" in codes(survey)) == (name.startswith("iffakashif") and name not in trays), name
            assert all(survey.calibration.zone(x, y) == "tray" for x, y, _ in photo.dice), name
            assert survey.calibration.die_px == pytest.approx(photo.die_px, rel=0.15), name


def test_each_flaw_of_the_view_is_warned_of(tray):
    picture, calibration = tray
    assert codes(review(picture, calibration)) == []
    assert codes(review(cv2.resize(picture, (800, 450), interpolation=cv2.INTER_AREA), calibration)) == ["small_dice"]
    assert codes(review(cv2.GaussianBlur(picture, (0, 0), 2.2), calibration)) == ["blur"]
    assert codes(review(cv2.circle(picture.copy(), (640, 360), 45, (255,) * 3, -1), calibration)) == ["glare"]
    assert codes(review(picture, calibration.shifted(0, 80)))[-1] == "no_margin"
    assert codes(propose(np.full_like(picture, 90))) == ["no_tray", "no_dice"]


def test_a_small_shift_is_followed_and_a_large_one_is_not(tray):
    picture, calibration = tray
    drift = Drift(calibration)
    assert drift.check(moved(picture, 0, 0)) is drift.check(moved(picture, 1, 0)) is calibration
    assert np.allclose(drift.check(moved(picture, 30, -20)).tray, np.add(calibration.tray, (30, -20)), atol=6)
    assert drift.check(moved(picture, 140, 0)) is None
    assert np.allclose(drift.check(moved(picture, 0, 0)).tray, calibration.tray, atol=6)
