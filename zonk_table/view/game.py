"""All that is public about one game. This is the only place that decides what stays secret."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from zonk_table.game import odds
from zonk_table.game.cheating import challenges_left, suspects
from zonk_table.game.corrections import is_passed, stray_throw
from zonk_table.game.decide import bank_points
from zonk_table.game.events import Reason, Thrown
from zonk_table.game.log import Game
from zonk_table.game.questions import next_thrower, open_question, unkept_dice
from zonk_table.game.rules import Cheating, End, Rules
from zonk_table.game.scoring import keeps
from zonk_table.game.state import Entry, Phase, State, ThrowRecord, Verdict
from zonk_table.game.turns import lawful_counts, penalty_after
from zonk_table.view import parts
from zonk_table.view.encoding import Json, to_json
from zonk_table.view.notices import Notice, headline_of, notices_of

# This near the target, winning matters more than expected points, and the advice would mislead.
WITHIN_REACH_POINTS = 1000


@dataclass(frozen=True, slots=True)
class GameView:
    """`announcements` are all the notices of the last step. `reveal` and `turns` are None until the game is closed."""

    id: int
    phase: Phase
    target: int
    current: int
    winner: int | None
    players: tuple[parts.PlayerView, ...]
    turn: parts.TurnView
    throw: parts.ThrowView | None
    stray: parts.StrayView | None
    give: parts.GiveView | None
    question: parts.QuestionView | None
    verdict: parts.VerdictView | None
    odds: parts.OddsView | None
    last_event: parts.LastEvent
    announcements: tuple[Notice, ...]
    rules: Rules
    preset: str | None
    paused: bool
    closed: bool
    last_round: bool
    challengeable: int | None
    suspects: tuple[int, ...]
    table_challenges: int | None
    can_undo: bool
    reveal: tuple[parts.RevealedCheat, ...] | None
    turns: tuple[parts.PlayedTurn, ...] | None

    @property
    def pictures(self) -> set[int]:
        """The pictures that this view refers to. No others may be served."""
        shown = [part.picture for part in (self.throw, self.question, self.last_event.notice) if part]
        for throw in self.verdict.throws if self.verdict else ():
            shown += [throw.before, throw.after]
        return {picture for picture in shown if isinstance(picture, int)}

    def to_json(self) -> Json:
        game = to_json(self)
        game["last_event"] |= game["last_event"].pop("notice")
        return game


def game_view(game: Game) -> GameView:
    state = game.state
    accused, turn = tuple(dict.fromkeys(turn.player for turn in suspects(state))), _turn(state)
    stray = None if state.paused else stray_throw(state)
    return GameView(
        id=game.id,
        phase=state.phase,
        target=state.target,
        current=state.turn.player,
        winner=state.winner,
        players=tuple(_players(state)),
        turn=turn,
        throw=_throw(state, state.throw) if state.throw else None,
        stray=parts.StrayView(stray.id, stray.player, is_passed(state)) if stray else None,
        give=_give(stray, state.before_throw) if stray and state.before_throw else None,
        question=_question(state),
        verdict=_verdict(state.verdict) if state.verdict else None,
        odds=_odds(state, turn.bank_points) if state.rules.odds and state.phase is Phase.PLAYING else None,
        last_event=parts.LastEvent(game.last.id, game.last.source, headline_of(game.last, game.undone)),
        announcements=notices_of(game.last, game.undone),
        rules=state.rules,
        preset=state.rules.preset,
        paused=state.paused,
        closed=state.closed,
        last_round=state.last_round,
        challengeable=accused[0] if accused else None,
        suspects=accused,
        table_challenges=challenges_left(state, None),
        can_undo=game.previous is not None,
        reveal=tuple(_reveal(state)) if state.closed else None,
        turns=tuple(_played_turns(state)) if state.closed else None,
    )


def _players(state: State) -> Iterator[parts.PlayerView]:
    rows = state.round_numbers
    for number, player in enumerate(state.players):
        places = [place for place, entry in enumerate(state.sheet) if entry.player == number]
        entries = [state.sheet[place] for place in places]
        yield parts.PlayerView(
            name=player.name,
            seat=player.seat,
            away=player.away,
            left=player.left,
            owes=player.owes,
            roll=player.roll,
            score=sum(entry.points - entry.penalty for entry in entries),
            rounds=tuple(entry.points or "Z" for entry in entries),
            reasons=tuple(entry.reason for entry in entries),
            penalties=tuple(entry.penalty for entry in entries),
            round_numbers=tuple(rows[place] for place in places),
            corrected=tuple(index for index, entry in enumerate(entries) if entry.corrected),
            challenges=challenges_left(state, number),
        )


def _is_secret(state: State, throw: ThrowRecord) -> bool:
    """Where cheating is allowed, a throw shown beside held dice or a banked tally would point at the cheat."""
    return state.rules.cheating is Cheating.WITNESS and bool(throw.held or throw.banked)


def _turn(state: State) -> parts.TurnView:
    last = state.turn.throws[-1] if state.turn.throws else None
    waiting, due, banks = state.waiting_dice, state.dice_lacking or state.dice_due, bank_points(state)
    secret = bool(last and state.throw and _is_secret(state, state.throw))
    choices: tuple[parts.KeepView, ...] = ()
    if last and state.rules.choose and not (state.doubt or secret):
        choices = tuple(
            parts.KeepView(keep.dice, keep.points, last.thrown.count - len(keep.dice) or state.rules.dice)
            for keep in keeps(last.thrown.dice, state.rules)
        )
    return parts.TurnView(
        number=len(state.sheet),
        points=state.turn.points,
        dice_to_roll=due,
        can_bank=banks is not None,
        bank_points=banks,
        least_bank=state.least_bank,
        hot_dice=state.turn.hot_dice,
        waiting=tuple(sorted(waiting)) or None,
        waiting_id=state.doubt.id if state.doubt and waiting else None,
        # Which other counts are lawful depends on the throw itself, which is not shown once dice are held.
        counts=(due,) if waiting or secret or (last and last.held) else tuple(lawful_counts(state)),
        keeps=choices,
    )


def _throw(state: State, throw: ThrowRecord) -> parts.ThrowView:
    secret, thrown = _is_secret(state, throw), tuple(sorted(throw.thrown.dice))
    held = secret or throw.held is not None
    dice = () if secret and throw.banked else throw.kept if held else thrown
    kept = Counter(throw.kept)
    return parts.ThrowView(
        id=throw.thrown.id,
        player=throw.thrown.player,
        dice=dice,
        scoring=tuple(dice[:index].count(die) < kept[die] for index, die in enumerate(dice)),
        thrown=None if secret else thrown,
        count=throw.thrown.count,
        held=held,
        typed=throw.thrown.typed,
        picture=None if held else throw.thrown.picture,
    )


def _give(stray: Thrown, before: State) -> parts.GiveView | None:
    return None if before.roll_off else parts.GiveView(stray.id, next_thrower(before), before.bankable)


def _question(state: State) -> parts.QuestionView | None:
    if not (question := open_question(state)):
        return None
    asked = None if state.undecided else state.doubt
    return parts.QuestionView(
        id=question.id,
        kind=question.kind,
        text=question.text,
        options=tuple(question.options),
        likely=question.likely,
        bank=question.bank,
        zonk=question.zonk,
        player=question.player,
        next_player=next_thrower(state),
        dice=tuple(sorted(asked.dice + asked.guessed)) if asked else (),
        picture=asked.picture if asked else None,
        unkept=unkept_dice(state),
        queued=len(state.queued_throws),
    )


def _verdict(verdict: Verdict) -> parts.VerdictView:
    judged, turn = verdict.judged, verdict.turn
    throws = tuple(
        parts.JudgedThrow(
            thrown=tuple(sorted(throw.thrown.dice)),
            held=throw.kept,
            turned=throw.turned,
            sure=throw.sure,
            before=throw.thrown.picture,
            after=throw.held.picture if throw.held else None,
        )
        for throw in turn.throws
    )
    return parts.VerdictView(
        judged.id, judged.player, judged.challenger, judged.guilty, turn.true_points, turn.points, throws
    )


def _odds(state: State, banks: int | None) -> parts.OddsView:
    rules, player, points = state.rules, state.turn.player, state.turn.points
    to_target = state.target - state.score(player) - points
    past_target = (banks or points) > points + to_target
    worth = None
    in_solved_range = points <= max(rules.target, rules.second_target)
    if to_target > WITHIN_REACH_POINTS and in_solved_range and not state.last_round:
        penalty = penalty_after(state, state.entries(player))
        worth = odds.throw_worth(rules, points, state.dice_due, least_bank=state.least_bank, penalty=penalty)
    return parts.OddsView(
        zonk=odds.zonk_chance(rules, state.dice_due),
        advice=None if worth is None or not state.bankable else "throw" if worth > (banks or points) else "bank",
        throw_worth=None if worth is None else round(worth, 5),
        to_target=to_target,
        passes_target=rules.end is End.EXACT and state.target == rules.target and past_target,
    )


def _numbered_entries(state: State) -> Iterator[tuple[int, Entry]]:
    """The sheet in the order of play, each entry with its index in its player's `rounds`."""
    played: Counter[int] = Counter()
    for entry in state.sheet:
        yield played[entry.player], entry
        played[entry.player] += 1


def _reveal(state: State) -> Iterator[parts.RevealedCheat]:
    for index, entry in sorted(_numbered_entries(state), key=lambda numbered: numbered[1].player):
        if cheat := entry.cheat:
            caught = entry.reason is Reason.CHEATING
            zonked = entry.reason is not None and not caught
            yield parts.RevealedCheat(
                entry.player, index, caught, zonked, cheat.true_points, cheat.told_points, cheat.turned
            )


def _played_turns(state: State) -> Iterator[parts.PlayedTurn]:
    for index, entry in _numbered_entries(state):
        throws = tuple(
            parts.PlayedThrow(tuple(sorted(throw.thrown.dice)), throw.kept, throw.points, throw.thrown.out)
            for throw in entry.throws
        )
        yield parts.PlayedTurn(entry.player, index, entry.points or "Z", entry.reason, throws)
