"""The status line, refused presses and a question's marks."""

from zonk_table.game.findings import Doubt, DoubtfulThrow
from zonk_table.referee.observation import Activity
from zonk_table.referee.ruling import Mark
from zonk_table.table.inputs import CameraSpeed


def status(table):
    return table.view.status and table.view.status.text


def test_the_status_line_follows_the_tray_and_leaves_the_game_alone(table):
    table.start()
    before, lines = table.see_throw(1, 2, 3, 3, 4, 6), []
    table.table.take(CameraSpeed(table.now, 8))
    for activity in (Activity.HAND, Activity.ROLLING, Activity.STILL):
        table.table.activity(activity)
        lines.append(status(table))
    table.see_moved()
    lines.append(status(table))
    table.table.take(CameraSpeed(table.now, None))
    table.wait(4)
    assert lines == ["Hand over the tray", "Rolling", "Camera is slow: 8 frames a second", "No throw seen"]
    assert (status(table), table.game) == (None, before)


def test_a_computer_that_cannot_keep_up_does_not_blame_the_camera(table):
    table.table.take(CameraSpeed(table.now, 8, behind=True))
    assert status(table) == "The computer cannot keep up"


def test_a_hand_that_passes_and_moves_no_die_leaves_no_word(table):
    table.start()
    table.see_throw(1, 2, 3, 3, 4, 6)
    table.table.activity(Activity.HAND)
    table.table.activity(Activity.STILL)
    table.see()
    assert status(table) is None


def test_a_refused_press_is_shown_for_a_while(table):
    before = table.start()
    table.wait(1)
    table.tap("bank")
    shown = table.view.to_json()["refusal"]
    assert (shown["button"], shown["code"], table.view.cue.sound) == ("bank", "nothing_to_bank", "refused")
    table.press("bank")
    assert table.view.refusal.id > shown["id"]
    table.wait(3)
    assert (table.view.refusal, table.game) == (None, before)


def test_a_questions_marks_last_as_long_as_the_question(table):
    marks = (Mark(10, 20, 1, counted=True), Mark(90, 20, 4, in_doubt=True))
    table.start()
    table.see(DoubtfulThrow(Doubt.COCKED, (1, 2, 3, 3, 6), (4,)), jpeg=b"picture", marks=marks)
    table.restart()
    assert table.view.marks == marks
    table.answer("count")
    assert table.view.marks == ()
    table.act("undo")
    assert table.view.marks == marks
