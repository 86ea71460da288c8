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


def test_an_undo_does_not_bring_back_the_pad_of_a_seat_that_was_given_up(padder, play):
    play({"type": "pause"})
    padder.put("/ui/seat", json={"player": None})
    play({"type": "undo"})
    assert banked(play) == [150]


def test_the_winner_cannot_close_the_game_from_another_seat(play, paired_phone):
    play({"players": ["Ada", "Bo", "Cy", "Di"], "first": 0, "rules": {"target": 1000}})
    winner, rival, latecomer = (paired_phone() for _ in range(3))
    for phone, player in ((winner, 0), (rival, 1), (winner, 2)):
        assert phone.put("/ui/seat", json={"player": player}).status_code == 200
    play({"type": "roll", "dice": [1, 1, 1, 2, 3, 4]})
    play({"type": "bank"})
    assert latecomer.put("/ui/seat", json={"player": 3}).json["code"] == "challenge_time"
    closing = [phone.post("/api/game/actions", json={"type": "close"}).status_code for phone in (winner, rival)]
    assert closing == [409, 200]
