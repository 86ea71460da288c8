import pytest

from zonk_table.base.errors import MalformedError
from zonk_table.game import actions as a
from zonk_table.game.events import Reason


@pytest.mark.parametrize(
    ("body", "action"),
    [
        ({"type": "roll", "dice": [1, 5], "version": 7, "note": "mine"}, a.Roll((1, 5))),
        ({"type": "count"}, a.Count()),
        ({"type": "foul", "player": 1, "reason": "absent", "throw": None}, a.Foul(1, Reason.ABSENT)),
        ({"type": "amend", "player": 0, "round": 2, "points": "Z"}, a.Amend(0, 2, "Z")),
        ({"type": "away", "player": 1}, a.Away(1, away=True)),
        ({"type": "join", "name": " Cy "}, a.Join("Cy")),
        ({"type": "resume", "paused": True}, a.Pause(paused=False)),
        ({"type": "close", "unfinished": True}, a.Close(unfinished=False)),
    ],
)
def test_a_request_becomes_an_action(body, action):
    assert a.parse_action(body) == action


@pytest.mark.parametrize(
    ("body", "sentence"),
    [
        ([], "The request must be an object, not []."),
        ({}, "type is missing; it must be text."),
        ({"type": "seen"}, "There is no action of type 'seen'."),
        ({"type": "roll", "dice": []}, "dice must be a list of 1 to 6 values, not []."),
        ({"type": "hold", "dice": [1, 7]}, "dice[1] must be a whole number from 1 to 6, not 7."),
        ({"type": "leave", "player": True}, "player must be a whole number, not True."),
        ({"type": "pad", "points": 75}, "points must be a multiple of 50 from -10000 to 10000, not 75."),
        (
            {"type": "amend", "player": 0, "round": 0, "points": 0},
            "A turn is worth a Z, or points in steps of 50, up to 100,000.",
        ),
        (
            {"type": "foul", "player": 0, "reason": "cheating"},
            "reason must be one of out_of_tray, out_of_turn, absent, not 'cheating'.",
        ),
        (
            {"type": "foul", "player": 0, "reason": "rude"},
            "reason must be one of out_of_tray, out_of_turn, absent, not 'rude'.",
        ),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(body, sentence):
    with pytest.raises(MalformedError) as caught:
        a.parse_action(body)
    assert str(caught.value) == sentence


@pytest.mark.parametrize("players", [[], ["Ada", "ada "], ["Ada", ""], ["Ada", "x" * 25], ["A", "B\nC"], "AB"])
def test_a_bad_player_list_is_refused(players):
    with pytest.raises(MalformedError):
        a.parse_start({"players": players})
