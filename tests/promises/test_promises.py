"""What a release stored opens whole, and what was written against a release keeps working.

Each folder in releases/ was made by make.py. A failure here is a broken promise: change the code, not the fixture.
"""

import json
import re
import shutil
import subprocess
from pathlib import Path
from zipfile import ZipFile

import cv2
import pytest

import vision
import zonk_table
from tests.promises.make import flags_of, printed, replayed
from tests.promises.program import Client, Program
from tests.promises.script import run_history_script, run_script
from vision.reader.table_reader import TableReader

COMMITS = {"0.1.0": "0eebea9", "0.2.0": "3066b98"}
RELEASES = sorted((Path(__file__).parent / "releases").glob("[0-9]*"))
# These must stay, with their type, but their values are not promised: wording, clocks and the reader's measurements.
FREE = {"error", "text", "version", "deadline", "t", "x", "y"}
program = Program()


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / request.param.name)


def since(version):
    """Marks a test of something that the releases before `version` did not have."""
    releases = RELEASES[[path.name for path in RELEASES].index(version) :]
    return pytest.mark.parametrize("release", releases, indirect=True, ids=lambda path: path.name)


def load(path):
    return json.loads(path.read_text())


def broken(then, now, free=FREE, where=""):
    """Each place where `now` lacks something that `then` had. New fields are welcome."""
    if isinstance(then, dict) and isinstance(now, dict):
        gone = [f"{where}.{key} has gone" for key in then if key not in now]
        kept = [key for key in then if key in now and not (key in free and type(then[key]) is type(now[key]))]
        return gone + [fault for key in kept for fault in broken(then[key], now[key], free, f"{where}.{key}")]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [fault for at, part in enumerate(then) for fault in broken(part, now[at], free, f"{where}[{at}]")]
    return [] if then == now else [f"{where} was {then!r} and is {now!r}"]


def test_the_comparison_finds_what_has_gone_or_changed():
    then = {"a": [{"b": 1, "c": 2, "text": "Hello"}], "version": 1}
    assert broken(then, {"a": [{"b": 3, "text": "Hi", "new": 4}], "version": None}) == [
        ".a[0].c has gone",
        ".a[0].b was 1 and is 3",
        ".version was 1 and is None",
    ]


@pytest.mark.parametrize("preset", ["zonk", "farkle", "zilch"])
def test_stored_games_open_whole_and_again_after_a_restart(release, preset):
    then = load(release / "stored.json")[preset]
    then["/api/standings"].sort(key=lambda row: row["name"])
    # The one change that is meant: a game with no throw, which 0.1.0 counted, now counts for nobody.
    for game in then["/api/games"][1:]:
        if "counts" not in game and not then[f"/api/games/{game['id']}"]["throw"]:
            for row in then["/api/standings"]:
                row["games"] -= row["name"] in [player["name"] for player in game["players"]]
    for _ in range(2):
        with program.serving(release / preset) as table:
            now = table.everything_stored()
        now["/api/standings"].sort(key=lambda row: row["name"])
        assert broken(then, now) == []
        assert now["/api/game"]["version"] >= then["/api/game"]["version"]


def test_the_settings_token_and_paired_phone_still_work_and_a_hidden_cheat_is_kept(release):
    keys, settings = load(release / "keys.json"), release / "settings.toml"
    assert program.zonk("token", "--config", settings).strip() == keys["token"]
    installed = ["--config", release / "installed-settings.toml", "--data", release / "zonk"]
    assert program.zonk("token", *installed).strip() == keys["token"]
    with program.serving(release / "zonk", "--config", settings) as table:
        assert "#pair=" in program.zonk("pair", "--config", settings)
        phone = Client(table.url, {"Cookie": keys["cookie"], "Host": "dice.lan"})
        assert phone.act("bank")["players"][0]["rounds"] == [350]
        assert table.act("challenge", player=1)["verdict"]["true_points"] == 150
        table.roll(2, 2, 3, 4, 4, 6)
        table.roll(1, 2, 3, 3, 4, 6)
        phone.act("pad", points=50)  # only the phone that has Ada's seat may
        assert table.act("bank")["players"][0]["rounds"] == ["Z", 150]


@pytest.mark.parametrize("release", RELEASES[:1], indirect=True, ids=lambda path: path.name)
def test_an_open_question_can_be_answered_and_old_moves_undone(release):
    with program.serving(release / "zilch") as table:
        question = table.get("/api/game")["question"]
        assert table.act("answer", question=question["id"], option="count")["turn"]["points"] == 1000
        sheets = [[player["rounds"] for player in table.act("undo")["players"]] for _ in range(3)]
    assert sheets == [[[1050], ["Z"]], [[1050], ["Z"]], [[1050], []]]


@since("0.2.0")
def test_a_throw_that_waited_behind_a_question_is_played_after_the_answer(release):
    with program.serving(release / "zilch") as table:
        question = table.get("/api/game")["question"]
        game = table.act("answer", question=question["id"], option="out_of_tray")
        assert [player["rounds"] for player in game["players"]] == [[1050, "Z"], ["Z"]]
        assert (game["current"], game["throw"]["dice"], game["turn"]["points"]) == (1, [2, 3, 4, 5, 5, 5], 500)
        assert table.act("undo")["question"]["id"] == question["id"]


def broken_answers(then, now):
    for exchange in (*then, *now):
        if exchange["request"] == "standings":  # those who last played in the same game come in no promised order
            exchange["answer"].sort(key=lambda row: row["name"])
    free = FREE | {"id", "started", "seat"}  # since 0.1.0, a new game keeps people at the seats that they had
    return [fault for old, new in zip(then, now, strict=True) for fault in broken(old, new, free, old["request"])]


def test_a_script_gets_every_answer_that_it_got(release, tmp_path):
    # 0.1.0 refused a game of one player, which is now practice.
    then = [exchange for exchange in load(release / "script.json") if exchange["request"] != "one player"]
    with program.serving(tmp_path / "empty") as table:
        assert broken_answers(then, run_script(table)) == []


@since("0.2.0")
def test_a_script_that_edits_the_history_gets_every_answer_that_it_got(release, tmp_path):
    with program.serving(tmp_path / "empty") as table:
        assert broken_answers(load(release / "history-script.json"), run_history_script(table)) == []


@since("0.2.0")
def test_a_backup_is_restored_whole(release, tmp_path):
    data, then = tmp_path / "restored", load(release / "stored.json")["zonk"]
    program.zonk("restore", release / "backup.zip", "--data", data)
    with program.serving(data) as table:
        assert broken(then, table.everything_stored()) == []
    for name in ("calibration.json", "button-rules.json", "logos.json"):
        assert load(data / name) == load(release / "zonk" / name)


@since("0.2.0")
def test_a_report_from_mid_turn_replays_to_the_same_game(release):
    then, now = load(release / "replayed.json"), replayed(program, release / "report.zip")
    assert [line["type"] for line in then] == ["throw", "bank", "game"]
    assert broken(then, now, FREE | {"id", "picture"}) == []


@since("0.2.0")
def test_the_rules_chosen_for_the_buttons_still_hold(release):
    with program.serving(release / "zonk") as table:
        rules = table.get("/ui/table")["rules"]
    assert (rules["target"], rules["keeping"]) == (
        4000,
        load(release / "stored.json")["farkle"]["/api/game"]["rules"]["keeping"],
    )


@since("0.2.0")
def test_a_logo_that_was_explained_is_still_known(release):
    def sure_values():
        printed = program.zonk("read", release / "logo-dice.jpg", "--json", "--data", release / "zonk")
        return sorted(die["value"] for die in json.loads(printed)["dice"] if die["sure"])

    assert sure_values() == [2, 2, 3, 5, 6, 6]
    (release / "zonk/logos.json").unlink()
    assert sure_values() == [2, 2, 3, 5]


@since("0.2.0")
def test_trained_weights_are_still_used(release):
    """Training writes the same format as a release ships, so its own 1.7 MB are taken from git, and not kept twice."""
    (weights := release / "zonk/weights").mkdir()
    for name in ("finder.onnx", "classifier.onnx", "posture.onnx"):
        command = ["git", "show", f"{COMMITS[release.name]}:vision/weights/{name}"]
        shown = subprocess.run(command, cwd=program.checkout, capture_output=True, check=False)
        if shown.returncode:
            pytest.skip("this copy of the project has no git history")
        (weights / name).write_bytes(shown.stdout)
    reader = TableReader(release / "zonk")
    assert (reader.has_own_weights, reader.problems) == (True, [])
    for name, label in load(release / "recording/labels.json").items():
        reading = reader.read(cv2.imread(str(release / "recording" / name)), label["die_px"])
        assert sorted(die.value for die in reading.dice) == sorted(value for _, _, value in label["dice"])


def test_no_fixture_names_the_computer_that_made_it(release):
    for path in filter(Path.is_file, release.rglob("*")):
        contents = [path.read_bytes()]
        if path.suffix == ".zip":
            with ZipFile(path) as packed:
                contents = [packed.read(name) for name in packed.namelist()]
        assert not any(re.search(rb"/(tmp|home|root|work)/", content) for content in contents), path


def test_no_command_or_flag_has_gone(release):
    for module, flags in load(release / "flags.json").items():
        assert set(flags) <= set(flags_of(program, module)), module


def test_commands_print_what_they_printed(release):
    then, now = load(release / "printed.json"), printed(program, release)
    for output in (then, now):
        for reading in output["read pictures"] + output["read a video"]:
            reading["dice"].sort(key=lambda die: die["value"])
    assert broken(then, now, FREE | {"id"}) == []


def test_stored_pictures_are_recorded_as_before_and_an_old_recording_takes_more(release, tmp_path):
    then = load(release / "recording/labels.json")
    for folder in (tmp_path / "new", release / "recording"):
        program.zonk("record", folder, "--data", release / "zonk", "--games", 20)
        assert broken(then, load(folder / "labels.json"), free=()) == []


def test_the_documented_pytest_command_tests_a_recording(release):
    command = ["-m", "pytest", "tests/vision/test_recorded.py", "--recordings", release / "recording"]
    command += ["-k", "own_recordings", "-p", "no:cacheprovider"]
    assert "1 passed" in program.python(*command)
    labels = load(release / "recording/labels.json")
    for label in labels.values():
        label["dice"][0][2] = label["dice"][0][2] % 6 + 1
    (release / "recording/labels.json").write_text(json.dumps(labels))
    program.python(*command, status=1)


def test_the_public_python_names(release):
    name, label = next(iter(load(release / "recording/labels.json").items()))
    reading = vision.read_dice(cv2.imread(str(release / "recording" / name)), die_px=label["die_px"])
    assert isinstance(reading, vision.Reading)
    assert (reading.sure, reading.die_px, reading.doubts) == (True, label["die_px"], ())
    for x, y, value in label["dice"]:
        die = min(reading.dice, key=lambda die: abs(die.x - x) + abs(die.y - y))
        assert isinstance(die, vision.Die)
        assert (die.value, die.sure, die.flat, die.rivals) == (value, True, True, ())
    made = vision.Reading((vision.Die(5, 1.0, 2.0, True),), True, 60)
    assert [(die.value, die.x, die.y, die.sure) for die in made.dice] == [(5, 1.0, 2.0, True)]
    assert zonk_table.score([2, 2, 2, 2, 5, 3]) == 350
