"""What players, the camera and the clock may ask of a game, and how a request becomes one of these."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from reprlib import repr as brief
from typing import Any

from zonk_table.errors import MalformedError
from zonk_table.game.events import Reason
from zonk_table.game.findings import Finding
from zonk_table.game.rules import MOST_POINTS, MOST_TARGET, PRESETS, STEP_POINTS, Rules, parse_rules
from zonk_table.game.scoring import Dice, checked_dice
from zonk_table.game.state import SEATS

NAME_LENGTH = 24
_CALLED_FOULS = (Reason.OUT_OF_TRAY, Reason.OUT_OF_TURN, Reason.ABSENT)
_UNPRINTABLE = {"Cc", "Cs", "Zl", "Zp"}


@dataclass(frozen=True, slots=True)
class Start:
    names: tuple[str, ...]
    seats: tuple[int, ...]
    rules: Rules = PRESETS["zonk"]
    first: int | None = None


@dataclass(frozen=True, slots=True)
class Roll:
    dice: Dice


@dataclass(frozen=True, slots=True)
class Hold:
    dice: Dice


@dataclass(frozen=True, slots=True)
class Seen:
    finding: Finding


@dataclass(frozen=True, slots=True)
class Bank:
    pass


@dataclass(frozen=True, slots=True)
class Undo:
    pass


@dataclass(frozen=True, slots=True)
class Foul:
    player: int
    reason: Reason
    throw: int | None = None


@dataclass(frozen=True, slots=True)
class Pad:
    """`player` is who asks, when that is known."""

    points: int
    player: int | None = None


@dataclass(frozen=True, slots=True)
class Challenge:
    player: int | None = None


@dataclass(frozen=True, slots=True)
class Correct:
    throw: int
    dice: Dice


@dataclass(frozen=True, slots=True)
class Amend:
    """`points` of None writes a Z."""

    player: int
    round: int
    points: int | None


@dataclass(frozen=True, slots=True)
class Answer:
    question: int
    option: str


@dataclass(frozen=True, slots=True)
class Pause:
    paused: bool


@dataclass(frozen=True, slots=True)
class Away:
    player: int
    away: bool


@dataclass(frozen=True, slots=True)
class Join:
    name: str
    seat: int | None = None


@dataclass(frozen=True, slots=True)
class Leave:
    player: int


@dataclass(frozen=True, slots=True)
class Close:
    unfinished: bool = False


Action = (
    Roll | Hold | Seen | Bank | Undo | Foul | Pad | Challenge | Correct | Amend | Answer | Pause | Away | Join | Leave
) | Close


def parse_start(body: object) -> Start:
    fields = _object(body)
    names = fields.get("players")
    if not isinstance(names, list) or not 2 <= len(names) <= SEATS:
        raise MalformedError(f"A game needs a list of 2 to {SEATS} players.", "player_count")
    checked: list[str] = []
    for name in map(_name, names):
        if name_is_taken(name, checked):
            raise MalformedError(f"Two players are called {name}; each needs a name of their own.", "name_taken")
        checked.append(name)
    first = optional_number(fields, "first")
    if first is not None and first not in range(len(names)):
        raise MalformedError(f"first must be a player's number, from 0 to {len(names) - 1}.")
    rules = fields.get("rules")
    return Start(tuple(checked), tuple(range(len(names))), parse_rules("zonk" if rules is None else rules), first)


def parse_action(body: object) -> Action:
    fields = _object(body)
    match fields.get("type"):
        case "roll":
            return Roll(checked_dice(fields.get("dice")))
        case "hold":
            return Hold(checked_dice(fields.get("dice")))
        case "bank":
            return Bank()
        case "undo":
            return Undo()
        case "foul":
            if (reason := fields.get("reason")) not in _CALLED_FOULS:
                raise MalformedError(f"reason must be one of {', '.join(_CALLED_FOULS)}, not {brief(reason)}.")
            return Foul(_number(fields, "player"), Reason(reason), optional_number(fields, "throw"))
        case "pad":
            return Pad(_points(fields, -MOST_POINTS, MOST_POINTS), optional_number(fields, "player"))
        case "challenge":
            return Challenge(optional_number(fields, "player"))
        case "correct":
            return Correct(_number(fields, "throw"), checked_dice(fields.get("dice")))
        case "amend":
            points = None if fields.get("points") == "Z" else _points(fields, STEP_POINTS, MOST_TARGET)
            return Amend(_number(fields, "player"), _number(fields, "round"), points)
        case "answer":
            if not isinstance(option := fields.get("option"), str):
                raise MalformedError("option must be one of the question's options.")
            return Answer(_number(fields, "question"), option)
        case "pause" | "resume" as kind:
            return Pause(kind == "pause")
        case "away":
            if not isinstance(away := fields.get("away", True), bool):
                raise MalformedError(f"away must be true or false, not {brief(away)}.")
            return Away(_number(fields, "player"), away)
        case "join":
            return Join(_name(fields.get("name")))
        case "leave":
            return Leave(_number(fields, "player"))
        case "close":
            return Close()
        case unknown:
            raise MalformedError(f"There is no action of type {brief(unknown)}.")


def optional_number(body: object, key: str) -> int | None:
    fields = _object(body)
    return None if fields.get(key) is None else _number(fields, key)


def name_key(name: str) -> str:
    """The same for all spellings that people would take for one name."""
    return unicodedata.normalize("NFC", name).casefold()


def name_is_taken(name: str, others: Iterable[str]) -> bool:
    return name_key(name) in map(name_key, others)


def _object(body: object) -> dict[str, Any]:
    if not isinstance(body, dict):
        raise MalformedError("The request must be a JSON object.")
    return body


def _number(fields: dict[str, Any], key: str) -> int:
    value = fields.get(key)
    if type(value) is not int:
        raise MalformedError(f"{key} must be a whole number, not {brief(value)}.")
    return value


def _points(fields: dict[str, Any], least: int, most: int) -> int:
    points = _number(fields, "points")
    if points not in range(least, most + 1, STEP_POINTS):
        raise MalformedError(f"points must be a multiple of {STEP_POINTS} from {least} to {most}.", "bad_points")
    return points


def _name(name: object) -> str:
    if not isinstance(name, str) or not 1 <= len(name.strip()) <= NAME_LENGTH:
        raise MalformedError(f"A name is text of 1 to {NAME_LENGTH} characters, not {brief(name)}.", "bad_name")
    if any(unicodedata.category(letter) in _UNPRINTABLE for letter in name.strip()):
        raise MalformedError(f"The name {brief(name)} has a character that cannot be shown.", "bad_name")
    return name.strip()
