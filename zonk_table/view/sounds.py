"""Which sound goes with each step of the game."""

from enum import StrEnum
from typing import NamedTuple

from zonk_table.game.state import Phase
from zonk_table.view import notices as n
from zonk_table.view.game import GameView


class Sound(StrEnum):
    TURN = "turn"
    THROW = "throw"
    HOT_DICE = "hot_dice"
    BANK = "bank"
    ZONK = "zonk"
    QUESTION = "question"
    WIN = "win"
    REFUSED = "refused"
    PROMPT = "prompt"  # the table waits for a second button


class Cue(NamedTuple):
    """`number` rises each time that there is something to play."""

    number: int
    sound: Sound


def is_zonk(notice: n.Notice) -> bool:
    return isinstance(notice, n.Zonk | n.Foul) or (isinstance(notice, n.Verdict) and bool(notice.guilty))


def sound_of(game: GameView) -> Sound | None:
    """The sound of the step that led to this game."""
    notice = game.last_event.notice
    # A hold is always silent: one that changed anything worth a sound would be a cheat.
    if isinstance(notice, n.Hold) or notice == n.Queued(()):
        return None
    if game.question:
        return Sound.QUESTION
    if game.phase is Phase.OVER:
        return None if game.closed else Sound.WIN
    if is_zonk(notice):
        return Sound.ZONK
    match notice:
        case n.Throw() | n.Correct() if game.turn.hot_dice:
            return Sound.HOT_DICE
        case n.Throw() if game.phase is Phase.PLAYING and not game.turn.points:
            return Sound.TURN  # the roll for who starts is decided
        case n.Throw() | n.Correct():
            return Sound.THROW
        case n.Bank():
            return Sound.BANK
        case n.Turned():
            return Sound.REFUSED
    return Sound.TURN
