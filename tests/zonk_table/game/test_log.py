import pytest

from zonk_table.game import events as e
from zonk_table.game import log


@pytest.mark.parametrize(
    "text",
    [
        "",
        "{}",
        '[["Bonked",{"player":0,"points":50}]]',
        '[["Banked",{"player":0}]]',
        '[["Banked",{"player":0,"points":"50"}]]',
        '[["Zonked",{"player":0,"reason":"absent","qenalty":500}]]',
    ],
)
def test_a_damaged_step_is_not_read(text):
    with pytest.raises(ValueError, match="step"):
        log.decode(text)


def test_in_a_game_of_the_first_release_the_next_throw_still_ends_an_undecided_challenge():
    stored = [
        '[["Started",{"names":["Ada","Bo"],"seats":[0,1],"rules":{}}],["TurnBegan",{"player":0}]]',
        '[["Thrown",{"id":2,"player":0,"dice":[5,2,3,4,6,6],"count":6,"kept":[5],"points":50}]]',
        '[["Held",{"player":0,"dice":[1],"points":100,"true_points":50,"sure":false}]]',
        '[["Judged",{"id":4,"player":0,"challenger":1,"guilty":null}]]',
        '[["Thrown",{"id":5,"player":0,"dice":[1,2,3,4,6],"count":5,"kept":[1],"points":100}]]',
    ]
    steps = [log.Step(number, log.Source.CAMERA, log.decode(text)) for number, text in enumerate(stored, 1)]
    assert log.replay(1, steps[:-1]).state.undecided.judged == e.Judged(4, 0, 1, None)
    assert log.replay(1, steps).state.verdict is None
