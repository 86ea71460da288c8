"""A pad belongs to the phone in the seat."""

import pytest


@pytest.fixture
def padder(play, paired_phone):
    play({"players": ["Ada", "Bo"], "first": 0})
    phone = paired_phone()
    phone.put("/ui/seat", json={"player": 0})
    play({"type": "roll", "dice": [1, 2, 3, 3, 5, 6]})
    assert phone.post("/api/game/actions", json={"type": "pad", "points": 500}).status_code == 200
    return phone


def banked(play):
    return play({"type": "bank"})["players"][0]["rounds"]


def test_only_the_phone_in_the_seat_is_told_the_pad(padder, paired_phone, stranger, script, play):
    rival = paired_phone()
    rival.put("/ui/seat", json={"player": 1})
    padder.put("/ui/seat", json={"player": 0})
    assert [client.get("/ui/me").json["pad"] for client in (padder, rival, stranger, script)] == [500, 0, 0, 0]
    assert banked(play) == [650]


@pytest.mark.parametrize("player", [None, 1])
def test_the_pad_goes_when_its_phone_leaves_the_seat(padder, play, player):
    padder.put("/ui/seat", json={"player": player})
    assert banked(play) == [150]


def test_the_pad_goes_when_its_phone_is_unpaired(padder, play):
    padder.delete(f"/ui/phones/{padder.get('/ui/me').json['id']}", json={})
    assert banked(play) == [150]


def test_a_phone_that_takes_a_seat_learns_no_earlier_pad(play, paired_phone):
    play({"players": ["Ada", "Bo"], "first": 0})
    play({"type": "roll", "dice": [1, 2, 3, 3, 5, 6]})
    play({"type": "pad", "points": 500})
    phone = paired_phone()
    phone.put("/ui/seat", json={"player": 0})
    assert phone.get("/ui/me").json["pad"] == 0
