"""When a report must be held back, because it would tell whether a challenge will succeed.

Nothing here looks at whether anyone has cheated, or being held back would itself give the cheat away.
"""

from zonk_table.game.rules import Cheating
from zonk_table.game.state import State


def turns_begun(state: State) -> int:
    return len(state.sheet) + bool(state.turn.throws)


def shows_open_turn(turns_shown: int, state: State) -> bool:
    """Whether one of the game's first `turns_shown` turns can be challenged, now or after its next throw."""
    if state.closed or state.rules.cheating is not Cheating.WITNESS:
        return False
    if banked := state.banked:
        return not banked.judged and (banked.entry or 0) < turns_shown
    return bool(state.turn.throws) and len(state.sheet) < turns_shown
