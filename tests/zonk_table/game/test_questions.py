import pytest

from zonk_table.base.errors import MalformedError, RefusedError
from zonk_table.game.findings import Doubt


@pytest.fixture(autouse=True)
def started(table):
    table.start()


def test_a_die_thrown_out_is_a_zonk_that_can_be_corrected(table):
    throw = table.see_throw(1, 1, 1, 2, 3, out=True)["throw"]
    assert table.player("Ada")["reasons"] == ["out_of_tray"]
    table.act("correct", throw=throw["id"], dice=[1, 1, 1, 2, 3, 5])
    assert (table.sheet("Ada"), table.points) == ([], 1050)


@pytest.mark.parametrize("press_bank", [False, True])
def test_throwing_the_missing_die_completes_the_throw(table, press_bank):
    question = table.see_doubt(Doubt.MISSING, (1, 1, 2, 3, 4))
    assert (question["likely"], table.table.picture(question["picture"])) == ("in_hand", b"doubt")
    assert question["text"].startswith("I can see only five dice.")
    if press_bank:
        table.press("bank")
    table.restart()
    assert (table.due, table.game["turn"]["waiting"]) == (1, [1, 1, 2, 3, 4])
    table.see_throw(1)
    assert (table.points, table.due, table.game["question"]) == (1000, 3, None)


def test_zonk_says_that_the_missing_die_left_the_tray(table):
    assert table.see_doubt(Doubt.MISSING, (1, 1, 2, 3, 4), left_tray=True)["likely"] == "out_of_tray"
    table.press("zonk")
    assert (table.player("Ada")["reasons"], table.sheet("Bo")) == (["out_of_tray"], [])


def test_a_cocked_die_is_asked_for_until_it_lies_flat(table):
    table.see_doubt(Doubt.COCKED, (2, 2, 3, 4, 6), (3,))
    assert table.see_doubt(Doubt.COCKED, (), (5,))["dice"] == [2, 2, 3, 4, 5, 6]
    table.see_throw(2)
    assert table.points == 200


def test_a_whole_new_throw_replaces_the_doubtful_one(table):
    table.see_doubt(Doubt.COCKED, (1, 1, 1, 4, 6), (3,))
    table.throw(5, 2, 3, 3, 4, 6)
    assert (table.points, table.game["question"]) == (50, None)


@pytest.mark.parametrize(("seen", "banked"), [((5, 2, 3, 4), 150), ((2, 2, 3, 4), 100)])
def test_a_die_that_never_comes_does_not_block_the_bank(table, seen, banked):
    table.throw(1, 2, 3, 3, 4, 6)
    table.see_doubt(Doubt.MISSING, seen)
    with pytest.raises(RefusedError, match="question"):
        table.bank()
    table.press("bank", "bank")
    assert table.sheet("Ada") == [banked]


def test_bank_never_answers_with_a_zonk(table):
    question = table.see_doubt(Doubt.UNREADABLE, (2, 2, 3, 4, 6), (3,))
    assert (question["bank"], question["zonk"]) == ("throw_again", "count")
    table.act("undo")
    question = table.see_doubt(Doubt.UNREADABLE, (2, 2, 3, 4, 6), (5,))
    assert (question["bank"], question["zonk"]) == ("count", "out_of_tray")


def test_no_press_answers_a_question_under_a_second_old(table):
    table.see_doubt(Doubt.MISSING, (1, 1, 2, 3, 4))
    table.wait(0.5)
    table.tap("zonk")
    table.wait(10)
    assert (table.sheet("Ada"), table.game["question"]["kind"]) == ([], "missing")


def test_an_answer_needs_the_open_question_and_one_of_its_options(table):
    question = table.see_doubt(Doubt.MISSING, (1, 1, 2, 3, 4))
    with pytest.raises(MalformedError, match="in_hand"):
        table.answer("guilty")
    with pytest.raises(RefusedError, match="no longer open"):
        table.act("answer", question=question["id"] - 1, option="in_hand")


def test_there_is_no_foul_in_the_roll_for_who_starts(table):
    before = table.start(first=None)
    assert table.see_throw(out=True) == before
    assert table.see_doubt(Doubt.MISSING, ()) is None


@pytest.mark.parametrize(("dice", "kind"), [((1, 2), "missing"), ((1, 2, 3, 3, 4), "too_many")])
def test_a_throw_of_the_wrong_number_is_asked_about_and_not_dropped(table, dice, kind):
    table.throw(1, 2, 3, 3, 4, 6)
    table.throw(1, 2, 3, 3, 4)
    question = table.see_throw(*dice)["question"]
    assert (question["kind"], question["dice"], question["player"]) == (kind, list(dice), 0)
