"""What a report holds, when it is handed over, and how many are kept."""

import json
import logging
import threading
import weakref
from zipfile import ZipFile

import cv2
import numpy as np
import pytest

from firmware.host import service
from firmware.reports import saved
from tests.firmware.running import Running
from web.server import Server
from zonk_table.game.actions import Seen
from zonk_table.game.findings import Throw
from zonk_table.referee.observation import Activity, Observation, SeenDie

SCORES = [1, 2, 3, 3, 5, 6]


def save(table):
    return table.script.post("/ui/reports", json={}).json


def download(table, number=1):
    with table.script.get(f"/ui/reports/{number}.zip") as answer:
        return answer.status_code


def test_a_report_holds_the_footage_the_game_and_the_set_up(filmed):
    with ZipFile(filmed[0]) as archive:
        names = archive.namelist()
        label, game = (json.loads(archive.read(name)) for name in ("report.json", "game.json"))
        frames, pictures = ([name for name in names if name.startswith(folder)] for folder in ("frames/", "pictures/"))
        shapes = [cv2.imdecode(np.frombuffer(archive.read(n[-1]), np.uint8), -1).shape for n in (frames, pictures)]
    assert {"calibration.json", "settings.json", "log.txt", "last.jpg"} < set(names)
    assert (game, shapes) == (filmed[1], [(400, 640), (600, 960, 3)])
    assert 20 <= label["seconds"] <= 21.2 and label["version"] and len(frames) > 30


def test_a_report_holds_no_key_and_no_camera_password(tmp_path):
    camera = "rtsp://ada:hunter2@camera.invalid/live?key=sesame"
    with Running(tmp_path, camera=camera) as table:
        logging.getLogger("firmware.cameras").warning("Cannot open %s", camera)
        table.start()
        token = table.program.pairing.script_token()
        with ZipFile(table.report(tmp_path / "r.zip")) as archive:
            everything = b"".join(map(archive.read, archive.namelist())).decode()
    assert "Cannot open rtsp://camera.invalid\n" in everything
    assert not any(secret in everything for secret in (token, "hunter2", "sesame"))


@pytest.mark.parametrize("pad", [0, 100])
def test_an_open_turn_is_held_back_until_the_next_throw_whether_or_not_it_was_cheated(table, pad):
    table.start()
    table.act("roll", dice=SCORES)
    table.act("pad", points=pad)
    assert (save(table)["ready"], download(table)) == (False, 409)
    table.act("bank")
    assert table.script.get("/ui/reports/1.zip").json["code"] == "report_not_ready"
    table.act("roll", dice=SCORES)
    assert (table.script.get("/ui/reports").json[0]["ready"], download(table)) == (True, 200)
    table.act("undo")
    assert download(table) == 409


@pytest.mark.parametrize(
    "ending",
    [
        lambda table: table.act("roll", dice=[2, 3, 4, 6]),
        lambda table: (table.act("bank"), table.act("challenge", player=1)),
        lambda table: table.start(),
    ],
)
def test_a_zonk_a_verdict_or_a_new_game_ends_the_wait(table, ending):
    table.start()
    table.act("roll", dice=SCORES)
    save(table)
    ending(table)
    assert download(table) == 200


def test_a_turn_banked_by_passing_the_dice_is_held_back_for_one_throw_more(table):
    table.start()
    table.act("roll", dice=SCORES)
    save(table)
    table.table.act(Seen(Throw(tuple(SCORES))))
    assert (table.game["current"], download(table)) == (1, 409)
    table.act("roll", dice=[1, 2, 3, 4])
    assert download(table) == 200


def test_a_turn_that_goes_on_after_a_wrong_challenge_is_still_held_back(table):
    table.start()
    table.act("roll", dice=SCORES)
    table.act("challenge", player=1)
    table.act("pad", points=100)
    assert not save(table)["ready"]


def test_a_refereed_game_has_nothing_to_hold_back(table):
    table.start(rules={"cheating": "referee"})
    table.act("roll", dice=SCORES)
    assert save(table)["ready"]


def test_a_restart_does_not_hand_a_report_over(tmp_path):
    with Running(tmp_path) as table:
        table.start()
        table.act("roll", dice=SCORES)
        save(table)
    with Running(tmp_path) as table:
        assert download(table) == 409


def test_reports_need_pairing(table):
    table.wait(0.1)
    save(table)
    stranger = table.stranger
    answers = stranger.post("/ui/reports", json={}), stranger.get("/ui/reports"), stranger.get("/ui/reports/1.zip")
    assert [answer.status_code for answer in answers] == [401] * 3


def test_the_oldest_reports_go_by_number_and_by_size(table, monkeypatch):
    table.wait(0.1)
    monkeypatch.setattr(saved, "MOST_REPORTS", 3)
    size = [save(table) for _ in range(5)][-1]["bytes"]
    assert [each["id"] for each in table.script.get("/ui/reports").json] == ["5", "4", "3"]
    monkeypatch.setattr(saved, "MOST_BYTES", 2.5 * size)
    save(table)
    assert [download(table, number) for number in (4, 5, 6)] == [404, 200, 200]


def test_a_nearly_full_disk_is_left_to_the_games(table, monkeypatch):
    table.wait(0.1)
    monkeypatch.setattr("zonk_table.base.disk.free_bytes", lambda _: 10_000_000)
    answer = table.script.post("/ui/reports", json={})
    assert answer.status_code == 503 and "disk is full" in answer.json["error"]


def test_only_a_look_at_new_dice_has_its_picture_encoded_and_none_is_kept_alive(table, tmp_path):
    encoded, pictures = [], []
    for number, die_id in enumerate((1, 1, 2)):
        pictures.append(weakref.ref(picture := lambda number=number: encoded.append(number) or b"jpeg"))
        table.table.see(Observation(table.scene.t, (SeenDie(die_id, 4, 90, 90),), picture=picture))
        table.wait(1.5)
    table.report(tmp_path / "r.zip")
    assert (encoded, [alive() for alive in pictures[:2]]) == ([0, 2], [None, None])


def test_a_table_that_is_never_at_rest_still_has_a_short_report(table, tmp_path):
    table.start()
    table.table.activity(Activity.ROLLING)
    table.wait(200)
    with ZipFile(table.report(tmp_path / "r.zip")) as archive:
        assert 20 <= json.loads(archive.read("report.json"))["seconds"] <= 51


@pytest.fixture
def served(table):
    data = table.table.store.folder.path
    with service.claimed(data):
        server = Server(table.program.create_app(), "127.0.0.1", 0)
        service.announce(data, "127.0.0.1", server.port)
        server.start()
        yield data
        server.stop()


def test_the_command_waits_for_the_turn_or_says_how_to_fetch_the_report_later(zonk, table, served, tmp_path):
    file = tmp_path / "r.zip"
    table.start()
    table.act("roll", dice=SCORES)
    status, _, errors = zonk("report", file, "--data", served, "--wait", 0)
    assert (status, file.exists()) == (1, False) and "--saved 1" in errors
    (next_throw := threading.Timer(0.3, table.act, ["roll"], {"dice": [2, 3, 4, 6]})).start()
    assert zonk("report", file, "--data", served, "--saved", 1)[0] == 0
    next_throw.join()
    assert zonk("replay", file)[1].endswith("Ada has 150 in this turn.\n")


def test_the_command_names_what_is_wrong(zonk, table, served, tmp_path):
    table.wait(0.1)
    for arguments, status, words in (
        ((tmp_path / "r.zip", "--data", tmp_path), 1, "No table is running"),
        ((tmp_path / "games.db", "--data", served), 2, "must end in .zip"),
        ((tmp_path / "r.zip", "--data", served, "--saved", 9), 1, "no report 9"),
        ((tmp_path / "nowhere/r.zip", "--data", served), 1, "Could not write report 1"),
    ):
        result = zonk("report", *arguments)
        assert result[0] == status and words in result[2]
