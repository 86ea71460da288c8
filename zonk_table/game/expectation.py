"""What the game tells the referee about the throw that it waits for."""

from zonk_table.game.findings import DoubtfulThrow, Expectation, Throw
from zonk_table.game.rules import Rules
from zonk_table.game.scoring import best_keep, keeps
from zonk_table.game.sightings import finding_of
from zonk_table.game.state import State
from zonk_table.game.turns import lawful_counts


def expectation(state: State) -> Expectation:
    rules = state.rules
    if state.queued_throws:
        # The players are ahead of the game, so the next throw follows from the newest that was seen.
        newest = state.queued_throws[-1]
        kept, counts = best_keep(newest.faces, rules).dice, _counts_after(newest, rules) or (rules.dice,)
        return Expectation(rules, counts, False, newest.faces if kept else (), kept, (), _unique(*counts, rules.dice))
    counts = _unique(state.dice_lacking, *lawful_counts(state))
    played_on = _counts_after(finding_of(state.doubt), rules) if state.doubt else ()
    plausible = counts if state.roll_off else _unique(*counts, *played_on, rules.dice)
    thrown, kept = (state.turn.throws[-1].thrown.dice, state.turn.throws[-1].kept) if state.turn.throws else ((), ())
    return Expectation(rules, counts, bool(state.roll_off), thrown, kept, state.waiting_dice, plausible)


def _counts_after(found: Throw | DoubtfulThrow, rules: Rules) -> tuple[int, ...]:
    size = min(found.size, rules.dice)
    return _unique(*(size - len(keep.dice) or rules.dice for keep in keeps(found.faces[:size], rules)))


def _unique(*counts: int) -> tuple[int, ...]:
    return tuple(dict.fromkeys(filter(None, counts)))
