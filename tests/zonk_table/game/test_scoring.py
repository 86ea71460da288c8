from itertools import product

import numpy as np
import pytest

import zonk_table
from zonk_table.base.errors import MalformedError
from zonk_table.game.odds import throw_worth, zonk_chance
from zonk_table.game.rules import PRESETS, parse_rules
from zonk_table.game.scoring import best_keep

ZONK = PRESETS["zonk"]


def every_throw(count):
    return product(range(1, 7), repeat=count)


@pytest.mark.parametrize(
    ("rules", "dice", "points"),
    [
        ({}, "222253", 350),
        ({}, "123456", 150),
        ({}, "555523", 600),
        ({}, "111112", 1200),
        ({}, "444444", 700),
        ({}, "223344", 0),
        ({"alike": "plus_100_once"}, "44444", 500),
        ({"alike": "multiply"}, "44444", 1200),
        ({"alike": "double"}, "44444", 1600),
        ({"alike": "nothing"}, "44444", 400),
        ({"alike": "nothing"}, "444444", 800),
        ({"alike": "nothing"}, "1111", 1100),
        ({"three_pairs": 750}, "222233", 300),
        ({"three_pairs": 750, "four_and_pair": True}, "222233", 750),
        ({"dice": 5, "straight": 500}, "23456", 500),
        ({"dice": 5, "straight": 500}, "12346", 100),
        ("farkle", "23456", 50),
        ("farkle", "123456", 1500),
        ("farkle", "222333", 2500),
        ("farkle", "222233", 1500),
        ("farkle", "66666", 2000),
        ("farkle", "666666", 3000),
        ("zilch", "111155", 2100),
        ("zilch", "223344", 1500),
        ("zilch", "222222", 1600),
    ],
)
def test_points(rules, dice, points):
    assert best_keep(map(int, dice), parse_rules(rules)).points == points


def test_the_published_counts():
    kept = {count: [best_keep(dice, ZONK) for dice in every_throw(count)] for count in range(1, 7)}
    assert [sum(not keep.points for keep in kept[n]) for n in kept] == [4, 16, 60, 204, 600, 1440]
    assert [sum(len(keep.dice) == n for keep in kept[n]) for n in kept] == [2, 4, 12, 52, 236, 1116]
    assert sum(keep.points for keep in kept[6]) == 14_605_800


def test_zonk_chances():
    assert [round(zonk_chance(ZONK, n) * 6**n) for n in range(1, 7)] == [4, 16, 60, 204, 600, 1440]
    assert round(zonk_chance(parse_rules({"three_pairs": 1500, "straight": 1500}), 6) * 6**6) == 1080


def test_the_totals_from_which_to_bank():
    def bank_from(left):
        return next(points for points in range(50, 9000, 50) if points >= throw_worth(ZONK, points, left))

    assert [bank_from(left) for left in range(1, 6)] == [250, 250, 400, 1000, 2900]


@pytest.mark.parametrize(
    ("options", "expected"),
    [({}, 409.33998), ({"keeping": "choose"}, 455.79242), ({"keeping": "choose", "alike": "nothing"}, 446.57144)],
)
def test_the_best_expected_turn(options, expected):
    assert throw_worth(parse_rules(options), 0, 6) == pytest.approx(expected, abs=5e-6)


def test_a_least_bank_and_a_penalty_each_make_a_turn_worth_less():
    rules = PRESETS["zilch"]
    assert throw_worth(rules, 0, 6) > throw_worth(rules, 0, 6, least_bank=500)
    assert throw_worth(rules, 0, 6) > throw_worth(rules, 0, 6, penalty=500)


def test_score_takes_any_whole_numbers():
    assert zonk_table.score(np.array([2, 2, 2, 2, 5, 3])) == zonk_table.score(iter((2, 2, 2, 2, 5, 3))) == 350


@pytest.mark.parametrize("dice", [[], [0], [7], [True], [1.0], ["1"], [None], [1] * 7, None, 5])
def test_score_refuses_what_are_not_dice(dice):
    with pytest.raises(MalformedError):
        zonk_table.score(dice)
