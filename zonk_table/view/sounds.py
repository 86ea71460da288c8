"""Which sound goes with each step of the game."""

from enum import StrEnum
from typing import NamedTuple

from zonk_table.game.state import Phase
from zonk_table.view.game import GameView
from zonk_table.view.notices import Notice


class Sound(StrEnum):
    TURN = "turn"
    THROW = "throw"
    HOT_DICE = "hot_dice"
    BANK = "bank"
    ZONK = "zonk"
    QUESTION = "question"
    WIN = "win"
    REFUSED = "refused"
    PROMPT = "prompt"  # the table waits for a second button, or for a held one to be let go


class Cue(NamedTuple):
    """`number` rises each time that there is something to play."""

    number: int
    sound: Sound


def is_zonk(notice: Notice) -> bool:
    return notice.type in ("zonk", "foul") or notice.guilty is True


def sound_of(game: GameView) -> Sound | None:
    """The sound of the step that led to this game."""
    notice = game.last_event.notice
    # A hold is always silent: one that changed anything worth a sound would be a cheat.
    if notice.type == "hold" or notice == Notice("queued", dice=()):
        return None
    if game.question:
        return Sound.QUESTION
    if game.phase is Phase.OVER:
        return None if game.closed else Sound.WIN
    if is_zonk(notice):
        return Sound.ZONK
    match notice.type:
        case "throw" | "correct" if game.turn.hot_dice:
            return Sound.HOT_DICE
        case "throw" if game.phase is Phase.PLAYING and not game.turn.points:
            return Sound.TURN  # the roll for who starts is decided
        case "throw" | "correct":
            return Sound.THROW
        case "bank":
            return Sound.BANK
        case "turned":
            return Sound.REFUSED
    return Sound.TURN
