"""A cheat and an honest player show the camera the same dice, and the table must treat them alike."""

from dataclasses import replace
from itertools import permutations

import pytest

from zonk_table.game import actions as a
from zonk_table.game import log
from zonk_table.game.decide import decide, start
from zonk_table.game.findings import SetAside, Throw
from zonk_table.game.rules import parse_rules
from zonk_table.view.game import game_view
from zonk_table.view.notices import notices_of

HONEST, CHEAT = (1, 5, 5, 3, 4, 6), (2, 5, 5, 3, 4, 6)
BANK = [a.Bank()]


def seen(*dice, sure=True):
    return [a.Seen(SetAside(dice, sure))]


def thrown(*dice):
    return [a.Seen(Throw(dice))]


def watch(first_throw, moves, keeping="all"):
    """Plays each move as one step. Gives what was announced after the first throw, and the last view."""
    opening = a.Start(("Ada", "Bo"), (0, 1), parse_rules({"keeping": keeping}), 0)
    game, announced = log.begin(1, log.Step(1, log.Source.PHONE, tuple(start(opening)))), []
    for move in [thrown(*first_throw), *moves]:
        step, after = log.Step(game.last.id + 1, log.Source.CAMERA, ()), game
        for action in move:
            if events := decide(after.state, action, step.id, picture=step.id):
                step = replace(step, events=(*step.events, *events))
                after = log.advance(game, step)
        game = after
        announced.append((game.last.id, notices_of(game.last)))
    return announced[1:], game_view(game)


@pytest.mark.parametrize("keeping", ["all", "choose"])
@pytest.mark.parametrize("order", sorted(set(permutations((1, 5, 5)))))
@pytest.mark.parametrize("then", [[], [BANK], [seen(1, 5, 5) + thrown(1, 2, 3)], [seen(1, 5, 5) + thrown(2, 2, 3)]])
def test_dice_set_aside_one_at_a_time(order, then, keeping):
    moves = [seen(*order[:count]) for count in (1, 2, 3)] + then
    assert watch(CHEAT, moves, keeping) == watch(HONEST, moves, keeping)


@pytest.mark.parametrize(
    "moves",
    [
        pytest.param([seen(1, 5, 5) + thrown(1, 2, 3)], id="no pause before the throw"),
        pytest.param([seen(1, 5, 5), seen(5, 1, 5), seen(1, 5, 5)], id="seen again"),
        pytest.param([seen(1, 5, 5, sure=False), seen(1, 5, 5)], id="unsure, then sure"),
        pytest.param([seen(1, 5, 5), seen(1, 5, 5, sure=False)], id="sure, then unsure"),
        pytest.param([seen(1, 5, 5), seen(), BANK], id="picked up before the bank"),
        pytest.param([seen(1, 5, 5), seen(2, 5, 5), seen(1, 5, 5)], id="turned back and forth"),
        pytest.param([seen(1, 5, 5), seen(1, 5, 5, 3)], id="a spare die beside them"),
    ],
)
def test_other_ways_of_setting_dice_aside(moves):
    assert watch(CHEAT, moves) == watch(HONEST, moves)


def test_how_sure_the_camera_was_is_not_public():
    doubtful = watch(CHEAT, [seen(1, 5, 5, sure=False), seen(1, 5, 5), BANK])
    assert doubtful == watch(HONEST, [seen(1, 5, 5), seen(1, 5, 5), BANK])


def test_a_die_turned_back_looks_like_an_honest_hold_made_in_two_moves():
    assert watch(CHEAT, [seen(1, 5, 5), seen(2, 5, 5)]) == watch(CHEAT, [seen(5), seen(5, 5)])


def test_a_surer_reading_convicts():
    unsure, challenge = seen(1, 5, 5, sure=False), [a.Challenge(1)]
    assert watch(CHEAT, [unsure, challenge])[1].verdict.guilty is None
    assert watch(CHEAT, [unsure, seen(1, 5, 5), challenge])[1].verdict.guilty is True
