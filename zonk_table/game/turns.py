"""Throwing, banking, zonks, and who plays next."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from zonk_table.base.errors import MalformedError, RefusedError
from zonk_table.game import events as e
from zonk_table.game.apply import apply
from zonk_table.game.rules import End
from zonk_table.game.scoring import Dice, Keep, best_keep, keeps
from zonk_table.game.state import Entry, Phase, State

ZONKS_FOR_PENALTY = 3


@dataclass
class Draft:
    """The events that one input has caused so far, and the state that they lead to.

    It is `catching_up` once it plays the findings that waited behind a question.
    """

    state: State
    id: int
    picture: int | None = None
    catching_up: bool = False
    events: list[e.Event] = field(default_factory=list)

    def add(self, event: e.Event) -> None:
        self.events.append(event)
        self.state = apply(self.state, event)


def require_play(state: State, *, roll_off: bool = False) -> None:
    require_unfinished(state)
    if state.paused:
        raise RefusedError("The game is paused.", "paused")
    if state.roll_off and not roll_off:
        raise RefusedError("The players are still rolling for who starts.", "roll_off")


def require_unfinished(state: State) -> None:
    if state.phase is Phase.OVER:
        raise RefusedError("The game is over.", "over")


def require_decided(state: State) -> None:
    if state.undecided:
        raise RefusedError("The challenge must be decided first.", "undecided")


def require_player(state: State, player: int, *, or_left: bool = False) -> None:
    if player not in range(len(state.players)):
        raise MalformedError(f"player must be a number from 0 to {len(state.players) - 1}.")
    if state.players[player].left and not or_left:
        raise RefusedError(f"{state.players[player].name} has left the game.", "left")


def dice_text(count: int) -> str:
    words = ("no dice", "one die", "two dice", "three dice", "four dice", "five dice", "six dice")
    return words[count] if count < len(words) else f"{count} dice"


def lawful_counts(state: State) -> dict[int, Keep | None]:
    """Each number of dice that the camera may see thrown, and the keep that it would reveal."""
    counts: dict[int, Keep | None] = {state.dice_due: None}
    if state.turn.throws and state.rules.choose:
        last = state.turn.throws[-1].thrown
        for keep in keeps(last.dice, state.rules):
            counts.setdefault(last.count - len(keep.dice) or state.rules.dice, keep)
    return counts


def throw(draft: Draft, dice: Dice, count: int, *, out: bool = False, sure: bool = True, typed: bool = False) -> None:
    player, rolling_off = draft.state.turn.player, draft.state.roll_off
    if rolling_off and out:
        return  # There is no turn to lose, so the die is simply rolled again.
    if keep := lawful_counts(draft.state).get(count):
        draft.add(e.Held(player, keep.dice, keep.points, keep.points))
    keep = Keep() if out or rolling_off else best_keep(dice, draft.state.rules)
    draft.add(e.Thrown(draft.id, player, dice, count, keep.dice, keep.points, out, sure, draft.picture, typed))
    if rolling_off:
        continue_roll_off(draft)
    elif not keep.points:
        zonk(draft, e.Reason.OUT_OF_TRAY if out else e.Reason.NO_SCORE)


def continue_roll_off(draft: Draft) -> None:
    """Goes on from the player who has just rolled, or left."""
    state = draft.state
    rolling = [player for player in state.roll_off if player in state.active]
    if later := [player for player in rolling if player > state.turn.player]:
        draft.add(e.RollOffMoved(later[0]))
        return
    highest = max((state.players[player].roll or 0 for player in rolling), default=0)
    tied = [player for player in rolling if state.players[player].roll == highest] or state.active
    if len(tied) > 1:
        draft.add(e.RollOffCalled(tuple(tied)))
    else:
        begin_turn(draft, tied[0])


def bank(draft: Draft, *, passed: bool = False) -> None:
    state = draft.state
    if not state.turn.throws:
        raise RefusedError("There is nothing to bank before a scoring throw.", "nothing_to_bank")
    if state.must_throw:
        raise RefusedError("Hot dice must be thrown again before banking.", "hot_dice")
    if better := state.better_keep:
        draft.add(e.Held(state.turn.player, better.dice, better.points, better.points))
    turn, least = draft.state.turn, state.least_bank
    # A pad that would forbid the bank is dropped, since the refusal would give it away.
    points = turn.points_with_pad if turn.points_with_pad >= least else turn.points
    if points < least:
        raise RefusedError(f"It takes {least} points to bank.", "least_bank")
    draft.add(e.Banked(turn.player, points, passed))
    pass_turn(draft)


def zonk(draft: Draft, reason: e.Reason) -> None:
    player = draft.state.turn.player
    draft.add(e.Zonked(player, reason, penalty_after(draft.state, draft.state.entries(player))))
    pass_turn(draft)


def end_missed_turn(draft: Draft, *, banked: bool) -> None:
    """The players say how a turn ended, since the next player has already thrown."""
    if banked:
        bank(draft, passed=True)
    else:
        zonk(draft, e.Reason.NO_SCORE)


def foul(draft: Draft, player: int, reason: e.Reason) -> None:
    if player == draft.state.turn.player:
        zonk(draft, reason)
    else:
        draft.add(e.FoulOwed(player, reason))


def penalty_after(state: State, entries: Sequence[Entry]) -> int:
    """What a Z costs a player whose entries so far are these."""
    before = entries[1 - ZONKS_FOR_PENALTY :]
    in_a_row = 1 + sum(bool(entry.reason) and not entry.penalty for entry in before)
    return state.rules.three_zonks if in_a_row == ZONKS_FOR_PENALTY else 0


def pass_turn(draft: Draft) -> None:
    update_outcome(draft)
    if draft.state.phase is not Phase.OVER:
        begin_turn(draft, draft.state.next_player)


def begin_turn(draft: Draft, player: int) -> None:
    draft.add(e.TurnBegan(player))
    if owed := draft.state.players[player].owes:
        zonk(draft, owed)
    else:
        zonk_if_away(draft)


def zonk_if_away(draft: Draft) -> None:
    """Gives a Z to a player who is away and has not begun their turn, unless the game is paused."""
    state = draft.state
    begun = state.turn.throws or state.doubt
    if state.phase is Phase.PLAYING and state.players[state.turn.player].away and not (begun or state.paused):
        zonk(draft, e.Reason.ABSENT)


def skip_leavers(draft: Draft) -> None:
    """Moves play on if it stands with someone who has left."""
    update_outcome(draft)
    state = draft.state
    if state.phase is not Phase.OVER and state.turn.player not in state.active:
        if state.roll_off:
            continue_roll_off(draft)
        else:
            pass_turn(draft)


def rewrite(draft: Draft, place: int, points: int, reason: e.Reason | None) -> None:
    """Changes an entry on the sheet, with any penalty, win or change of target that depended on it."""
    state = draft.state
    player = state.sheet[place].player

    def penalty_at(place: int) -> int:
        return penalty_after(state, [entry for entry in draft.state.sheet[:place] if entry.player == player])

    draft.add(e.Amended(place, player, points, reason, penalty_at(place) if reason else 0, state.round_numbers[place]))
    for later, entry in enumerate(state.sheet[place + 1 :], place + 1):
        if entry.player == player and entry.reason and entry.penalty != penalty_at(later):
            draft.add(e.PenaltyChanged(later, penalty_at(later)))
    update_outcome(draft)
    now = draft.state
    # The turn does not pass after a winning bank, so it must pass when the win is taken back.
    turn_was_last = state.phase is Phase.OVER and not now.turn.throws and now.sheet[-1].player == now.turn.player
    if now.phase is Phase.PLAYING and (turn_was_last or now.turn.player not in now.active):
        begin_turn(draft, now.next_player)


def update_outcome(draft: Draft) -> None:
    state = draft.state
    outcome = _outcome(state)
    if outcome.target != state.target:
        draft.add(e.TargetMoved(outcome.target))
    if outcome != e.StandingChanged(state.target, state.winner, state.last_round):
        draft.add(outcome)


def _outcome(state: State) -> e.StandingChanged:
    """The target and the winner follow from the sheet alone, read from the top."""
    rules, active = state.rules, state.active
    target, scores = rules.target, [0] * len(state.players)
    yet_to_play: set[int] | None = None
    reached_at = {}
    for place, entry in enumerate(state.sheet):
        player = entry.player
        scores[player] += entry.points - entry.penalty
        reached_at[player] = place
        if yet_to_play is not None:
            yet_to_play.discard(player)
        elif entry.points and scores[player] >= target:
            if rules.end is End.EXACT and scores[player] > target == rules.target:
                target = rules.second_target
            if rules.end is End.LAST_ROUND:
                yet_to_play = set(active) - {player}
            elif scores[player] >= target and player in active:
                return e.StandingChanged(target, player)
        if yet_to_play == set():
            return e.StandingChanged(target, max(active, key=lambda p: (scores[p], -reached_at[p])))
    if len(active) == 1 < len(state.players):
        return e.StandingChanged(target, active[0])
    return e.StandingChanged(target, last_round=yet_to_play is not None)
