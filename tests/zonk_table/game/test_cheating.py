import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from firmware.panel.lamps import lit
from tests.zonk_table.story import Story
from zonk_table.base.errors import RefusedError
from zonk_table.game.actions import Close
from zonk_table.game.findings import SetAside, Throw
from zonk_table.game.rules import PRESETS
from zonk_table.game.scoring import best_keep
from zonk_table.storage.history import GameHistory
from zonk_table.table.inputs import PhoneSeat
from zonk_table.view.game import game_view


@pytest.fixture
def turned(table):
    table.start()
    table.see_throw(5, 2, 3, 4, 6, 6, jpeg=b"before")
    table.see_held(5, 1, jpeg=b"after")
    return table


def test_a_turned_die_stands_until_someone_challenges(turned):
    assert (turned.points, turned.due) == (150, 4)
    turned.press("bank")
    assert turned.sheet("Ada") == [150]
    turned.press("cheat")
    assert (turned.sheet("Ada"), turned.player("Ada")["reasons"], turned.current) == (["Z"], ["cheating"], "Bo")


def test_the_verdict_shows_both_pictures_and_nothing_did_before(turned):
    assert not any(turned.table.picture(number) for number in range(20))
    verdict = turned.act("challenge", player=1)["verdict"]
    (throw,) = verdict["throws"]
    assert (verdict["guilty"], verdict["true_points"], verdict["told_points"]) == (True, 50, 150)
    assert (throw["thrown"], throw["held"]) == ([2, 3, 4, 5, 6, 6], [1, 5])
    assert [turned.table.picture(throw[when]) for when in ("before", "after")] == [b"before", b"after"]


def test_turning_it_back_clears_it(turned):
    turned.see_held(5, 2)
    assert (turned.points, turned.due) == (50, 5)
    assert turned.act("challenge", player=1)["verdict"]["guilty"] is False


def test_the_next_throw_ends_the_time_for_a_challenge(turned):
    turned.bank()
    turned.zonk()
    with pytest.raises(RefusedError, match="no turn"):
        turned.act("challenge", player=1)
    assert turned.game["reveal"] is None
    turned.table.act(Close(unfinished=True))
    got_away = {"player": 0, "round": 0, "caught": False, "true_points": 50, "told_points": 150, "turned": True}
    assert turned.game["reveal"] == [got_away | {"zonked": False}]


def test_a_correction_is_not_a_cheat(turned):
    turned.act("correct", throw=turned.game["throw"]["id"], dice=[5, 1, 3, 4, 6, 6])
    assert (turned.points, turned.due) == (150, 4)
    assert turned.act("challenge", player=1)["verdict"]["guilty"] is False


def test_a_fumble_changes_nothing(table):
    table.start()
    table.throw(1, 1, 3, 4, 6, 6)
    table.hold(1, 5)
    assert (table.points, table.game["throw"]["dice"]) == (200, [1, 1])


@pytest.mark.parametrize("dice", [(5, 2), (1, 1, 1, 1)])
def test_only_scoring_dice_that_were_thrown_can_be_held(table, dice):
    table.start()
    table.throw(1, 1, 1, 2, 3, 4)
    table.throw(5, 2, 3)
    with pytest.raises(RefusedError):
        table.hold(*dice)


def test_a_pad_shows_only_with_the_next_throw(table):
    table.start()
    before = table.throw(1, 2, 3, 3, 4, 6)
    cue = table.table.view.cue
    table.act("pad", points=500)
    assert (table.act("pad", points=100), table.table.view.cue) == (before, cue)
    table.restart()
    assert table.game == before
    table.throw(5, 2, 3, 3, 4)
    assert table.points == 250
    assert table.act("challenge", player=1)["verdict"]["guilty"]


def test_a_pad_not_yet_told_is_no_crime_and_undo_drops_it(table):
    table.start()
    table.throw(1, 2, 3, 3, 4, 6)
    table.throw(1, 2, 3, 3, 4)
    table.act("pad", points=100)
    table.act("undo")
    table.act("pad", points=50)
    assert table.act("challenge", player=1)["verdict"]["guilty"] is False
    table.bank()
    assert table.sheet("Ada") == [150]


def test_shaving_the_tally_wins_until_it_is_challenged(table):
    table.start()
    table.write(9900)
    table.zonk()
    table.throw(1, 5, 2, 3, 3, 4)
    table.act("pad", points=-50)
    assert table.bank()["winner"] == 0
    game = table.act("challenge", player=1)
    assert (game["winner"], game["phase"], game["target"], table.current) == (None, "playing", 10_000, "Bo")


@pytest.mark.parametrize("seat", [1, None])
def test_nobody_pads_another_players_turn(table, seat):
    table.start()
    table.throw(1, 2, 3, 3, 4, 6)
    with pytest.raises(RefusedError):
        table.act("pad", points=50, player=0, phone=PhoneSeat(seat))
    table.bank()
    assert table.sheet("Ada") == [100]


def test_two_wrong_challenges_and_undo_gives_none_back(table):
    table.start()
    table.throw(1, 2, 3, 3, 4, 6)
    with pytest.raises(RefusedError, match="own turn"):
        table.act("challenge", player=0)
    table.act("challenge", player=1)
    with pytest.raises(RefusedError, match="no turn"):
        table.act("challenge", player=1)
    assert table.act("undo")["last_event"]["undone"] == "verdict"
    table.act("challenge", player=1)
    table.act("undo")
    table.act("undo")
    table.restart()
    table.throw(1, 2, 3, 3, 4, 6)
    with pytest.raises(RefusedError, match="no challenges left"):
        table.act("challenge", player=1)


def test_a_wrong_challenge_can_cost_a_zonk(table):
    table.start(wrong_challenges="zonk")
    table.bank(1, 2, 3, 3, 4, 6)
    table.act("challenge", player=1)
    assert (table.player("Bo")["reasons"], table.current) == (["wrong_challenge"], "Ada")


@pytest.mark.parametrize(("option", "sheet"), [("guilty", ["Z"]), ("innocent", [150])])
def test_the_players_decide_when_the_table_was_unsure(table, option, sheet):
    table.start()
    table.see_throw(5, 2, 3, 4, 6, 6)
    table.see_held(5, 1, sure=False)
    assert table.act("challenge", player=1)["verdict"]["guilty"] is None
    if table.answer(option)["turn"]["can_bank"]:
        table.bank()
        assert table.act("challenge", player=1)["verdict"]["guilty"] is False
    assert table.sheet("Ada") == sheet


def test_a_referee_scores_what_was_thrown_and_says_so(table):
    table.start(cheating="referee")
    table.throw(5, 2, 3, 4, 6, 6)
    assert table.hold(5, 1)["last_event"]["type"] == "turned"
    assert (table.points, table.due) == (50, 5)
    for action in ({"kind": "pad", "points": 50}, {"kind": "challenge", "player": 1}):
        with pytest.raises(RefusedError, match="referees"):
            table.act(**action)


def everything_public(story):
    table = story.table
    pictures = [table.picture(number) for number in range(12)]
    lamps = [lit(table.view, tenth / 10) for tenth in range(30)]
    history = GameHistory(story.store)
    return table.view, pictures, lamps, history.games()[0].players, game_view(history.game(1).game)


throws = st.lists(st.integers(1, 6), min_size=6, max_size=6)


@settings(max_examples=30)
@given(real=throws, wished=throws, then=st.sampled_from(["wait", "bank", "throw", "pause"]), camera=st.booleans())
def test_nothing_tells_a_turned_die_from_an_honest_one(tmp_path_factory, real, wished, then, camera):
    shown = best_keep(wished, PRESETS["zonk"])
    true = best_keep(real, PRESETS["zonk"])
    # Hot dice have their own sound, and a throw is public.
    assume(0 < true.points < shown.points and max(len(true.dice), len(shown.dice)) < 6)
    seen = []
    for dice in (real, wished):
        story = Story(tmp_path_factory.mktemp("table"))
        with story.store:
            story.start()
            story.see_throw(*dice, jpeg=bytes(dice))
            throw_cue = story.view.cue
            if camera:
                for count in range(len(shown.dice)):
                    story.see_held(*shown.dice[: count + 1], jpeg=b"held")
            else:
                story.hold(*shown.dice)
            assert story.view.cue == throw_cue
            if then == "throw":
                story.throw(*[1] * story.due)
            elif then != "wait":
                story.act(then)
            seen.append(everything_public(story))
    assert seen[0] == seen[1]


@pytest.mark.parametrize("then", ["bank", "throw"])
def test_nothing_tells_a_padded_tally_from_an_honest_one(tmp_path, then):
    seen = []
    for die, pad in ((5, 50), (1, 0)):
        story = Story(tmp_path / str(die))
        with story.store:
            story.start()
            story.throw(die, 2, 3, 3, 4, 6)
            if pad:
                story.act("pad", points=pad)
            story.bank() if then == "bank" else story.throw(5, 2, 3, 3, 4)
            seen.append(everything_public(story))
    assert seen[0] == seen[1]


@pytest.mark.parametrize("cheat", ["pad and bank", "pad and pass", "turn and pass"])
def test_undoing_a_bank_neither_shows_a_cheat_nor_clears_it(tmp_path, cheat):
    seen, verdicts = [], []
    for die in (5, 1):
        story = Story(tmp_path / str(die))
        with story.store:
            story.start()
            story.see_throw(die, 2, 3, 3, 4, 6, jpeg=bytes([die]))
            if die == 5 and "pad" in cheat:
                story.act("pad", points=50)
            held = [SetAside((1,))] if "turn" in cheat else []
            story.bank() if "bank" in cheat else story.see(*held, Throw((5, 2, 3, 3, 4, 6)))
            story.act("undo", phone=PhoneSeat(1))
            story.restart()
            assert (story.sheet("Ada"), story.points) == ([], 100)
            seen.append(everything_public(story))
            verdicts.append(story.act("challenge", player=1)["verdict"]["guilty"])
    assert (seen[0], verdicts) == (seen[1], [True, False])


def test_a_tally_that_was_told_stays_told_when_its_throw_is_undone(table):
    table.start()
    table.throw(1, 2, 3, 3, 4, 6)
    table.hold(1)
    table.act("pad", points=100)
    table.throw(5, 2, 3, 3, 4)
    assert [table.act("undo")["turn"]["points"] for _ in range(2)] == [200, 200]
    assert table.act("challenge", player=1)["verdict"]["guilty"]


def test_dice_set_aside_one_at_a_time_are_one_undo(turned):
    turned.see_held(5, 1, 1)
    turned.act("undo")
    assert (turned.points, turned.game["throw"]["held"]) == (50, False)


def test_the_camera_seeing_the_same_dice_again_does_not_overrule_a_typed_hold(turned):
    turned.hold(5)
    turned.see_held(5, 1)
    assert turned.points == 50


def test_an_honest_hold_does_not_reopen_what_was_judged(table):
    table.start()
    table.see_throw(1, 5, 3, 4, 6, 6)
    table.act("challenge", player=1)
    assert table.see_held(1, 5)["challengeable"] is None


def test_a_pad_can_be_dropped_in_a_pause(table):
    table.start()
    table.throw(1, 2, 3, 3, 4, 6)
    table.act("pad", points=500)
    table.act("pause")
    table.act("pad", points=0)
    table.act("resume")
    assert table.bank()["players"][0]["rounds"] == [100]
