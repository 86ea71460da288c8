"""What players really do, as the watcher would tell it to the real referee and table."""

from dataclasses import replace
from itertools import count

import pytest

from tests.zonk_table.story import Story
from zonk_table.referee.observation import Arrival, Observation, SeenDie, Zone
from zonk_table.referee.referee import Referee


class Tray(Story):
    """Each verb changes the dice in view, and `look` shows them to the table."""

    def __init__(self, folder):
        super().__init__(folder)
        self.table._referee = Referee()
        self.dice, self._ids = [], count(1)
        self.start()
        self.look()

    def add(self, values, arrival, zone=Zone.TRAY, **how):
        self.dice += [SeenDie(n := next(self._ids), value, 70 * n, 0, zone, arrival=arrival, **how) for value in values]
        return self

    def roll(self, *values, travel=8.0, **how):
        return self.add(values, Arrival.ROLLED, travel=travel, **how)

    def put(self, *values, zone=Zone.HOLD):
        return self.add(values, Arrival.PLACED, zone)

    def lift(self, *values):
        for value in values:
            self.dice.remove(next(die for die in self.dice if die.value == value))
        return self

    def change(self, values, **how):
        self.dice = [replace(die, **how) if die.value in values else die for die in self.dice]
        return self

    def look(self, **how):
        self.now += 2
        self.table.see(Observation(self.now, tuple(self.dice), jpeg=b"picture", **how))
        self.table.tick()
        self.change(range(1, 7), arrival=Arrival.STAYED, travel=0.0)
        return self

    @property
    def turn(self):
        """Ada's points, the dice due and the open question."""
        assert self.sheet("Ada") == []
        return self.points, self.due, self.game["question"] and self.game["question"]["kind"]


@pytest.fixture
def tray(tmp_path):
    tray = Tray(tmp_path)
    yield tray
    tray.store.close()


@pytest.fixture
def thrown(tray):
    assert tray.roll(1, 5, 2, 3, 3, 4).look().turn == (150, 4, None)
    return tray


@pytest.fixture
def held(thrown):
    assert thrown.lift(1, 5).put(1, 5).look().turn == (150, 4, None)
    return thrown


def test_hold_pause_and_throw(held):
    assert held.lift(2, 3, 3, 4).roll(1, 2, 4, 6).look().turn == (250, 3, None)


@pytest.mark.parametrize("zone", list(Zone))
def test_hold_anywhere_and_throw_in_one_sweep(thrown, zone):
    assert thrown.lift(1, 5, 2, 3, 3, 4).put(1, 5, zone=zone).roll(1, 2, 4, 6).look().turn == (250, 3, None)


@pytest.mark.parametrize("lifted_out_of_view", [(), (1, 5)])
def test_kept_dice_may_stay_or_go(thrown, lifted_out_of_view):
    assert thrown.lift(2, 3, 3, 4, *lifted_out_of_view).roll(1, 2, 4, 6).look().turn == (250, 3, None)


def test_nudged_leftovers_are_nothing(held):
    assert held.change((2, 3, 4), arrival=Arrival.SHIFTED, travel=2.5).look().turn == (150, 4, None)


def test_tidied_leftovers_are_nothing(held):
    assert held.lift(2, 3, 3, 4).put(2, 3, 4, 6, zone=Zone.TRAY).look().turn == (150, 4, None)


def test_leftovers_that_slide_a_little_are_nothing(held):
    assert held.lift(2, 3, 3, 4).roll(2, 3, 3, 4, travel=2.2).look().turn == (150, 4, None)


def test_a_turned_die_counts_as_shown(held):
    assert held.lift(2).put(1).look().turn == (250, 3, None)


def test_the_last_die_showing_the_same_face_again_is_a_throw(tray):
    tray.roll(1, 1, 1, 5, 5, 3).look().lift(3).roll(3).look()
    assert tray.sheet("Ada") == ["Z"]


def test_a_bump_a_shadow_or_new_light_is_nothing(held):
    assert held.look(glimpsed=True).turn == (150, 4, None)
    assert held.change(range(1, 7), arrival=Arrival.SHIFTED).look().turn == (150, 4, None)
    assert held.change((2, 3), sure=False).look(sure=False).turn == (150, 4, None)


def test_a_hand_that_may_hide_dice_is_waited_for(tray):
    assert tray.roll(1, 2, 3, 4).look(covered=True).turn == (0, 6, None)
    assert tray.add((5, 3), Arrival.UNCOVERED).look().turn == (150, 4, None)


def test_a_thrown_die_beside_a_hand_is_not_taken_for_a_held_one(held):
    held.lift(2, 3, 3, 4).add((1,), Arrival.UNCOVERED, Zone.HOLD).add((1,), Arrival.UNCOVERED)
    assert held.look(covered=True, glimpsed=True).turn == (150, 4, None)
    assert held.roll(2, 4).look().turn == (150, 2, "missing")


def test_a_hand_that_hides_none_is_not(tray):
    assert tray.roll(1, 5, 2, 3, 3, 4).look(covered=True, settled=False).turn == (150, 4, None)


def test_dice_that_come_late_make_one_throw(tray):
    for value in (1, 5, 2, 3, 3):
        assert tray.roll(value).look(settled=False).turn == (0, 6, None)
    assert tray.roll(4).look(settled=False).turn == (150, 4, None)


def test_a_kept_die_knocked_onto_another_face_keeps_its_score(held):
    held.lift(2, 3, 3, 4).change((5,), value=6, arrival=Arrival.SHIFTED, travel=1.5)
    assert held.roll(1, 2, 4, 4).look().turn == (250, 3, None)


def test_a_die_that_rolls_into_the_hold_corner_counts_and_is_no_cheat(held):
    assert held.lift(2, 3, 3, 4).roll(2, 4, 6).roll(1, zone=Zone.HOLD).look().turn == (250, 3, None)
    held.act("challenge", player=1)
    assert held.sheet("Ada") == []


def test_a_die_that_tumbles_to_rest_outside_is_a_zonk(tray):
    tray.roll(1, 1, 1, 2, 3).roll(4, zone=Zone.OUTSIDE).look()
    assert tray.player("Ada")["reasons"] == ["out_of_tray"]


@pytest.mark.parametrize("escaped", [False, True])
def test_too_few_dice_and_none_outside_is_asked_about(tray, escaped):
    assert tray.roll(1, 1, 1, 2, 3).look(escaped=escaped).turn[2] == "missing"


def test_a_knocked_kept_die_does_not_stand_in_for_one_that_escaped(thrown):
    thrown.lift(2, 3, 3, 4).change((5,), arrival=Arrival.SHIFTED, travel=2.5)
    assert thrown.roll(1, 2, 4).look(escaped=True).turn[2] == "missing"


def test_nor_for_one_that_rolled_out(thrown):
    thrown.lift(1, 2, 3, 3, 4).roll(1, 2, 4, 6).roll(3, zone=Zone.OUTSIDE)
    assert thrown.look().turn[2] == "missing"


def test_a_die_that_stops_dead_against_a_kept_one_is_asked_about(tray):
    tray.roll(1, 1, 1, 5, 5, 3).look().lift(3, 5).add((5,), Arrival.SHIFTED, travel=5.0)
    assert tray.add((4,), Arrival.UNCOVERED).look().turn[2] == "placed"


def test_a_spare_die_outside_is_nothing(tray):
    assert tray.put(6, zone=Zone.OUTSIDE).look().roll(1, 5, 2, 3, 3, 4).look().turn == (150, 4, None)
    assert tray.lift(2, 3, 3, 4).roll(1, 2, 3).look().turn[2] == "missing"


def test_a_cocked_die_is_asked_for_again(tray):
    assert tray.roll(1, 2, 3, 3, 4).roll(6, sure=False, flat=False).look(sure=False).turn[2] == "cocked"
    assert tray.lift(6).roll(5).look().turn == (150, 4, None)


@pytest.mark.parametrize(("rival", "question"), [(4, None), (5, "unreadable")])
def test_an_unsure_die_is_asked_about_only_if_it_matters(tray, rival, question):
    assert tray.roll(1, 2, 2, 3, 3).roll(6, sure=False, rivals=(rival,)).look(sure=False).turn[2] == question


def test_all_six_when_four_were_due_is_asked_about(held):
    assert held.lift(1, 5, 2, 3, 3, 4).roll(1, 1, 2, 3, 4, 6).look().turn[2] == "too_many"


def test_bank_pressed_while_dice_roll_comes_after_the_throw(tray):
    tray.roll(1, 1, 1, 2, 3, 4).look().lift(2, 3, 4)
    tray.table.watching(True)
    tray.tap("bank")
    assert tray.sheet("Ada") == []
    tray.table.see(Observation(tray.now, tuple(tray.roll(5, 2, 3).dice)))
    tray.table.watching(False)
    tray.wait(0.5)
    assert tray.sheet("Ada") == [1050]
