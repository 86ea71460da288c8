"""What players, the camera and the clock may ask of a game, and how a request becomes one of these."""

from dataclasses import dataclass
from reprlib import repr as brief
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from zonk_table.base.errors import MalformedError
from zonk_table.base.parsing import FieldError, parse
from zonk_table.game.events import Reason
from zonk_table.game.findings import Finding
from zonk_table.game.names import checked_name, name_is_taken
from zonk_table.game.rules import MOST_POINTS, MOST_TARGET, PRESETS, STEP_POINTS, Rules, Score, parse_rules
from zonk_table.game.state import SEATS

_CALLED_FOULS = (Reason.OUT_OF_TRAY, Reason.OUT_OF_TURN, Reason.ABSENT)
_CALLED_FOULS_TEXT = f"one of {', '.join(_CALLED_FOULS)}"
_TypedDice = Annotated[tuple[Annotated[int, Meta(ge=1, le=6)], ...], Meta(min_length=1, max_length=6)]


@dataclass(frozen=True, slots=True)
class Start:
    names: tuple[str, ...]
    seats: tuple[int, ...]
    rules: Rules = PRESETS["zonk"]
    first: int | None = None


class Action(Struct, frozen=True):
    """A move in a game that has started."""


class Roll(Action, frozen=True):
    """A throw typed in."""

    dice: _TypedDice


class Hold(Action, frozen=True):
    """The dice set aside from the last throw, typed in."""

    dice: _TypedDice


class Seen(Action, frozen=True):
    """What the referee made of the tray."""

    finding: Finding


class Count(Action, frozen=True):
    """Counts the dice as they lie. The Table asks the referee for them, and plays what it finds."""


class Bank(Action, frozen=True):
    pass


class Undo(Action, frozen=True):
    """A player must not get a look at a banked throw by undoing the bank. A script is promised the throw back."""

    by_script: bool = False


class Foul(Action, frozen=True):
    """`throw` is a stray throw to take back. `turn` is the turn that the caller saw: a late call is refused."""

    player: int
    reason: Annotated[Reason, Meta(description=_CALLED_FOULS_TEXT)]
    throw: int | None = None
    turn: Annotated[int, Meta(ge=0)] | None = None

    def __post_init__(self) -> None:
        if self.reason not in _CALLED_FOULS:
            raise MalformedError(f"reason must be {_CALLED_FOULS_TEXT}, not '{self.reason}'.", "bad_field")


class Pad(Action, frozen=True):
    """Sets the false amount that the next throw or bank adds to the tally. `player` is who asks, if known."""

    points: Annotated[int, Meta(ge=-MOST_POINTS, le=MOST_POINTS, multiple_of=STEP_POINTS)]
    player: int | None = None


class Challenge(Action, frozen=True):
    """`player` is the challenger; None is the CHEAT button without a seat. `suspect` narrows it to one player."""

    player: int | None = None
    suspect: int | None = None


class Give(Action, frozen=True):
    """The last throw was the next player's: the table missed how the turn before it `ended`."""

    throw: int
    ended: Literal["bank", "zonk"]


class Correct(Action, frozen=True):
    throw: int
    dice: _TypedDice


class Amend(Action, frozen=True):
    """`round` counts the player's own entries, from 0."""

    player: int
    round: int
    points: Score | Literal["Z"]


class Answer(Action, frozen=True):
    question: int
    option: str


class Pause(Action, frozen=True):
    paused: bool


class Away(Action, frozen=True):
    player: int
    away: bool = True


class Join(Action, frozen=True):
    name: str
    seat: Annotated[int, Meta(ge=0, le=SEATS - 1)] | None = None


class Leave(Action, frozen=True):
    player: int


class Close(Action, frozen=True):
    unfinished: bool = False


_WITH_FIELDS: dict[str, type[Action]] = {
    kind.__name__.lower(): kind
    for kind in (Roll, Hold, Foul, Pad, Challenge, Give, Correct, Amend, Answer, Away, Join, Leave)
}
_WITHOUT_FIELDS: dict[str, Action] = {
    "count": Count(),
    "bank": Bank(),
    "undo": Undo(),
    "pause": Pause(paused=True),
    "resume": Pause(paused=False),
    "close": Close(),
}


class _NewGame(Struct):
    players: Any = None
    first: int | None = None
    rules: Any = None


class _Typed(Struct):
    type: str


def parse_start(body: object) -> Start:
    asked = parse(body, _NewGame)
    if not isinstance(asked.players, list) or not 1 <= len(asked.players) <= SEATS:
        raise MalformedError(f"A game needs a list of 1 to {SEATS} players.", "player_count")
    names = tuple(map(checked_name, asked.players))
    for number, name in enumerate(names):
        if name_is_taken(name, names[:number]):
            raise MalformedError(f"Two players are called {name}; each needs a name of their own.", "name_taken")
    if asked.first not in (None, *range(len(names))):
        raise MalformedError(f"first must be a player's number, from 0 to {len(names) - 1}.")
    return Start(
        names, tuple(range(len(names))), parse_rules("zonk" if asked.rules is None else asked.rules), asked.first
    )


def parse_action(body: object) -> Action:
    kind = parse(body, _Typed).type
    if kind in _WITHOUT_FIELDS:
        return _WITHOUT_FIELDS[kind]
    if kind not in _WITH_FIELDS:
        raise MalformedError(f"There is no action of type {brief(kind)}.")
    try:
        action = parse(body, _WITH_FIELDS[kind])
    except FieldError as error:
        if (kind, error.field) == ("amend", "points"):
            limits = f"in steps of {STEP_POINTS}, up to {MOST_TARGET:,}"
            raise MalformedError(f"A turn is worth a Z, or points {limits}.", "bad_entry") from None
        code = {"points": "bad_points", "name": "bad_name"}.get(error.field, error.code)
        raise MalformedError(str(error), code) from None
    return Join(checked_name(action.name), action.seat) if isinstance(action, Join) else action
