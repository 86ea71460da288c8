"""Rendered frames and mock buttons in; sheet, lamps and HTTP out."""

import pytest

from firmware.demo.board import Board
from firmware.panel.pins import DEFAULT_PINS
from firmware.runtime.program import Program
from firmware.settings import Settings
from tests.vision.footage import Scene
from vision.frame import Frame
from zonk_table.game.actions import Start
from zonk_table.storage.store import Store
from zonk_table.view.faults import Fault


class Room:
    """The program of `zonk run`, on the footage's clock and on one thread."""

    def __init__(self, folder, store):
        self.scene, self.board = Scene(11), Board()
        (rules := folder / "rules.toml").write_text("target = 1500\nsecond_target = 2000")
        settings = Settings(data=folder, rules=str(rules))
        self.scene.calibration.save(settings.calibration_path)
        self.program = Program(settings, store, pin_factory=lambda: self.board.factory, clock=lambda: self.scene.t)
        self.table, self.phone = self.program.table, self.program.create_app(demo=True).test_client()
        self.phone.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {self.program.pairing.script_token()}"

    @property
    def game(self):
        return self.phone.get("/api/game").json

    def start(self):
        self.table.start(Start(("Ada", "Bo"), (0, 1), first=0))
        self.film()

    def film(self, *moves):
        for move in (*moves, self.scene.wait(0.7)):
            for frame in move:
                self.program.watching.see(frame)
                self.program.tick()

    def throw(self, *dice, **how):
        self.film(self.scene.throw(dice, **how))

    def press(self, *buttons):
        for button in buttons:
            pin = self.board.factory.pin(DEFAULT_PINS[f"{button}_button"])
            pin.drive_low()
            self.scene.t += 0.1
            pin.drive_high()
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


def test_a_frame_that_fails_is_a_fault_until_the_next_one(room):
    room.program.watching.see(Frame(0.0, (1280, 720), None, None, lambda: None))
    assert list(room.table.view.faults) == [Fault.CAMERA]
    room.film()
    assert not room.table.view.faults


def test_a_button_that_fails_does_not_stop_the_next_press(room, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr("zonk_table.buttons.gestures.Gestures.edge", lambda *_: 1 / 0)
        room.press("seat1")
    room.press("seat3")
    assert room.table.view.lobby == (2,)


def test_a_calibration_saved_in_mid_turn_changes_no_score(room):
    room.start()
    room.throw(5, 2, 3, 4, 6, 6)
    room.film(room.scene.hold([5, 2], turn=(2, 1)))
    before = room.game
    assert before["turn"]["points"] == 150
    assert room.phone.put("/ui/calibration", json=room.scene.calibration.to_json()).status_code == 200
    room.film(room.scene.wait(2))
    assert room.game == before
    room.throw(1, 2, 3, 4)
    assert room.game["turn"]["points"] == 250


def test_a_slow_camera_is_named_on_the_page(room):
    room.film(frame for number, frame in enumerate(room.scene.wait(5)) if number % 3 == 0)
    assert room.phone.get("/ui/state").json["status"]["text"] == "Camera is slow: 5 frames a second"
    room.film(room.scene.wait(4))
    assert room.phone.get("/ui/state").json["status"] is None


def test_a_typed_throw_keeps_its_picture_for_zonk_record_but_shows_it_no_longer_than_any(room):
    room.throw(1, 5, 2, 3, 3, 6)
    room.start()
    throw = room.phone.post("/api/game/actions", json={"type": "roll", "dice": [1, 5, 2, 3, 3, 6]}).json["throw"]
    reading = room.table.store.pictures.reading(throw["picture"])
    assert sorted(value for *_, value in reading["dice"]) == throw["dice"]
    assert room.phone.get(f"/ui/pictures/{throw['picture']}").status_code == 200
    room.press("bank")
    assert room.phone.get(f"/ui/pictures/{throw['picture']}").status_code == 404
