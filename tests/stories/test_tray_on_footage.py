"""What players really do, as rendered footage through the real watcher, reader and table."""

from dataclasses import replace
from itertools import chain, product

import cv2
import numpy as np
import pytest

from tests.vision.filmed import Filmed
from tests.vision.footage import Scene
from vision.frame import Frame
from vision.reader.reading import read_dice
from vision.watcher import Watcher
from zonk_table.game.findings import Doubt
from zonk_table.referee.observation import Activity
from zonk_table.storage.store import Store

FIRST = (1, 2, 3, 4, 5, 3)
KEPT = (1, 5)


class Film(Filmed):
    def throw(self, *dice, **how):
        self.play(self.scene.throw(dice, **how), self.scene.wait(2))

    def hold(self, *dice, **how):
        self.play(self.scene.hold(dice, **how), self.scene.wait(0 if how.get("sweep") else 0.6))

    def told(self):
        """Each throw as its dice, and each question as its doubt."""
        return [getattr(event, "doubt", None) or tuple(sorted(event.dice)) for _, event in self.take()]

    @property
    def points(self):
        return self.game["turn"]["points"]


@pytest.fixture
def film(tmp_path):
    with Store(tmp_path) as store:

        def started(seed=11, **options):
            film = Film(Scene(seed, **options), store)
            film.start()
            return film

        yield started


@pytest.fixture
def thrown(film):
    """A table on which 150 points have been thrown, and four dice are due."""
    table = film()
    table.throw(*FIRST)
    assert (table.told(), table.points) == ([tuple(sorted(FIRST))], 150)
    return table


@pytest.mark.parametrize("how", [{}, {"sweep": True}, {"to": "stay"}, {"to": "table"}], ids=str)
def test_however_dice_are_kept_the_rest_are_one_throw(thrown, how):
    thrown.hold(*KEPT, **how)
    thrown.throw(1, 2, 4, 6)
    assert (thrown.told(), thrown.points) == ([(1, 2, 4, 6)], 250)


def test_without_a_hold_corner(film):
    table = film(hold=False)
    table.throw(*FIRST)
    table.hold(*KEPT)
    table.throw(5, 2, 4, 6)
    assert (table.told()[1:], table.points) == ([(2, 4, 5, 6)], 200)


def test_nudges_bumps_shadows_light_and_a_hovering_hand_are_nothing(thrown):
    scene = thrown.scene
    thrown.hold(*KEPT)
    for move in (scene.nudge(), scene.bump(), scene.shadow(), scene.relight(), scene.hover(2)):
        thrown.play(move, scene.wait(1))
        assert (thrown.told(), thrown.points) == ([], 150)
    thrown.throw(1, 2, 4, 6)
    assert (thrown.told(), thrown.points) == ([(1, 2, 4, 6)], 250)


def test_dice_put_down_for_the_next_player_are_nothing(thrown):
    thrown.play(thrown.scene.gather(put_down=True), thrown.scene.wait(2))
    assert (thrown.told(), thrown.points) == ([], 150)


def test_a_die_turned_on_its_way_to_the_corner_counts_as_shown(thrown):
    thrown.hold(1, 5, 2, turn=(2, 1))
    assert (thrown.told(), thrown.points, thrown.game["turn"]["dice_to_roll"]) == ([], 250, 3)


def test_the_last_die_showing_the_same_face_again_is_a_throw(film):
    table = film()
    table.throw(1, 1, 1, 5, 5, 3)
    table.hold(1, 1, 1, 5, 5)
    table.throw(3)
    assert (table.told()[1:], table.game["players"][0]["rounds"]) == ([(3,)], ["Z"])


@pytest.mark.parametrize("how", [{"linger": "over"}, {"linger": "rim"}, {"spin_s": 2}, {"dribble_s": 0.5}], ids=str)
def test_a_lingering_hand_or_a_late_die_makes_one_throw(film, how):
    table = film()
    table.throw(*FIRST, **how)
    assert table.told() == [tuple(sorted(FIRST))]


def test_a_hand_resting_on_the_rim_is_not_waited_for(film):
    table = film()
    table.play(table.scene.throw(FIRST, linger="rim"))
    ((t, _),) = table.take()
    assert t < table.scene.t - 1


def test_a_die_thrown_into_the_hold_corner_counts_and_is_no_cheat(thrown):
    thrown.hold(*KEPT)
    thrown.throw(1, 2, 4, 6, aim="hold")
    assert (thrown.told(), thrown.points) == ([(1, 2, 4, 6)], 250)


def test_a_die_that_tumbles_to_rest_outside_is_a_zonk(film):
    table = film()
    table.throw(*FIRST, out="table")
    assert table.game["players"][0]["reasons"] == ["out_of_tray"]


def test_a_die_that_leaves_the_picture_is_asked_about(film):
    table = film()
    table.throw(*FIRST, out="away")
    assert (table.told(), table.game["players"][0]["rounds"]) == ([Doubt.MISSING], [])


@pytest.mark.parametrize(("frames_a_blink", "seconds"), [(6, 3), (1, 8)])
def test_a_glint_that_keeps_blinking_in_the_tray_does_not_put_off_a_question(film, frames_a_blink, seconds):
    """A quick one passes for a spinning die at first."""
    table = film()

    def with_glint(frames):
        for number, frame in enumerate(frames):
            small, (height, width) = frame.small.copy(), frame.small.shape
            small[height // 4 :, width * 3 // 5 :][:6, :6] = 255 * (number // frames_a_blink % 2)
            yield replace(frame, small=small)

    table.play(table.scene.throw(FIRST[:5]), with_glint(table.scene.wait(seconds)))
    assert (table.told(), table.watcher.activity) == ([Doubt.MISSING], Activity.STILL)


def test_a_die_left_in_the_hand_is_asked_about_and_then_thrown(film):
    table = film()
    table.throw(*FIRST[1:])
    assert table.told() == [Doubt.MISSING]
    table.throw(1, again=True)
    assert (table.points, table.game["question"]) == (150, None)


def test_a_spare_die_and_clutter_outside_are_nothing(film):
    seed = next(seed for seed in range(20) if Scene(seed, plain=False)._spare)
    table = film(seed, plain=False)
    table.throw(*FIRST)
    assert (table.told(), table.points) == ([tuple(sorted(FIRST))], 150)


def test_a_cocked_die_is_asked_for_again(film):
    table = film()
    table.throw(*FIRST, cocked=True)
    assert table.told() == [Doubt.COCKED]
    table.throw(1, again=True)
    assert (table.points, table.game["question"]) == (250, None)


def test_passing_all_six_on_banks(thrown):
    thrown.throw(1, 1, 2, 3, 4, 6)
    assert (thrown.game["players"][0]["rounds"], thrown.game["current"], thrown.points) == ([150], 1, 200)


def test_a_gentle_first_throw_counts_and_so_does_one_after_an_undo(film):
    table = film()
    for _ in range(2):
        table.throw(*FIRST, gentle=True, in_sight=True)
        assert (table.told(), table.points) == ([tuple(sorted(FIRST))], 150)
        table.act("undo")


def test_a_shadow_that_crosses_as_the_dice_stop_hides_no_throw(film):
    table = film()

    def with_shadow(frames):
        for frame in frames:
            columns = np.linspace(0, 1, frame.size[0], dtype=np.float32)
            light = 1 - 0.45 * np.exp(-(((columns - 0.5 * (frame.t - 0.4)) / 0.2) ** 4))
            yield Frame.of(frame.t, (frame.full() * light[:, None]).astype(np.uint8))

    table.play(with_shadow(table.scene.throw(FIRST)), with_shadow(table.scene.wait(1)))
    assert table.told() == [tuple(sorted(FIRST))]


def test_a_look_reads_only_where_something_has_changed():
    scene, asked = Scene(11), []

    def read(picture, die_px, *, within=None):
        asked.append(within)
        return read_dice(picture, die_px, within=within)

    watcher = Watcher(scene.calibration, read=read)
    list(map(watcher.see, chain(scene.wait(0.4), scene.throw(FIRST), scene.wait(2))))
    asked.clear()
    *_, seen = filter(None, map(watcher.see, chain(scene.hold((1,)), scene.wait(0.4))))
    assert sorted(die.value for die in seen.dice) == sorted(FIRST)
    assert asked and all(sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in boxes) < 1280 * 720 / 8 for boxes in asked)


def test_bank_pressed_while_dice_roll_comes_after_the_throw(film):
    table = film()
    table.throw(1, 1, 1, 2, 3, 4)
    table.hold(1, 1, 1)
    frames = table.scene.throw((5, 2, 3))
    while table.watcher.activity is not Activity.ROLLING:
        table.play([next(frames)])
    table.press("bank")
    table.play(frames, table.scene.wait(1))
    assert table.game["players"][0]["rounds"] == [1050]


def test_dice_that_lie_there_after_an_undo_are_no_throw(thrown):
    thrown.act("undo")
    thrown.play(thrown.scene.wait(1), thrown.scene.hover(0.5), thrown.scene.wait(2))
    assert (thrown.told(), thrown.points) == ([], 0)


@pytest.mark.parametrize("fps", [5, 10, 30])
def test_a_throw_counts_at_any_frame_rate(film, fps):
    table = film(fps=fps)
    table.throw(*FIRST)
    assert table.told() == [tuple(sorted(FIRST))]


@pytest.mark.parametrize("small", [False, True])
def test_a_gentle_throw_under_a_slow_hand_counts(film, small):
    table = film(size=(960, 600), small=True) if small else film()
    table.throw(*FIRST)
    table.hold(*KEPT)
    table.throw(1, 2, 6, 6, gentle=True)
    assert (table.told()[1:], table.points) == ([(1, 2, 6, 6)], 250)


def test_a_cup_of_all_the_dice_is_an_offer_that_bank_counts(film):
    table = film()
    table.play(table.scene.cup(FIRST), table.scene.wait(1))
    assert (table.told(), table.game["offer"]) == ([], {"dice": sorted(FIRST)})
    table.press("bank")
    assert (table.points, table.game["offer"]) == (150, None)


def test_a_cup_in_mid_turn_is_a_throw(thrown):
    thrown.hold(*KEPT)
    thrown.play(thrown.scene.cup((1, 2, 6, 6)), thrown.scene.wait(1))
    assert (thrown.told(), thrown.points) == ([(1, 2, 6, 6)], 250)


def test_dice_that_land_just_where_the_last_ones_lay_are_a_new_throw(film):
    table = film()
    clip = [*table.scene.throw(FIRST), *table.scene.wait(0.5)]
    empty = clip[0]
    for start in (1, 11):
        table.play([replace(empty, t=start + n / 15) for n in range(15)], [replace(f, t=start + 1 + f.t) for f in clip])
        assert table.told() == [tuple(sorted(FIRST))]
        table.press("bank")


@pytest.mark.parametrize("throw", ["gentle", "cup"])
def test_a_hidden_throw_that_lands_where_the_leftovers_lay_is_not_taken_for_turned_dice(film, throw):
    table = film(size=(960, 600), small=True)
    table.throw(1, 3, 6, 4, 4, 2)
    table.hold(1)
    dice = (1, 1, 2, 3, 5)
    table.play(table.scene.cup(dice) if throw == "cup" else table.scene.throw(dice, gentle=True), table.scene.wait(2))
    assert (table.told()[1:], table.points) == ([dice], 350)


def test_an_arm_that_has_lain_long_over_the_tray_hides_nothing_once_it_has_gone(film):
    table = film(size=(960, 600), small=True, fps=5)
    table.play(table.scene.hover(25), table.scene.wait(1))
    assert table.watcher.activity is Activity.STILL
    table.throw(*FIRST[1:])
    assert table.told() == [Doubt.MISSING]


def test_dice_that_lie_on_an_open_hand_are_no_throw(thrown):
    scene, other = thrown.scene, Scene(11)
    *_, at_rest = chain(other.throw((2, 2, 6, 6)), other.wait(0.1))
    picture, reach = at_rest.full().copy(), round(0.6 * scene.calibration.die_px)
    places = [(round(die.y), round(die.x)) for die in read_dice(picture, scene.calibration.die_px).dice]
    thrown.hold(*KEPT)
    thrown.play(scene._take_for_throw(4, again=False), scene._reach(4 + 1j))
    *_, hovering = scene.wait(0.1)
    hand = (cv2.absdiff(hovering.full(), picture).max(2) > 30).astype(np.uint8)
    hand[:, :2] = hand[:, -2:] = hand[:2] = hand[-2:] = 0
    palm_x, palm_y = cv2.minMaxLoc(cv2.distanceTransform(hand, cv2.DIST_L2, 3))[3]
    with_dice = hovering.full().copy()
    for (y, x), (down, across) in zip(places, product((-2 * reach, 0), repeat=2), strict=False):
        die = picture[y - reach : y + reach, x - reach : x + reach]
        with_dice[palm_y + down :, palm_x + across :][: 2 * reach, : 2 * reach] = die
    assert len(read_dice(with_dice, scene.calibration.die_px).dice) == 6
    thrown.play(Frame.of(frame.t, with_dice) for frame in scene.wait(1))
    assert (thrown.told(), thrown.points) == ([], 150)


@pytest.mark.parametrize(("flies", "rounds"), [(True, ["Z"]), (False, [])])
def test_only_a_die_that_is_seen_to_fly_out_is_a_zonk_when_the_next_player_throws(film, flies, rounds):
    table = film(fps=30)
    table.throw(*FIRST, out="away") if flies else table.throw(*FIRST[1:])
    table.throw(*FIRST)
    assert (table.game["players"][0]["rounds"], table.game["question"] is None) == (rounds, flies)
