"""Pictures that go wrong, laid over simulated footage."""

import cv2
import numpy as np
import pytest

from tests.vision.footage import Scene
from vision.calibration.tray import Calibration
from vision.frame import Frame
from vision.soundness import FROZEN_S, NEW_VIEW_S, Soundness
from zonk_table.view.faults import CameraFault

FPS, SIZE = 15, (480, 300)
CALIBRATION = Calibration(SIZE, 14, ((0, 0), (480, 0), (480, 300), (0, 300)))
RNG = np.random.default_rng(0)


@pytest.fixture(scope="module", params=[1, 4], ids=["one room", "another room"])
def turn(request):
    """A throw, and a hand that sets dice aside."""
    scene = Scene(request.param, (960, 600), fps=FPS, plain=False, small=True)
    moves = (scene.wait(0.4), scene.throw((1, 2, 3, 3, 5, 6)), scene.wait(0.5), scene.hold((1, 5)), scene.wait(0.3))
    return [cv2.resize(frame.full(), SIZE) for move in moves for frame in move]


@pytest.fixture
def tray(turn):
    return turn[-1]


class Camera:
    def __init__(self, calibrated=True, live=True):
        self.soundness, self.t = Soundness(CALIBRATION if calibrated else None, live=live), 0.0

    def show(self, pictures):
        """The frames that were let through. `faults` are those on show meanwhile."""
        passed, self.faults = [], set()
        for picture in pictures:
            self.t += 1 / FPS
            passed += self.soundness.check(Frame.of(self.t, picture))
            self.faults |= {self.soundness.fault} - {None}
        return passed


def lit(picture, gain):
    return cv2.convertScaleAbs(picture, alpha=gain)


def grainy(picture, seconds):
    grains = RNG.integers(0, 7, (5, *picture.shape), np.uint8)
    return [cv2.addWeighted(picture, 1, grains[number % 5], 1, -3) for number in range(round(seconds * FPS))]


def filled(colour, part=np.s_[:]):
    def spoil(picture):
        picture = picture.copy()
        picture[part] = colour(picture[part]) if callable(colour) else colour
        return picture

    return spoil


def snow(part):
    return RNG.integers(0, 256, part.shape, np.uint8)


def finger(picture):
    return cv2.multiply(cv2.blur(picture, (301, 301)), (0.2, 0.3, 0.8, 0))


def between_bars(picture):
    upright = cv2.resize(np.rot90(picture), (188, 300))
    return cv2.copyMakeBorder(upright, 0, 0, 146, 146, cv2.BORDER_CONSTANT)


SPOILED = {
    "black": (filled(0), {CameraFault.BLANK}),
    "grey": (filled(128), {CameraFault.BLANK}),
    "green": (filled((0, 135, 0)), {CameraFault.BLANK}),
    "white": (filled(255), {CameraFault.BLANK}),
    "nearly black": (lambda picture: lit(picture, 0.03), {CameraFault.BLANK}),
    "covered": (finger, {CameraFault.BLANK}),
    "snow": (filled(snow), {CameraFault.BLANK, CameraFault.CHANGED}),
    "lower half grey": (filled(128, np.s_[150:]), {CameraFault.TORN}),
    "last fifth green": (filled((0, 135, 0), np.s_[240:]), {CameraFault.TORN}),
    "one side snow": (filled(snow, np.s_[:, 240:]), {CameraFault.TORN}),
    "a row repeated": (filled(lambda part: part[0], np.s_[150:]), {CameraFault.TORN}),
    "turned and stretched": (lambda picture: cv2.resize(np.rot90(picture), SIZE), {CameraFault.CHANGED}),
    "turned between bars": (between_bars, {CameraFault.CHANGED, CameraFault.TORN}),
    "cut to 4:3 and stretched": (lambda picture: cv2.resize(picture[:, 40:-40], SIZE), {CameraFault.CHANGED}),
    "cut to a band and stretched": (lambda picture: cv2.resize(picture[40:-40], SIZE), {CameraFault.CHANGED}),
    "widened and squeezed": (
        lambda picture: cv2.resize(cv2.copyMakeBorder(picture, 30, 30, 0, 0, cv2.BORDER_REPLICATE), SIZE),
        {CameraFault.CHANGED},
    ),
    "another shape": (lambda picture: picture[:, 40:-40], {CameraFault.CHANGED}),
    "one pixel": (lambda picture: picture[:1, :1], {CameraFault.TINY}),
}


@pytest.mark.parametrize("kind", SPOILED)
def test_a_spoiled_picture_is_withheld_and_is_a_fault_only_when_it_lasts(tray, kind):
    camera, (spoil, faults) = Camera(), SPOILED[kind]
    camera.show(grainy(tray, 1))
    for seconds in (0.1, 1, 3):
        assert camera.show(map(spoil, grainy(tray, seconds))) == []
        assert camera.faults <= faults and bool(camera.faults) == (seconds == 3)
        assert len(camera.show(grainy(tray, 1))) == FPS
        assert (camera.faults, camera.soundness.views) == (set(), 0)


@pytest.mark.parametrize("gain", [1, 0.2])
def test_play_loses_no_frame_even_in_a_dim_room(turn, gain):
    camera = Camera()
    assert len(camera.show(lit(picture, gain) for picture in turn)) == len(turn)


@pytest.mark.parametrize("gains", [[0.5], [1.6], [0.25], [1.3, 0.7, 1]], ids=["off", "on", "dimmed", "flicker"])
def test_a_lamp_or_a_knock_is_no_fault(tray, gains):
    camera, knocked = Camera(), cv2.warpAffine(tray, np.float32([[1, 0, 25], [0, 1, 15]]), SIZE, borderMode=1)
    pictures = [*grainy(tray, 1), *(lit(tray, gains[n % len(gains)]) for n in range(45)), *grainy(knocked, 3)]
    assert len(camera.show(pictures)) >= len(pictures) - 3
    assert (camera.faults, camera.soundness.views) == (set(), 0)


@pytest.mark.parametrize("start", [0, 0.3, 3])
@pytest.mark.parametrize("before_s", [0, 1])
def test_a_fade_is_waited_out(tray, start, before_s):
    camera = Camera()
    camera.show(grainy(tray, before_s))
    passed = camera.show([*(lit(tray, gain) for gain in np.linspace(start, 1, FPS)), *grainy(tray, 1)])
    assert len(passed) >= FPS
    assert all(frame.thumb.mean() == pytest.approx(tray.mean(), rel=0.15) for frame in passed)


@pytest.mark.parametrize(
    "first", [filled(0), filled(128), filled((0, 135, 0)), lambda picture: lit(finger(picture), 0.3)]
)
def test_a_blank_start_is_not_taken_for_the_view(tray, first):
    camera = Camera()
    assert camera.show([first(tray)] * 3 * FPS) == []
    assert camera.faults == {CameraFault.BLANK}
    assert len(camera.show(grainy(tray, 1))) == FPS


@pytest.mark.parametrize("quarters", range(4))
@pytest.mark.parametrize("mirror", [lambda picture: picture, np.fliplr], ids=["", "mirrored"])
def test_a_turned_picture_is_turned_back_even_in_the_middle_of_a_throw(turn, quarters, mirror):
    pictures = [np.rot90(mirror(each), quarters).copy() if 12 < n < 30 else each for n, each in enumerate(turn)]
    passed = Camera().show(pictures)
    assert [(frame.size, frame.full().tobytes()) for frame in passed] == [(SIZE, each.tobytes()) for each in turn]


def test_a_phone_that_starts_upright_is_followed_once_it_lies_as_it_was_calibrated(tray):
    camera = Camera()
    assert camera.show(grainy(np.rot90(tray).copy(), 1))[-1].size == SIZE[::-1]
    assert (camera.show(grainy(tray, 1))[-1].size, camera.soundness.views) == (SIZE, 1)


@pytest.mark.parametrize(("calibrated", "seconds"), [(True, NEW_VIEW_S), (False, 1)])
def test_another_view_that_stays_becomes_the_view(tray, calibrated, seconds):
    camera, other = Camera(calibrated, live=False), cv2.resize(snow(tray[:12, :20]), SIZE)
    camera.show(grainy(tray, 1))
    assert camera.show([other] * round((seconds - 0.2) * FPS)) == []
    assert camera.show([other] * FPS) and (camera.soundness.fault, camera.soundness.views) == (None, 1)


@pytest.mark.parametrize("torn_frames", [1, 2, 30])
def test_a_stream_that_starts_torn_is_followed_from_its_first_whole_frame(tray, torn_frames):
    camera = Camera()
    camera.show([filled(128, np.s_[150:])(tray)] * torn_frames)
    passed = camera.show(grainy(tray, 1))
    assert len(passed) == FPS and camera.soundness.views == (torn_frames == 30)


def test_a_lamp_that_flickers_from_the_start_does_not_keep_the_table_waiting(tray):
    assert len(Camera().show(lit(tray, 0.8 + 0.2 * (number % 2)) for number in range(FPS))) == FPS


def test_the_hand_that_uncovers_the_lens_is_not_taken_for_a_new_view(tray):
    camera, hand = Camera(calibrated=False), cv2.resize(snow(tray[:12, :20]), SIZE)
    camera.show([*grainy(tray, 1), *[finger(tray)] * 3 * FPS, *[hand] * 5])
    assert (len(camera.show(grainy(tray, 1))), camera.soundness.views) == (FPS, 0)


def test_a_grainy_stream_that_repeats_itself_has_frozen(tray):
    camera = Camera()
    for _ in range(2):
        assert len(camera.show([*grainy(tray, 2), *[tray] * (FPS // 2), *grainy(tray, 1)])) == 3 * FPS + FPS // 2
        assert camera.soundness.fault is None
        camera.show([tray] * round((FROZEN_S + 1) * FPS))
        assert (camera.show([tray]), camera.soundness.fault) == ([], CameraFault.FROZEN)


def test_dice_that_hang_in_a_stalled_stream_are_not_shown_at_rest(turn):
    camera = Camera()
    camera.show([*grainy(turn[0], 2), *turn[:12]])
    assert (camera.show([turn[11]] * FPS), camera.faults) == ([], set())


def test_a_file_or_a_scene_without_grain_never_freezes(tray):
    still = [tray] * round((FROZEN_S + 1) * FPS)
    moving = [cv2.circle(tray.copy(), (10 * n, 150), 15, (255, 255, 255), -1) for n in range(40)]
    for camera, before in ((Camera(live=False), grainy(tray, 3)), (Camera(), moving)):
        assert len(camera.show(before + still)) == len(before + still)
        assert camera.faults == set()
