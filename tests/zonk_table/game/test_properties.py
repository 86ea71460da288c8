import json
import random
from contextlib import suppress

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from firmware.replay.presses_file import parse_presses
from zonk_table.base.errors import MalformedError, ZonkError
from zonk_table.game import actions as a
from zonk_table.game import events as e
from zonk_table.game import log
from zonk_table.game.corrections import still_told
from zonk_table.game.decide import bank_points, decide, start
from zonk_table.game.expectation import expectation
from zonk_table.game.findings import Doubt, DoubtfulThrow, SetAside, Throw
from zonk_table.game.questions import Option, open_question
from zonk_table.game.rules import Alike, Cheating, End, HotDice, Keeping, Rules, parse_rules
from zonk_table.game.scoring import best_keep
from zonk_table.game.state import Phase
from zonk_table.view.game import game_view

points = st.sampled_from([0, 0, 300, 1500])
rule_options = st.fixed_dictionaries(
    {
        "target": st.sampled_from([500, 2000]),
        "second_target": st.just(2500),
        "preset": st.sampled_from(["zonk", "zilch"]),
    },
    optional={
        "dice": st.sampled_from([5, 6]),
        "keeping": st.sampled_from(Keeping),
        "alike": st.sampled_from([alike for alike in Alike if alike != "fixed"]),
        "hot_dice": st.sampled_from(HotDice),
        "end": st.sampled_from(End),
        "cheating": st.sampled_from(Cheating),
        "wrong_challenges": st.sampled_from([0, 2, "zonk", "unlimited"]),
        "odds": st.just(False),
        "straight": points,
        "three_pairs": points,
        "two_triples": points,
        "three_zonks": st.sampled_from([0, 100]),
        "on_board": st.sampled_from([0, 500]),
        "least_bank": st.sampled_from([0, 300]),
    },
)


@st.composite
def rule_sets(draw):
    try:
        return parse_rules(draw(rule_options))
    except MalformedError:
        assume(False)


def roll(rng, count):
    return tuple(rng.choices(range(1, 7), k=count))


def plain_move(rng, state):
    if state.paused:
        return a.Pause(False)
    if question := open_question(state):
        return a.Answer(question.id, question.likely)
    if away := [player for player in state.active if state.players[player].away]:
        return a.Away(away[0], False)
    return a.Bank() if state.bankable and rng.random() < 0.7 else a.Roll(roll(rng, state.dice_due))


def wild_move(rng, state):
    player, count = rng.randrange(len(state.players)), rng.randint(1, state.dice_due)
    throw = state.throw.thrown if state.throw else e.Thrown(0, 0, (), 1)
    question = open_question(state)
    held = tuple(rng.choices((1, 5), k=count))
    doubt = state.doubt.id if state.doubt else 0
    return rng.choice(
        [
            a.Hold(held),
            a.Seen(SetAside(held, sure=rng.random() < 0.5)),
            a.Seen(Throw(roll(rng, count), out=rng.random() < 0.3)),
            a.Seen(DoubtfulThrow(rng.choice(list(Doubt)), roll(rng, count - 1), roll(rng, rng.randint(0, 1)))),
            a.Seen(Throw(roll(rng, rng.randint(state.dice_due, state.rules.dice)))),
            a.Seen(Throw(roll(rng, state.rules.dice))),
            a.Seen(DoubtfulThrow(rng.choice(list(Doubt)), roll(rng, 4), (), rng.random() < 0.5, state.rules.dice)),
            a.Give(throw.id, rng.choice(["bank", "zonk"])),
            a.Answer(question.id, rng.choice(question.options)) if question else a.Bank(),
            a.Pad(rng.choice([-100, 50, 500])),
            a.Challenge(rng.choice([player, None])),
            a.Foul(player, e.Reason.OUT_OF_TURN, rng.choice([None, throw.id])),
            a.Correct(throw.id, roll(rng, throw.count)),
            a.Correct(doubt, roll(rng, count)),
            a.Amend(player, rng.randint(0, len(state.entries(player))), rng.choice(["Z", 350, 2000])),
            a.Away(player, rng.random() < 0.5),
            a.Pause(rng.random() < 0.3),
            a.Join(f"late {rng.random()}") if rng.random() < 0.6 else a.Leave(player),
            a.Join(state.players[player].name),
            a.Undo(),
        ]
    )


def check(state):
    assert all(bool(entry.points) != bool(entry.reason) for entry in state.sheet)
    assert state.turn.points % 50 == 0 and (state.turn.points >= 50) == bool(state.turn.throws)
    assert 1 <= state.dice_due <= state.rules.dice
    assert not (state.banked and state.turn.throws)
    assert state.asking or not state.queued
    assert state.phase is not Phase.OVER or state.undecided or not open_question(state)
    assert all(state.sheet[turn.entry].player == turn.player for turn in state.passed)
    assert all(1 <= count <= state.rules.dice for count in expectation(state).plausible)
    assert len({state.players[player].seat for player in state.active}) == len(state.active)
    if state.phase is not Phase.OVER:
        assert state.turn.player in state.active


def check_step(before, action, after):
    if isinstance(action, a.Bank) and not before.turn.pad and len(after.sheet) > len(before.sheet):
        assert after.sheet[len(before.sheet)].points == bank_points(before)
    if before.undecided and not isinstance(action, a.Answer | a.Undo):
        assert after.undecided == before.undecided
    if isinstance(action, a.Foul | a.Give):
        # A call of out of turn can take back a bank, but only one that passing the dice made.
        passed = {turn.entry for turn in (*before.passed, before.banked) if turn and turn.passed}
        for place, entry in enumerate(before.sheet):
            if (entry.points and place not in passed) or entry.reason is e.Reason.CHEATING:
                assert entry.points in [now.points for now in after.entries(entry.player)]
    if isinstance(action, a.Seen) and before.queued_throws:
        assert (after.doubt, after.sheet, after.queued[:-1]) == (before.doubt, before.sheet, before.queued)


def odd_moves(rng, state):
    """Every kind of finding and action, with every number of dice, whether or not it makes sense now."""
    question, player = open_question(state), rng.randint(-1, len(state.players))
    ids = [state.throw.thrown.id if state.throw else 0, state.doubt.id if state.doubt else 0]
    for count in range(8):
        dice, sure = roll(rng, count), rng.random() < 0.5
        yield from (a.Seen(Throw(dice, out, sure)) for out in (False, True))
        yield from (a.Seen(DoubtfulThrow(doubt, dice, roll(rng, rng.randint(0, 2)))) for doubt in Doubt)
        yield a.Seen(Throw(dice, rng.random() < 0.5, sure, rng.randint(0, 7)))
        yield a.Seen(DoubtfulThrow(rng.choice(list(Doubt)), dice, (), sure, rng.randint(0, 7)))
        yield a.Seen(SetAside(dice, sure))
        if 1 <= count <= 6:
            yield from (a.Roll(dice), a.Hold(dice), a.Correct(rng.choice(ids), dice))
    yield from (a.Answer(question.id if question else 0, option) for option in Option)
    yield from (a.Foul(player, e.Reason.OUT_OF_TRAY, throw) for throw in (None, *ids))
    yield from (a.Give(ids[0], "bank"), a.Give(ids[0], "zonk"), a.Challenge(None, player))
    yield from (a.Bank(), a.Count(), a.Close(), a.Close(unfinished=True), a.Pad(-500), a.Challenge(player))
    yield from (a.Amend(player, 0, "Z"), a.Away(player), a.Leave(player), a.Join("A"), a.Pause(not state.paused))


def played(game, action, picture=None):
    """The game after an action, or as it was if the rules refuse it."""
    with suppress(ZonkError):
        if events := decide(game.state, action, game.last.id + 1, picture):
            return log.advance(game, log.Step(game.last.id + 1, log.Source.CAMERA, tuple(events)))
    return game


@pytest.mark.parametrize("seed", range(6))
def test_no_finding_or_action_in_any_state_raises_anything_but_a_refusal(seed):
    rng = random.Random(seed)
    rules = parse_rules({"keeping": list(Keeping)[seed % 2], "odds": False, "target": 1000})
    opening = a.Start(("A", "B", "C"), (0, 1, 2), rules)
    game = log.begin(1, log.Step(1, log.Source.PHONE, tuple(start(opening))))
    for _ in range(25):
        outcomes = [after for action in odd_moves(rng, game.state) if (after := played(game, action)) is not game]
        for after in outcomes:
            check(after.state)
            game_view(after)
        game = rng.choice([after for after in outcomes if not after.state.closed] or [game])
        game = played(game, wild_move(rng, game.state))


@given(rules=rule_sets(), players=st.integers(1, 6), seed=st.integers(0, 10**6))
def test_any_rules_play_to_a_winner_through_any_mischief_and_replay_the_same(rules, players, seed):
    rng = random.Random(seed)
    opening = a.Start(tuple("ABCDEF"[:players]), tuple(range(players)), rules, rng.choice([None, 0]))
    steps = [log.Step(1, log.Source.PHONE, tuple(start(opening)))]
    game = log.begin(1, steps[0])
    for number in range(2, 5000):
        wild = number < 120 and rng.random() < 0.6
        if game.state.phase is Phase.OVER and not wild:
            break
        before = game.state
        action = (wild_move if wild else plain_move)(rng, game.state)
        try:
            undo = [e.Undone("any"), *still_told(game.previous.state, game.state)] if game.previous else []
            events = undo if isinstance(action, a.Undo) else decide(game.state, action, number)
        except ZonkError:
            assert wild, "a plain move must always be possible"
            continue
        if events:
            steps.append(log.Step(number, log.Source.PHONE, tuple(events)))
            game = log.advance(game, steps[-1])
            check(game.state)
            check_step(before, action, game.state)
            if number % 8 == 0:
                game_view(game).to_json()
    winner = game.state.winner
    assert winner is not None
    stored = [log.Step(step.id, step.source, log.decode(log.encode(step.events))) for step in steps]
    assert log.replay(1, stored).state == game.state


def evening(rng, rules, turns):
    """What a camera finds of players who never press BANK, with the entries that they should get.

    Each finding comes with the true answer to the question that it raises, if the players must give one.
    """
    findings, entries = [], []
    for _ in range(turns):
        points, due = 0, rules.dice
        while True:
            dice, slip = roll(rng, due), rng.choice(["flew", "lost", "unreadable", "cocked", *[None] * 8])
            keep = best_keep(dice, rules)
            if slip in ("flew", "lost"):
                findings.append((DoubtfulThrow(Doubt.MISSING, dice[1:], (), slip == "flew", due), Option.OUT_OF_TRAY))
            elif slip == "unreadable":
                findings.append((DoubtfulThrow(Doubt.UNREADABLE, dice[1:], dice[:1], count=due), Option.COUNT))
            elif slip == "cocked":
                findings += [(DoubtfulThrow(Doubt.COCKED, dice[1:], (3,), count=due), None), (Throw(dice[:1]), None)]
            else:
                findings.append((Throw(dice), None))
            if slip in ("flew", "lost") or not keep.points:
                entries.append(0)
                break
            findings.append((SetAside(keep.dice), None))
            points, due = points + keep.points, due - len(keep.dice) or rules.dice
            if due < rules.dice and rng.random() < 0.5:
                entries.append(points)
                break
    return [*findings, (Throw((1, 2, 3, 3, 4, 6)), None)], entries


@pytest.mark.parametrize("attention", [0, 0.2, 1])
@pytest.mark.parametrize("seed", range(10))
def test_every_entry_is_on_the_right_player_however_late_the_questions_are_answered(seed, attention):
    rng, rules = random.Random(seed), parse_rules({"odds": False, "target": 90_000, "second_target": 100_000})
    game = log.begin(1, log.Step(1, log.Source.PHONE, tuple(start(a.Start(("A", "B", "C"), (0, 1, 2), rules, 0)))))
    findings, entries = evening(rng, rules, 15)

    def answered(game):
        # A picture's number is the finding's, so the question says which throw it is about.
        while (question := open_question(game.state)) and (truth := findings[game.state.doubt.picture - 1][1]):
            game = played(game, a.Answer(question.id, truth))
        return game

    for picture, (finding, _) in enumerate(findings, 1):
        game = played(game, a.Seen(finding), picture)
        if rng.random() < attention:
            game = answered(game)
    state = answered(game).state
    assert [(entry.player, entry.points) for entry in state.sheet] == [(n % 3, p) for n, p in enumerate(entries)]
    assert state.turn.points == 100 and not any(entry.cheat for entry in state.sheet)


leaves = st.none() | st.booleans() | st.integers(-2, 7) | st.integers() | st.floats() | st.text(max_size=30)
words = st.sampled_from(["Z", "absent", "zonk", "fixed", "unlimited", "in_hand", "choose"])
values = st.recursive(
    leaves | words, lambda inner: st.lists(inner, max_size=7) | st.dictionaries(words, inner), max_leaves=8
)
KINDS = [
    "roll",
    "hold",
    "bank",
    "undo",
    "foul",
    "pad",
    "challenge",
    "give",
    "correct",
    "amend",
    "answer",
    "away",
    "join",
    "leave",
]
KEYS = [
    "dice",
    "player",
    "reason",
    "throw",
    "points",
    "round",
    "question",
    "option",
    "away",
    "name",
    "version",
    "ended",
]
bodies = st.fixed_dictionaries({"type": st.sampled_from(KINDS) | values}, optional=dict.fromkeys(KEYS, values))


@given(body=bodies | values)
def test_any_action_is_played_or_refused_with_a_sentence(table, body):
    table.start()
    before = table.throw(1, 2, 3, 3, 4, 6)
    try:
        table.table.act(a.parse_action(body))
    except ZonkError as error:
        assert "\n" not in str(error) and table.game == before


@given(
    options=st.dictionaries(st.sampled_from(["preset", *Rules().to_json()]) | st.text(), values, max_size=3) | values
)
def test_any_rules_are_taken_whole_or_refused(options):
    with suppress(MalformedError):
        rules = parse_rules(options)
        assert parse_rules(json.loads(json.dumps(rules.to_json()))) == rules


@given(st.lists(st.text("0123456789.,; \t#-e") | st.sampled_from(["bank", "seat1", "\n", "nan"])).map("".join))
def test_any_presses_file_is_taken_or_refused(text):
    with suppress(MalformedError):
        assert all(t >= 0 for t, _ in parse_presses(text, "presses"))
