"""A game as its log: steps of events, their stored form, and undo."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import reduce
from typing import Any

import msgspec

from zonk_table.game import events as e
from zonk_table.game.apply import apply, opening
from zonk_table.game.state import State


class Source(StrEnum):
    CAMERA = "camera"
    BUTTON = "button"
    PHONE = "phone"
    TIMER = "timer"


@dataclass(frozen=True, slots=True)
class Step:
    """All that one input caused: one transaction, and one undo. Its `id` is the version that first showed it."""

    id: int
    source: Source
    events: tuple[e.Event, ...]

    @property
    def hidden(self) -> bool:
        return all(isinstance(event, e.Padded | e.HoldConfirmed) for event in self.events)

    @property
    def sets_dice_aside(self) -> bool:
        """Whether the camera saw dice set aside, and nothing else happened."""
        return all(isinstance(event, e.Held) and event.shown for event in self.events)


@dataclass(frozen=True, slots=True, eq=False)
class Game:
    """`last` is the newest public step, an undo included; `undoable` is the one that an undo would take back.

    When `last` is an undo, `undone` is the step that it took back.
    """

    id: int
    state: State
    last: Step
    undoable: Step | None = None
    previous: "Game | None" = field(default=None, repr=False)
    undone: Step | None = None


def begin(game_id: int, step: Step) -> Game:
    started = step.events[0]
    if not isinstance(started, e.Started):
        raise ValueError("a game's log must begin with its start")
    return Game(game_id, reduce(apply, step.events, opening(started)), step)


def advance(game: Game, step: Step) -> Game:
    if isinstance(step.events[0], e.Undone) and (previous := game.previous):
        # Wrong challenges stay spent, or undo would give a free look at any verdict.
        state = replace(previous.state, wrong_challengers=game.state.wrong_challengers)
        state = reduce(apply, step.events[1:], state)
        return replace(previous, state=state, last=step, undone=game.undoable)
    state = reduce(apply, step.events, game.state)
    if step.hidden:
        return replace(game, state=state)
    if state.closed:
        return Game(game.id, state, step)
    # Dice that are set aside one at a time are one move to the players, so one undo takes them all back.
    same_move = step.sets_dice_aside and game.undoable and game.undoable.sets_dice_aside
    return Game(game.id, state, step, step, game.previous if same_move else game)


def replay(game_id: int, steps: Iterable[Step]) -> Game:
    first, *rest = steps
    return reduce(advance, rest, begin(game_id, first))


_EVENTS = {kind.__name__: kind for kind in e.Event.__subclasses__()}
_STORED = msgspec.json.Decoder(list[tuple[str, dict[str, Any]]])


def encode(events: Iterable[e.Event]) -> str:
    """A JSON list with a pair for each event: its class's name, and its fields."""
    return msgspec.json.encode([(type(event).__name__, event) for event in events]).decode()


def decode(text: str) -> tuple[e.Event, ...]:
    """Raises ValueError if the text is not what `encode` writes."""
    try:
        return tuple(msgspec.convert(stored, _EVENTS[name]) for name, stored in _STORED.decode(text))
    except (msgspec.MsgspecError, KeyError) as error:
        raise ValueError(f"a step cannot be read: {error}") from error
