"""A report, played again by `zonk replay`."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firmware.replay.printer import Printer
from firmware.replay.rerun import rerun
from firmware.reports.archive import open_report
from tests.firmware.running import Running
from zonk_table.game.actions import parse_action
from zonk_table.referee.observation import Activity, Departure, Observation, SeenDie
from zonk_table.referee.referee import Referee
from zonk_table.table.inputs import PhoneSeat


def events_of(out):
    *events, last = map(json.loads, out.splitlines())
    return [{key: value for key, value in event.items() if key != "t"} for event in events], last["game"]


def rewritten(source, target, change):
    """A copy of the zip, whose files by name `change` has altered."""
    with ZipFile(source) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    change(files)
    with ZipFile(target, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return target


def in_json(name, change):
    def change_files(files):
        change(content := json.loads(files[name]))
        files[name] = json.dumps(content)

    return change_files


def test_a_report_that_begins_in_mid_turn_reaches_the_same_game(zonk, filmed):
    status, out, errors = zonk("replay", filmed[0], "--json")
    events, game = events_of(out)
    assert (status, errors, game) == (0, "", filmed[1])
    assert [event for event in events if event["type"] != "hold"] == [
        {"type": "throw", "player": 0, "dice": [1, 2, 4, 6]},
        {"type": "bank", "player": 0, "points": 250},
        {"type": "throw", "player": 1, "dice": [2, 2, 3, 3, 4, 6]},
        {"type": "zonk", "player": 1, "reason": "no_score"},
    ]


def test_typed_throws_an_undo_a_pad_a_rename_and_a_new_game_are_played_again(zonk, table, tmp_path):
    table.start(rules="farkle")
    table.act("roll", dice=[1, 1, 1, 2, 3, 4])
    table.wait(25)
    table.act("bank")
    table.start()
    table.act("roll", dice=[1, 2, 3, 3, 5, 6])
    table.act("pad", points=100)
    table.script.post("/api/players/rename", json={"from": "Cy", "to": "Di"})
    table.act("join", name="Cy")
    table.act("undo")
    table.act("correct", throw=table.game["throw"]["id"], dice=[1, 1, 3, 3, 5, 6], version=table.game["version"])
    table.table.act(parse_action({"type": "bank"}), phone=PhoneSeat(0))
    status, out, errors = zonk("replay", table.report(tmp_path / "r.zip"), "--json")
    assert (status, errors, events_of(out)[1]) == (0, "", table.game)


def test_a_rename_does_not_put_the_replay_out_of_step(zonk, table, tmp_path):
    table.start()
    table.wait(22)
    assert table.script.post("/api/players/rename", json={"from": "Ada", "to": "Di"}).status_code == 200
    table.act("roll", dice=[1, 2, 3, 3, 5, 6])
    table.act("correct", throw=table.game["throw"]["id"], dice=[1, 1, 3, 3, 5, 6])
    assert events_of(zonk("replay", table.report(tmp_path / "r.zip"), "--json")[1])[1] == table.game


MOVES = st.one_of(
    st.tuples(st.just("see"), st.tuples(st.lists(st.integers(1, 6), min_size=6, max_size=6), st.integers(0, 3))),
    st.tuples(st.just("press"), st.sampled_from(["bank", "bank", "zonk", "cheat", "undo"])),
    st.tuples(st.just("request"), st.sampled_from(["bank", "count", "undo", "pause", "resume"])),
    st.tuples(st.just("activity"), st.sampled_from(Activity)),
    st.tuples(st.just("wait"), st.sampled_from([0.6, 2.1, 7, 12])),
)


@settings(max_examples=6)
@given(st.lists(MOVES, min_size=15, max_size=40))
def test_any_play_is_repeated_from_wherever_the_report_begins(moves):
    with TemporaryDirectory() as folder, Running(Path(folder)) as running:
        table, lying = running.table, ()
        running.start(rules={"turn_seconds": 10, "target": 1000})
        for number, (kind, detail) in enumerate(moves):
            now = table.now()
            if kind == "see":
                (faces, habit), due = detail, table.view.game.turn.dice_to_roll
                gone = tuple(Departure(die.id, now - 1, now - 0.9) for die in lying)
                came = {"came_after": now - 0.2, "came_by": now - 0.1, "clearance": 3.0 * (habit > 0)}
                faces = faces[: due - (habit == 1)]
                lying = tuple(SeenDie(10 * number + n, face, 200.0 * n, 90.0, **came) for n, face in enumerate(faces))
                table.see(Observation(now, lying, gone, travel=4.0 * habit, picture=lambda: b"jpeg"))
            elif kind == "press":
                running.press(detail)
            elif kind == "request":
                table.submit(parse_action({"type": detail}), phone=PhoneSeat(0))
            elif kind == "activity":
                table.activity(detail)
            running.wait(detail if kind == "wait" else 0.6)
        with open_report(running.report(Path(folder, "r.zip"))) as report:
            view, failure = rerun(report.journal, [printer := Printer(as_json=True)])
        assert (printer.decided, failure, view.game_json()) == (report.journal.decided, None, table.view.game_json())


def test_a_report_that_begins_with_the_dice_in_a_hand_reaches_the_same_game(zonk, table, tmp_path):
    scene = table.scene
    table.start()
    table.film(scene.wait(0.3), scene.throw((1, 2, 3, 3, 5, 6)), scene.wait(0.7), scene.gather(), scene.wait(2))
    table.wait(22)
    table.film(scene.throw((1, 2, 2, 4, 4, 6)), scene.wait(2))
    status, out, errors = zonk("replay", table.report(tmp_path / "r.zip"), "--json")
    events, game = events_of(out)
    assert (status, errors, game) == (0, "", table.game)
    assert [(event["type"], event["player"]) for event in events] == [("bank", 0), ("throw", 1)]


def test_a_report_of_a_table_with_no_game_replays(zonk, table, tmp_path):
    table.film(table.scene.wait(1.5))
    status, out, _ = zonk("replay", table.report(tmp_path / "r.zip"), "--explain")
    assert status == 0 and "Not judged" in out and out.endswith("No game had been started.\n")


def test_explain_gives_each_rest_with_the_two_best_explanations_and_their_costs(zonk, filmed):
    events, _ = events_of(zonk("replay", filmed[0], "--json", "--explain")[1])
    rest = [event for event in events[: [event["type"] for event in events].index("throw")] if event["type"] == "rest"][
        -1
    ]
    best, rival = rest["explanations"]
    assert sorted(die["value"] for die in rest["dice"] if die["zone"] == "tray") == best["thrown"] == [1, 2, 4, 6]
    assert best["kind"] == "throw" and best["cost"] < rival["cost"]
    assert sum(cost for _, cost in rival["charges"]) == pytest.approx(rival["cost"], abs=0.5)
    with ZipFile(filmed[0]) as archive:
        assert rest["picture"] in archive.namelist()
    out = zonk("replay", filmed[0], "--explain")[1]
    assert "best: throw (1 2 4 6)" in out and "1 5 in the hold corner" in out and "BANK is pressed" in out


def test_a_look_with_fewer_or_more_fields_than_todays_still_replays(zonk, filmed, tmp_path):
    def change(journal):
        for look in (fields["observation"] for name, fields in journal["inputs"] if name == "Observed"):
            del look["travel_outside"]
            for measured in (look, *look["dice"]):
                measured["hunch"] = 1

    status, out, _ = zonk("replay", rewritten(filmed[0], tmp_path / "r.zip", in_json("journal.json", change)))
    assert status == 0 and "Ada throw 1 2 4 6" in out


def test_other_decisions_than_the_tables_are_pointed_out(zonk, filmed, tmp_path):
    change = in_json("journal.json", lambda journal: journal["decided"].pop())
    assert "not the decisions" in zonk("replay", rewritten(filmed[0], tmp_path / "r.zip", change))[2]


def test_an_error_in_the_program_is_named_and_the_replay_goes_on(zonk, filmed, monkeypatch):
    monkeypatch.setattr(Referee, "judge", lambda *_: 1 / 0)
    status, out, errors = zonk("replay", filmed[0])
    assert status == 1 and "ZeroDivisionError" in errors and "Ada bank 150" in out


def test_a_report_that_was_unpacked_and_zipped_again_under_any_name_replays(zonk, filmed, tmp_path):
    def into_folder(files):
        files.update({f"zonk-report-1/{name}": files.pop(name) for name in list(files)})

    assert zonk("replay", rewritten(filmed[0], tmp_path / "attachment", into_folder))[0] == 0


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda files: files.update({"../escape.txt": b"x"}), "outside itself"),
        (lambda files: files.update({"big": bytes(101_000_000)}), "more than 100 MB"),
        (lambda files: files.pop("report.json"), "is not a report"),
        (lambda files: files.pop("journal.json"), "damaged"),
        (lambda files: files.update({"journal.json": b"[" * 100_000}), "damaged"),
        (lambda files: files.update({"report.json": b"\xff"}), "damaged"),
        (in_json("report.json", lambda label: label.update(format=3, version="9.0")), "version '9.0'"),
        (in_json("journal.json", lambda journal: journal["inputs"].append(["Sneeze", {"t": 1}])), "damaged"),
        (in_json("journal.json", lambda journal: journal["steps"].pop(0)), "damaged"),
        (in_json("journal.json", lambda journal: journal.update(setup={"start": 1})), "damaged"),
        (in_json("journal.json", lambda journal: journal["steps"][1][2][0][1].update(player=7)), "damaged"),
        (in_json("journal.json", lambda journal: journal["steps"][0][2][1][1].update(player=-1)), "damaged"),
    ],
)
def test_a_bad_report_is_refused_in_one_line(zonk, filmed, tmp_path, change, words):
    status, out, errors = zonk("replay", rewritten(filmed[0], tmp_path / "r.zip", change))
    assert (status, out, errors.count("\n")) == (1, "", 1) and words in errors


@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_report_that_is_cut_off_is_refused(zonk, filmed, tmp_path, kept):
    whole = filmed[0].read_bytes()
    (tmp_path / "r.zip").write_bytes(whole[: int(len(whole) * kept)])
    status, _, errors = zonk("replay", tmp_path / "r.zip")
    assert status == 1 and "damaged" in errors


def test_a_report_takes_no_players_and_a_video_needs_them(zonk, filmed):
    for arguments in ((filmed[0], "--players", "A,B"), ("game.mp4",)):
        status, _, errors = zonk("replay", *arguments)
        assert status == 2 and "--players" in errors
