"""A game as its log: steps of events, their stored form, and undo."""

import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from functools import reduce
from typing import Any, get_args

from zonk_table.game import events as e
from zonk_table.game.apply import apply, opening
from zonk_table.game.findings import Doubt
from zonk_table.game.rules import parse_rules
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
        return all(isinstance(event, e.Padded) for event in self.events)


@dataclass(frozen=True, slots=True, eq=False)
class Game:
    """`last` is the newest public step, an undo included; `undoable` is the one that an undo would take back."""

    id: int
    state: State
    last: Step
    undoable: Step | None = None
    previous: "Game | None" = field(default=None, repr=False)


def begin(game_id: int, step: Step) -> Game:
    started = step.events[0]
    if not isinstance(started, e.Started):
        raise ValueError("a game's log must begin with its start")
    return Game(game_id, reduce(apply, step.events, opening(started)), step)


def advance(game: Game, step: Step) -> Game:
    if isinstance(step.events[0], e.Undone) and (previous := game.previous):
        # Wrong challenges stay spent, or undo would give a free look at any verdict.
        return replace(previous, state=replace(previous.state, wrong=game.state.wrong), last=step)
    state = reduce(apply, step.events, game.state)
    if step.hidden:
        return replace(game, state=state)
    return Game(game.id, state, step) if state.closed else Game(game.id, state, step, step, game)


def replay(game_id: int, steps: Iterable[Step]) -> Game:
    first, *rest = steps
    return reduce(advance, rest, begin(game_id, first))


_EVENTS = {kind.__name__: kind for kind in get_args(e.Event)}
_FIELDS: dict[str, Callable[[Any], object]] = {"reason": e.Reason, "doubt": Doubt, "rules": parse_rules}


def encode(events: Iterable[e.Event]) -> str:
    return json.dumps([[type(event).__name__, asdict(event)] for event in events], separators=(",", ":"))


def decode(text: str) -> tuple[e.Event, ...]:
    return tuple(
        _EVENTS[kind](**{name: _decoded(name, value) for name, value in fields.items()})
        for kind, fields in json.loads(text)
    )


def _decoded(name: str, value: object) -> object:
    if name in _FIELDS and value is not None:
        return _FIELDS[name](value)
    return tuple(value) if isinstance(value, list) else value
