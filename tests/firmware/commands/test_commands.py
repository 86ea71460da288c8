import json

import cv2
import pytest

from tests.vision.footage import Scene
from tests.zonk_table.story import Story
from vision.recordings.recording import Recording
from zonk_table.game.findings import Throw
from zonk_table.referee.observation import Observation, SeenDie


def test_score_prints_a_bare_number(zonk):
    assert zonk("score", 2, 2, 2, 2, 5, 3) == (0, "350\n", "")
    assert zonk("score", 1, 2, 3, 4, 5, 6, "--rules", "farkle") == (0, "1500\n", "")


def test_help_lists_every_command(zonk):
    status, out, _ = zonk("--help")
    assert status == 0
    assert all(f"  {name} " in out for name in ("demo", "run", "read", "replay", "doctor", "calibrate", "record"))


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("score 1 7", 2, "'7'"),
        ("score -1", 2, "'-1'"),
        ("score 1 1 1 1 1 1 1", 2, "1 to 6 values"),
        ("score 1 --rules yatzy", 2, "no preset"),
        ("score 1 --rules absent.toml", 2, "absent.toml"),
        ("scroe", 2, "scroe"),
        ("replay absent.mp4", 2, "--players"),
        ("replay absent.mp4 --players A,B,C,D,E,F,G", 2, "1 to 6 players"),
        ("replay absent.mp4 --players A", 1, "absent.mp4"),
        ("replay absent.mp4 --players A,A", 2, "called A"),
        ("replay absent.mp4 --players A,B --first 2", 2, "first"),
        ("replay absent.mp4 --players A,B --dice 4", 2, "dice"),
        ("replay absent.mp4 --players A,B --presses bad.txt", 2, "line 2"),
        ("replay absent.mp4 --players A,B --calibration bad.txt", 2, "bad.txt"),
        ("replay absent.mp4 --players A,B", 1, "absent.mp4"),
        ("replay bad.txt --players A,B", 1, "not a video"),
        ("run --host 127.0.0.1 --camera none --data bad.txt", 1, "bad.txt"),
        ("run --host 127.0.0.1 --camera none --calibration absent.json", 2, "absent.json"),
        ("record --data .", 1, "no camera pictures"),
        ("pair --data .", 1, "No table is running"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(zonk, tmp_path, monkeypatch, line, status, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bad.txt").write_text("1.5 bank\n2 bonk\n")
    found, out, err = zonk(*line.split())
    assert (found, out, err.count("\n")) == (status, "", 1)
    assert cause in err
    assert [path.name for path in tmp_path.iterdir()] == ["bad.txt"]


def test_replay_plays_rendered_footage_with_its_presses(zonk, tmp_path):
    scene = Scene(3)
    video = cv2.VideoWriter(str(tmp_path / "game.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 15, (1280, 720))

    def film(*moves):
        for move in (*moves, scene.wait(1)):
            for frame in move:
                video.write(frame.full())

    film(scene.wait(0.3), scene.throw([1, 2, 3, 3, 5, 6]))
    (tmp_path / "presses.txt").write_bytes(f"\ufeff# Ada\r\n{scene.t - 0.2:.2f}\tBANK\r\n".encode())
    film(scene.throw([1, 1, 1, 2, 3, 4], out="table"))
    video.release()
    scene.calibration.save(tmp_path / "tray.json")
    files = ("--calibration", tmp_path / "tray.json", "--presses", tmp_path / "presses.txt")
    status, out, _ = zonk("replay", tmp_path / "game.avi", "--players", "A,B", "--first", 0, "--json", *files)
    *events, last = map(json.loads, out.splitlines())
    assert status == 0
    assert [{key: event[key] for key in event if key != "t"} for event in events] == [
        {"type": "throw", "player": 0, "dice": [1, 2, 3, 3, 5, 6]},
        {"type": "bank", "player": 0, "points": 150},
        {"type": "zonk", "player": 1, "reason": "out_of_tray"},
    ]
    assert [player["rounds"] for player in last["game"]["players"]] == [[150], ["Z"]]


def test_replay_scores_a_real_throw(zonk, public_dice):
    clip = public_dice / "videos" / "santiiferrero-tirada_1.mp4"
    status, out, _ = zonk("replay", clip, "--players", "A,B", "--first", 0, "--dice", 5)
    assert status == 0
    assert "A throw 1 1 2 3 4\n" in out and out.endswith("A has 200 in this turn.\n")


def test_record_saves_readings_and_corrections_but_no_open_turn(zonk, tmp_path):
    table = Story(tmp_path)

    def see(*values):
        table.referee.findings = [Throw(values)]
        dice = tuple(SeenDie(at, value, 100.0 * at, 50.0) for at, value in enumerate(values))
        table.table.see(Observation(table.now, dice, picture=lambda: bytes(values)))
        return table.game["throw"]["id"]

    with table.store:
        table.start()
        table.act("correct", throw=see(2, 2, 3, 3, 4, 6), dice=[2, 2, 3, 3, 5, 6])
        table.bank()
        see(1, 2, 3, 3, 4, 6)
        assert zonk("record", "--data", tmp_path)[1].startswith("Saved 1 pictures, 1 of them corrected")
    (photo,) = Recording(tmp_path / "recordings").photos()
    assert (photo.path.read_bytes(), photo.dice[4]) == (bytes((2, 2, 3, 3, 4, 6)), (400, 50, 5))
