"""Rendered frames and mock buttons in; sheet, lamps and HTTP out."""

import time

import pytest

from firmware.demo.board import Board
from firmware.demo.thrower import Move, Thrower
from firmware.panel.pins import DEFAULT_PINS
from firmware.runtime.camera_feed import CameraFeed
from firmware.runtime.program import Program
from firmware.runtime.tray import Tray
from vision.frame import Frame
from vision.sim.footage import Scene
from web.access.pairing import Pairing
from web.app import create_app
from zonk_table.game.rules import parse_rules
from zonk_table.game.scoring import score
from zonk_table.storage.store import Store
from zonk_table.table import Table


class Room:
    def __init__(self, folder, store):
        self.scene, self.board = Scene(11), Board()
        self.table = Table(store, lambda: self.scene.t, rules=parse_rules({"target": 1500, "second_target": 2000}))
        pairing = Pairing(folder)
        self.program = Program(self.table, pairing, Tray(folder / "calibration.json"))
        self.program.wire(DEFAULT_PINS, lambda: self.board.factory)
        self.eyes = CameraFeed(self.table, self.scene.calibration)
        self.phone = create_app(self.table, pairing).test_client()

    @property
    def game(self):
        return self.phone.get("/api/game").json

    def film(self, *moves):
        for move in (*moves, self.scene.wait(0.7)):
            for frame in move:
                self.eyes.see(frame)
                self.program.beat()

    def throw(self, *dice, **how):
        self.film(self.scene.throw(dice, **how))

    def press(self, *buttons):
        for button in buttons:
            self.board.press(button)
            self.film()


@pytest.fixture
def room(tmp_path):
    with Store(tmp_path) as store:
        room = Room(tmp_path, store)
        with room.program:
            yield room


def test_a_whole_game_from_the_seat_buttons_to_a_winner(room):
    room.press("seat2", "seat5", "bank")
    room.throw(3)
    room.throw(6)
    assert (room.game["phase"], room.board.lit()) == ("playing", ["seat5"])

    room.throw(1, 5, 2, 3, 3, 6)
    assert room.board.lit() == ["bank", "seat5"]
    room.film(room.scene.hold([1, 5]))
    room.throw(4, 4, 4, 2)
    room.press("bank")
    room.throw(2, 2, 3, 4, 6, 6)
    assert room.board.lit() == ["zonk", "seat5"]

    room.throw(5, 2, 3, 4, 6, 6)
    room.film(room.scene.hold([5, 2], turn=(2, 1)))
    room.press("bank")
    assert room.game["players"][1]["rounds"] == [550, 150]
    room.press("cheat", "seat2")
    room.throw(1, 1, 1, 2, 3, 4, out="table")

    room.throw(6, 6, 6, 1, 1, 5)
    assert "bank" not in room.board.lit()
    room.throw(1, 2, 3, 3, 4, 6)
    room.press("bank")
    game = room.game
    assert (game["phase"], game["winner"]) == ("over", 1)
    assert [player["rounds"] for player in game["players"]] == [["Z", "Z"], [550, "Z", 950]]
    assert [player["reasons"] for player in game["players"]] == [["no_score", "out_of_tray"], [None, "cheating", None]]


def test_the_demos_hand_reaches_the_game_only_through_frames(room):
    room.table.start({"players": ["Ada", "Bo"], "first": 0})
    thrower = Thrower(room.scene, lambda: room.table.view, wild_chance=0)
    room.film()
    thrower.ask(Move.THROW)
    frames = list(thrower.frames())
    assert room.game["throw"] is None
    room.film(frames)
    assert (room.game["throw"]["dice"], room.game["turn"]["points"]) == (
        list(room.scene.thrown),
        score(room.scene.thrown),
    )


def test_a_frame_that_fails_is_a_fault_until_the_next_one(room):
    def frames():
        yield Frame(0.0, (1280, 720), None, None, lambda: None)
        assert [fault["name"] for fault in room.table.view.faults] == ["camera"]
        yield from room.scene.wait(0.3)

    room.program.watch(frames())
    assert room.table.view.faults == []


def test_a_button_that_fails_does_not_stop_the_next_press(room, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(room.table, "edge", lambda *_: 1 / 0)
        room.press("seat1")
    room.press("seat3")
    assert room.table.view.lobby == {"seats": [2]}


def test_the_wall_clock_jumping_changes_nothing(room, monkeypatch):
    before = room.table.start({"players": ["Ada", "Bo"], "first": 0, "rules": {"turn_seconds": 30}})
    for wrong in (4e9, 1e3):
        monkeypatch.setattr(time, "time", lambda now=wrong: now)
        room.film()
    assert room.game == before
