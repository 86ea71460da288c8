"""What players really do, as the watcher would tell it to the real referee and table."""

from dataclasses import replace
from itertools import count

import pytest

from tests.zonk_table.story import Story
from zonk_table.base.errors import RefusedError
from zonk_table.game.rules import PRESETS
from zonk_table.referee.observation import Activity, Departure, Observation, SeenDie, Zone
from zonk_table.referee.referee import Referee


class Tray(Story):
    """Each verb changes the dice in view and takes a second, and `look` shows them to the table.

    Places are in die widths, and no two dice come to lie near each other unless a test says so.
    """

    def __init__(self, folder, preset="zonk", first=0):
        super().__init__(folder, referee=Referee())
        self.dice, self._gone, self._travel, self._ids = [], [], 0.0, count(1)
        self.start(first=first, **PRESETS[preset].to_json())
        self.look()

    def add(self, values, zone=Zone.TRAY, heap=False, **how):
        for value in values:
            n = next(self._ids)
            x, y = (n % 3 * 1.3, n // 3 % 2 * 1.3) if heap else (n * 7 % 19, n * 5 % 13 + 20 * (zone is not Zone.TRAY))
            self.dice.append(SeenDie(n, value, x, y, zone, came_after=self.now - 0.2, came_by=self.now - 0.1, **how))
        return self

    def put(self, *values, zone=Zone.HOLD, **how):
        self.now += 1
        return self.add(values, zone, **how)

    def roll(self, *values, **how):
        self.now += 1.5
        self._travel += 8
        return self.also(*values, **how)

    def also(self, *values, **how):
        """More dice of the same throw."""
        return self.add(values, clearance=4.0, **how)

    def lift(self, *values, clearance=0.0):
        self.now += 1
        for value in values:
            self.dice.remove(die := next(die for die in self.dice if die.value == value))
            self._gone.append(Departure(die.id, self.now - 0.2, self.now, clearance))
        return self

    def knock(self, value, widths, to=None):
        die = next(die for die in self.dice if die.value == value)
        self._gone.append(Departure(die.id, self.now - 0.3, self.now - 0.2, clearance=4.0))
        moved = {"id": next(self._ids), "x": die.x + widths, "came_after": self.now - 0.2, "came_by": self.now - 0.1}
        self.dice[self.dice.index(die)] = replace(die, value=to or value, clearance=4.0, **moved)
        return self

    def change(self, values, **how):
        self.dice = [replace(die, **how) if die.value in values else die for die in self.dice]
        return self

    def look(self, **how):
        how = {"die_px": 1.0, "travel": self._travel, "picture": lambda: b"picture"} | how
        self.table.see(Observation(self.now, tuple(self.dice), tuple(self._gone), **how))
        self.table.tick()
        self._gone, self._travel = [], 0.0
        return self

    @property
    def turn(self):
        """Ada's points, the dice due and the open question."""
        assert self.sheet("Ada") == []
        return self.points, self.due, self.game["question"] and self.game["question"]["kind"]


@pytest.fixture
def new_tray(tmp_path_factory):
    trays = []

    def new(*args, **options):
        trays.append(Tray(tmp_path_factory.mktemp("tray"), *args, **options))
        return trays[-1]

    yield new
    for tray in trays:
        tray.store.close()


@pytest.fixture
def tray(new_tray):
    return new_tray()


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


@pytest.mark.parametrize("lifted_out_of_view", [(), (1,), (1, 5)])
def test_kept_dice_may_stay_or_go(thrown, lifted_out_of_view):
    assert thrown.lift(2, 3, 3, 4, *lifted_out_of_view).roll(1, 2, 4, 6).look().turn == (250, 3, None)


@pytest.mark.parametrize("dice", [(1, 5, 2, 3, 3, 4), (1, 1, 5, 5, 2, 3)])
def test_kept_dice_slid_onto_the_table_while_the_leftovers_are_in_the_hand_are_no_foul(tray, dice):
    kept = [die for die in dice if die in (1, 5)]
    before = tray.roll(*dice).look().turn
    assert tray.lift(*dice).look().roll(*kept, zone=Zone.OUTSIDE).look(travel_outside=5).turn == before


def test_nudged_leftovers_are_nothing(held):
    assert held.knock(2, 2.5).knock(3, 1).knock(4, 2).look(travel=3).turn == (150, 4, None)


def test_leftovers_tidied_one_by_one_are_nothing_even_if_one_is_fumbled(held):
    for old, new in ((2, 2), (3, 6), (3, 3), (4, 4)):
        held.lift(old).put(new, zone=Zone.TRAY)
    assert held.look().turn == (150, 4, None)


def test_leftovers_that_come_back_with_other_faces_were_thrown_though_none_was_seen_to_roll(held):
    assert held.lift(2, 3, 3, 4).put(1, 2, 6, 6, zone=Zone.TRAY).look().turn == (250, 3, None)


def test_a_turned_die_counts_as_shown_until_it_is_turned_back(held):
    assert held.lift(2).put(1).look().turn == (250, 3, None)
    held.dice.reverse()
    assert held.lift(1).put(2, zone=Zone.TRAY).look().turn == (150, 4, None)


def test_a_die_turned_and_the_rest_thrown_in_one_sweep(held):
    assert held.lift(2).put(1).lift(3, 3, 4).roll(5, 2, 6).look().turn == (300, 2, None)


def test_an_honest_hold_and_a_turned_die_look_alike_from_outside(new_tray):
    def seen_from_outside(thrown):
        tray, shown = new_tray().roll(*thrown).look(), []
        tray.lift(*thrown[:3]).put(1, 1, 5).look()
        shown.append(tray.view.to_json())
        shown.append(tray.lift(*thrown[3:]).roll(5, 2, 3).look().view.to_json())
        return shown

    assert seen_from_outside((1, 1, 5, 3, 4, 6)) == seen_from_outside((1, 2, 5, 3, 4, 6))


def test_the_last_die_showing_the_same_face_again_is_a_throw(tray):
    tray.roll(1, 1, 1, 5, 5, 3).look().lift(3).roll(3).look()
    assert tray.sheet("Ada") == ["Z"]


def test_the_last_die_moved_by_hand_is_not(tray):
    tray.roll(1, 1, 1, 5, 5, 3).look().lift(3).add((3,)).look()
    assert tray.turn == (1100, 1, None)


def test_a_bump_or_an_unsure_look_is_nothing(held):
    for value in (1, 5, 2, 4):
        held.knock(value, 0.4)
    assert held.look().turn == (150, 4, None)
    assert held.change((2, 3), sure=False).look(sure=False).turn == (150, 4, None)


def test_a_hand_that_may_hide_dice_is_waited_for(tray):
    assert tray.roll(1, 2, 3, 4).look(covered=True).turn == (0, 6, None)
    assert tray.add((5, 3)).look().turn == (150, 4, None)


def test_a_hand_that_hides_none_is_not(tray):
    assert tray.roll(1, 5, 2, 3, 3, 4).look(covered=True, quiet_s=0).turn == (150, 4, None)


def test_dice_that_come_late_make_one_throw(tray):
    for value in (1, 5, 2, 3, 3):
        assert tray.roll(value).look(quiet_s=0.6).turn == (0, 6, None)
    assert tray.roll(4).look(quiet_s=0.1).turn == (150, 4, None)


def test_a_kept_die_knocked_onto_another_face_keeps_its_score(held):
    assert held.lift(2, 3, 3, 4).roll(1, 2, 4, 4).knock(5, 1.5, to=6).look().turn == (250, 3, None)


def test_a_die_that_rolls_into_the_hold_corner_counts_and_is_no_cheat(held):
    assert held.lift(2, 3, 3, 4).roll(2, 4, 6).also(1, zone=Zone.HOLD).look().turn == (250, 3, None)
    held.act("challenge", player=1)
    assert held.sheet("Ada") == []


def test_a_die_that_tumbles_to_rest_outside_is_a_zonk(tray):
    tray.roll(1, 1, 1, 2, 3).also(4, zone=Zone.OUTSIDE).look()
    assert tray.player("Ada")["reasons"] == ["out_of_tray"]


@pytest.mark.parametrize(("travel_outside", "likely"), [(0, "in_hand"), (4, "out_of_tray")])
def test_too_few_dice_and_none_outside_is_asked_about(tray, travel_outside, likely):
    assert tray.roll(1, 1, 1, 2, 3).look(travel_outside=travel_outside).turn[2] == "missing"
    assert tray.game["question"]["likely"] == likely


def test_even_if_they_are_picked_up_at_once(tray):
    assert tray.roll(2, 2, 3, 4, 6).look(quiet_s=0.1).turn[2] is None
    assert tray.lift(2, 2, 3, 4, 6).look(quiet_s=0, covered=True).turn[2] == "missing"


def test_a_last_die_that_rolls_out_of_view_is_asked_about(tray):
    assert tray.roll(1, 1, 1, 5, 5, 3).look().lift(3).roll().look(travel_outside=4).turn[2] == "missing"


def test_a_knocked_kept_die_does_not_stand_in_for_one_that_escaped(thrown):
    assert thrown.lift(2, 3, 3, 4).roll(1, 2, 4).knock(5, 2.5).look(travel_outside=4).turn[2] == "missing"


def test_a_spare_die_outside_is_nothing(tray):
    assert tray.put(6, zone=Zone.OUTSIDE).look().roll(1, 5, 2, 3, 3, 4).look().turn == (150, 4, None)
    assert tray.lift(2, 3, 3, 4).roll(1, 2, 3).look().turn[2] == "missing"


def test_a_cocked_die_is_asked_for_again(tray):
    assert tray.roll(1, 2, 3, 3, 4).also(6, sure=False, flat=False).look(sure=False).turn[2] == "cocked"
    assert tray.lift(6).roll(5).look().turn == (150, 4, None)
    assert tray.lift(2, 3, 3, 4).roll(1, 2, 3, 3).look().turn == (250, 3, None)


@pytest.mark.parametrize(("rival", "question"), [(4, None), (5, "unreadable")])
def test_an_unsure_die_is_asked_about_only_if_it_matters(tray, rival, question):
    assert tray.roll(1, 2, 2, 3, 3).also(6, sure=False, rivals=(rival,)).look(sure=False).turn[2] == question


def test_a_die_too_many_that_the_second_look_does_not_find_is_forgotten(tray):
    assert tray.roll(1, 5, 2, 3, 3, 4, 6).look(quiet_s=0.05).turn == (0, 6, None)
    assert tray.lift(6, clearance=4).look(quiet_s=0.3).turn == (150, 4, None)


@pytest.mark.parametrize("dice", [(1, 1, 2, 3, 4, 6), (1, 5, 2, 3, 4, 6)])
def test_all_six_when_four_were_due_banks_the_turn(held, dice):
    assert held.lift(1, 5, 2, 3, 3, 4).roll(*dice).look().sheet("Ada") == [150]


@pytest.mark.parametrize("dice", [(2, 2, 3, 3, 4, 6), (1, 5, 2, 3, 4, 6)])
def test_all_six_gathered_and_put_down_in_mid_turn_are_nothing(held, dice):
    assert held.lift(1, 5, 2, 3, 3, 4).put(*dice, zone=Zone.TRAY, heap=True).look().turn == (150, 4, None)


def test_a_full_set_put_down_is_an_offer_that_the_next_throw_replaces(tray):
    assert tray.put(2, 2, 3, 3, 4, 6, zone=Zone.TRAY).look().game["offer"] == {"dice": [2, 2, 3, 3, 4, 6]}
    assert tray.lift(2, 2, 3, 3, 4, 6).roll(1, 5, 2, 3, 3, 4).look().turn == (150, 4, None)
    assert tray.game["offer"] is None


def test_dice_that_were_counted_cannot_be_counted_again_until_the_throw_is_undone(thrown):
    thrown.act("bank")
    with pytest.raises(RefusedError, match="counted already"):
        thrown.act("count")
    thrown.act("undo")
    thrown.act("undo")
    thrown.look().act("count")
    assert thrown.turn == (150, 4, None)


@pytest.mark.parametrize(("dice", "seen"), [((1, 2, 3), "three"), ((1, 2, 3, 4, 5, 6, 6), "7")])
def test_count_refuses_another_number_of_dice(tray, dice, seen):
    with pytest.raises(RefusedError, match=f"needs six dice, and I can see {seen} dice"):
        tray.put(*dice, zone=Zone.TRAY).look().act("count")


@pytest.mark.parametrize("rolls_on", [False, True])
def test_a_zonk_waits_until_its_dice_have_lain_for_more_than_a_frame(tray, rolls_on):
    tray.roll(2, 2, 3, 3, 4, 6).change((6,), came_by=tray.now - 0.03).look(quiet_s=0.03)
    assert tray.turn == (0, 6, None)
    tray.now += 0.3
    if rolls_on:
        tray.knock(6, 0.5, to=1)
    tray.look(quiet_s=0.3)
    assert tray.turn == (100, 5, None) if rolls_on else tray.sheet("Ada") == ["Z"]


def test_bank_pressed_while_dice_roll_comes_after_the_throw(tray):
    tray.roll(1, 1, 1, 2, 3, 4).look().lift(2, 3, 4)
    tray.table.activity(Activity.ROLLING)
    tray.tap("bank")
    assert tray.sheet("Ada") == []
    tray.roll(5, 2, 3).look().table.activity(Activity.STILL)
    assert tray.sheet("Ada") == [1050]


@pytest.mark.parametrize("in_view", [(2, 3), ()])
def test_covering_dice_and_pressing_bank_gets_a_question(tray, in_view):
    tray.roll(1, 1, 1, 2, 3, 4).look().lift(2, 3, 4).look().roll(*in_view).look(covered=True)
    tray.table.activity(Activity.HAND)
    tray.tap("bank")
    tray.wait(7)
    assert tray.turn[::2] == (1000, "missing")


def test_bank_does_not_wait_for_a_hand_that_only_lies_over_the_leftovers(thrown):
    thrown.change((2, 3, 4), hidden=True).look(covered=True).table.activity(Activity.HAND)
    thrown.tap("bank")
    assert thrown.sheet("Ada") == [150]


@pytest.mark.parametrize(("kept", "thrown", "turn"), [((1,), 5, (200, 4)), ((1, 5), 4, (250, 3)), ((5,), 5, (150, 4))])
def test_players_who_choose_show_their_keep_by_the_dice_that_they_throw(new_tray, kept, thrown, turn):
    tray = new_tray("farkle").roll(1, 5, 2, 3, 4, 4).look().lift(1, 5, 2, 3, 4, 4).put(*kept).look()
    assert tray.roll(*(1, 2, 3, 6, 6)[:thrown]).look().turn == (*turn, None)


@pytest.mark.parametrize("travel_outside", [0, 4])
def test_a_die_that_escapes_is_not_taken_for_a_second_kept_one(new_tray, travel_outside):
    tray = new_tray("farkle").roll(1, 5, 2, 3, 4, 4).look().lift(1).put(1).look()
    assert tray.lift(5, 2, 3, 4, 4).roll(1, 2, 3, 6).look(travel_outside=travel_outside).turn[::2] == (100, "missing")


def test_in_the_roll_for_who_starts_a_die_may_knock_the_last_one_and_bounce_out(new_tray):
    tray = new_tray(first=None).roll(3).look()
    tray.roll(6, zone=Zone.OUTSIDE).knock(3, 2).look(travel_outside=3)
    assert (tray.game["phase"], tray.current) == ("roll_off", "Bo")
    tray.lift(6).roll(5).look()
    assert (tray.game["phase"], tray.current) == ("playing", "Bo")


@pytest.mark.parametrize(("widths", "to"), [(1.5, 5), (3.7, 1)])
def test_a_zonk_that_rests_on_which_die_was_knocked_is_asked_about(tray, widths, to):
    struck = tray.roll(1, 1, 1, 2, 3, 4).look().dice[0]
    tray.lift(2, 3, 4).roll(2, 3, 4).knock(1, widths, to).change((4,), x=struck.x - (4.5 if to == 5 else 2), y=struck.y)
    assert tray.look().turn == (1000, 3, "placed")


def test_a_fingertip_that_is_once_read_as_an_unsure_die_is_nothing(held):
    held.lift(2, 3, 3, 4).look().wait(1)
    held.also(6, sure=False).look(covered=True, quiet_s=0, travel=5)
    assert held.lift(6).look(covered=True, quiet_s=0).turn == (150, 4, None)


def test_a_turned_die_that_one_reading_misses_is_still_held(held):
    turned = held.lift(2).put(1).look().dice[-1]
    held.dice.reverse()
    held.lift(1).look().dice.append(turned)
    assert held.look().lift(3, 3, 4).roll(5, 2, 6).look().turn == (300, 2, None)


def test_a_die_turned_to_make_three_alike_counts_with_the_pair_that_goes_with_it(held):
    for old in (3, 3, 2):
        held.dice.sort(key=lambda die: die.zone is not Zone.TRAY)
        held.lift(old).put(3).look()
    assert held.turn == (450, 1, None)
    assert held.lift(4).roll(5).look().turn == (500, 6, None)


def test_a_kept_die_that_the_throwing_hand_hid_is_no_throw_when_it_shows_again(tray):
    kept = tray.roll(4, 4, 4, 5, 2, 6).look().lift(2, 6).look().dice[-1]
    tray.lift(5).also(1, 3).look(covered=True, travel=5)
    tray.dice.append(kept)
    assert tray.look().turn == (550, 1, None)
    assert tray.lift(3).roll(5).look().turn == (600, 6, None)


def test_dice_gathered_while_one_is_missing_do_not_supply_it(tray):
    assert tray.roll(1, 3, 4, 5, 6).look().turn[2] == "missing"
    tray.answer("in_hand")
    assert tray.lift(1, 3, 4, 5, 6).put(2, 6, zone=Zone.TRAY, heap=True).look(covered=True, quiet_s=0.1).points == 0


def sheets(tray):
    """Both players' lines, whose turn it is, and the turn's points."""
    return tray.sheet("Ada"), tray.sheet("Bo"), tray.current, tray.points


def test_the_due_number_of_dice_is_no_throw_while_another_still_rolls(thrown):
    thrown.lift(1, 5, 2, 3, 3, 4).look().roll(2, 3, 4, 6).look(moving=True, quiet_s=0)
    assert thrown.turn == (150, 4, None)
    assert sheets(thrown.also(1, 1).look(quiet_s=0.1)) == ([150], [], "Bo", 200)


def test_nor_while_a_hand_may_hide_the_rest_of_the_set(thrown):
    thrown.lift(1, 5, 2, 3, 3, 4).look().roll(2, 3, 4, 6).look(covered=True, quiet_s=0.3)
    assert thrown.turn == (150, 4, None)


def test_a_zonk_that_is_swept_up_after_one_look_counts_and_the_next_throw_is_the_next_players(tray):
    tray.roll(2, 2, 3, 3, 4, 6).change((6,), came_by=tray.now - 0.03).look(quiet_s=0.03)
    tray.lift(2, 2, 3).look(covered=True, quiet_s=0).lift(3, 4, 6).roll(1, 2, 3, 3, 4, 6).look()
    assert sheets(tray) == (["Z"], [], "Bo", 100)


def test_a_throw_in_doubt_that_is_picked_up_is_asked_about_as_it_best_showed(tray):
    tray.roll(2, 2, 3, 4, 6).look(quiet_s=0.1).change((2,), hidden=True).look(covered=True, quiet_s=0)
    assert tray.lift(2, 2).look(covered=True, quiet_s=0).game["question"]["dice"] == [2, 2, 3, 4, 6]


@pytest.mark.parametrize(("travel_outside", "after"), [(4, (["Z"], [], "Bo", 100)), (0, ([], [], "Ada", 150))])
def test_a_missing_die_is_a_zonk_without_an_answer_only_if_it_was_seen_to_fly_out(held, travel_outside, after):
    held.lift(2, 3, 3, 4).roll(1, 2, 3).look(travel_outside=travel_outside)
    assert sheets(held.lift(1, 5, 1, 2, 3).roll(1, 2, 3, 3, 4, 6).look()) == after
    assert bool(held.game["question"]) == (not travel_outside)


def test_something_that_crossed_the_wall_long_before_is_no_sign_that_a_die_flew_out(held):
    held.look(covered=True, quiet_s=0, travel=3, travel_outside=3).lift(2, 3, 3, 4).look(covered=True, quiet_s=0)
    assert held.roll(1, 2, 3).look().game["question"]["likely"] == "in_hand"


def test_too_few_kept_is_named_and_four_thrown_again_count(thrown):
    assert thrown.lift(1, 5, 2, 3, 3, 4).put(1).roll(2, 2, 3, 4, 6).look().turn == (150, 4, "too_few_kept")
    assert thrown.lift(2, 2, 3, 4, 6).put(5).roll(1, 3, 4, 6).look().turn == (250, 3, None)


@pytest.mark.parametrize("pressed", [False, True])
def test_with_a_set_each_the_dice_that_rolled_are_the_throw(held, pressed):
    if pressed:
        held.tap("bank")
    assert sheets(held.roll(5, 5, 2, 3, 4, 6).look()) == ([150], [], "Bo", 100)
    held.dice.reverse()
    assert sheets(held.lift(2, 3, 4, 6).roll(1, 2, 3, 4).look()) == ([150], [], "Bo", 200)


def test_dice_that_roll_outside_while_ours_are_in_the_hand_or_in_the_tray_are_not_ours(held):
    assert held.lift(2, 3, 3, 4).also(6, 6, zone=Zone.OUTSIDE).look().turn == (150, 4, None)
    assert held.lift(6, 6).roll(1, 2, 3, 4).also(5, 5, zone=Zone.OUTSIDE).look().turn == (250, 3, None)


def test_an_offer_never_banks_but_counts_when_the_next_player_plays_on_from_it(held):
    held.lift(1, 5, 2, 3, 3, 4).put(1, 1, 2, 3, 4, 6, zone=Zone.TRAY).look()
    assert (held.turn, held.game["offer"]) == ((150, 4, None), {"dice": [1, 1, 2, 3, 4, 6]})
    assert sheets(held.lift(2, 3, 4, 6).roll(5, 2, 3, 4).look()) == ([150], [], "Bo", 250)


def test_a_turned_die_still_counts_when_the_dice_are_gathered_one_by_one_and_passed_on(held):
    held.lift(2).put(1).look().dice.reverse()
    for value in (1, 1, 5, 3, 3, 4):
        held.lift(value).look()
    assert sheets(held.roll(5, 2, 3, 3, 4, 6).look()) == ([250], [], "Bo", 50)


@pytest.mark.parametrize("first", [(1, 1, 5, 3, 4, 6), (1, 2, 5, 3, 4, 6)])
def test_nobody_banks_out_of_a_throw_under_a_cup_whether_a_die_was_turned_or_not(tray, first):
    tray.roll(*first).look().lift(*first[:3]).put(1, 1, 5).look().lift(3, 4, 6).look(covered=True)
    tray.table.activity(Activity.HAND)
    tray.tap("bank")
    assert tray.sheet("Ada") == []
    tray.put(2, 2, 3, zone=Zone.TRAY).look().table.activity(Activity.STILL)
    assert sheets(tray) == (["Z"], [], "Bo", 0)


def test_a_throw_that_is_not_seen_to_roll_counts_after_an_undo(held):
    held.lift(2, 3, 3, 4).roll(1, 2, 4, 6).look().act("undo")
    held.look().dice.reverse()
    assert held.lift(1, 2, 4, 6).put(5, 3, 3, 3, zone=Zone.TRAY).look().turn == (500, 6, None)


def test_a_dropped_die_that_was_seen_to_lie_alone_is_no_throw_when_a_hand_comes_for_it(tray):
    tray.add((6,), clearance=1.7).look(quiet_s=0.05).look(covered=True, quiet_s=0)
    assert tray.lift(6).look().turn == (0, 6, None)


@pytest.mark.parametrize("clearance", [0, 4])
def test_what_hardly_looks_like_a_die_is_neither_counted_nor_offered(new_tray, clearance):
    tray = new_tray(first=None)
    tray.now += 1
    tray.add((1,), presence=0.7, clearance=clearance).look()
    assert (tray.current, tray.game["offer"], tray.game["question"]) == ("Ada", None, None)


def test_leftovers_that_tumble_as_a_hand_rakes_them_in_are_no_throw(held):
    held.lift(2, 3, 3, 4).add((2, 6, 6, 4), heap=True).look(covered=True, quiet_s=0)
    assert held.lift(2, 6, 6, 4).look().turn == (150, 4, None)


@pytest.mark.parametrize("face", [1, 4])
def test_a_seventh_die_that_rolls_in_while_the_last_one_still_lies_there_does_not_count(tray, face):
    assert tray.roll(1, 1, 1, 5, 5, 3).look().roll(face).look().turn[:2] == (1100, 1)


def test_dice_that_were_put_down_do_not_count_when_the_throw_after_them_is_one_short(tray):
    tray.put(2, 2, 3, 4, 4, 5, zone=Zone.TRAY).look().lift(2, 2, 3, 4, 4, 5).look()
    assert tray.roll(1, 3, 4, 6, 6).look().turn == (0, 1, "missing")


def test_dice_that_are_passed_on_bank_though_two_of_them_are_lost(held):
    held.lift(2, 3, 3, 4).roll(1, 2, 2, 4).look().lift(1, 5, 1, 2, 2, 4).look()
    assert sheets(held.roll(1, 2, 2, 5).look()) == ([250], [], "Bo", 0)
    assert held.game["question"]["kind"] == "missing"


def test_kept_dice_that_were_knocked_under_the_throwing_hand_do_not_make_a_bank(held):
    held.lift(2, 3, 3, 4).look().change((1, 5), hidden=True).look(covered=True, quiet_s=0)
    held.roll(2, 2, 4, 5).knock(1, 1, to=4).knock(5, 1.5)
    held._gone = [Departure(gone.id, held.now - 1.5, held.now) for gone in held._gone]
    assert held.look().sheet("Ada") == []


def test_leftovers_that_all_come_back_from_a_cup_with_one_other_face_are_not_passed_over(held):
    held.lift(2, 3, 3).lift(4).add((2, 3, 3, 1)).look()
    assert held.turn != (150, 4, None)


def test_a_die_that_nothing_explains_is_not_counted_with_the_throw_that_knocks_it(tray):
    tray.roll(1, 2, 4, 4, 6, 6).look().put(3).look().lift(1).look().wait(2)
    tray.lift(2, 4, 4, 6, 6).roll(2, 2, 4, 5, 5).knock(3, 1)
    assert sheets(tray.look()) == ([], [], "Ada", 200)


@pytest.mark.parametrize(("sure", "offer"), [(True, {"dice": [1]}), (False, None)])
def test_one_die_that_is_put_down_is_offered_unless_the_tray_is_full_of_things_like_it(new_tray, sure, offer):
    assert new_tray(first=None).put(1, zone=Zone.TRAY).look(sure=sure).game["offer"] == offer
