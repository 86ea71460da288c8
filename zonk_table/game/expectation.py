"""What the game tells the referee about the throw that it waits for."""

from zonk_table.game.findings import Expectation
from zonk_table.game.state import State
from zonk_table.game.turns import lawful_counts


def expectation(state: State) -> Expectation:
    lacking = (state.dice_lacking,) if state.dice_lacking else ()
    counts = tuple(dict.fromkeys((*lacking, *lawful_counts(state))))
    last = state.turn.throws[-1] if state.turn.throws else None
    thrown, kept = (last.thrown.dice, last.kept) if last else ((), ())
    return Expectation(state.rules, counts, bool(state.roll_off), thrown, kept, state.waiting_dice)
