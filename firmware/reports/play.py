"""The part of a report that can be played again, and its form as JSON."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_args

import msgspec

from zonk_table.game import log
from zonk_table.game.actions import Action, Start
from zonk_table.game.log import Source, Step
from zonk_table.game.rules import Rules, parse_rules
from zonk_table.referee.memory import Memory
from zonk_table.table.checkpoint import Checkpoint
from zonk_table.table.inputs import Input, PhoneSeat, Photo, Request
from zonk_table.view.encoding import Json


@dataclass(frozen=True, slots=True)
class HistoryEdited:
    """A player was renamed or a game deleted. That raises the version, from which later steps take their ids."""

    t: float


Entry = Input | HistoryEdited


class PictureRef:
    """Stands for an observation's picture: the one that the Table was first given at time `t`."""

    def __init__(self, t: float) -> None:
        self.t = t

    def __call__(self) -> bytes:
        """A step has a picture's id only if it is given some bytes, and a replay must make the same steps."""
        return b"in the report"


@dataclass(frozen=True, slots=True)
class Play:
    """`steps` are the game's log up to the `checkpoint`, and `decided` the notices that the `entries` led to.

    With `memory_lost`, the referee that wrote the checkpoint kept its memory in another form than today's does.
    """

    checkpoint: Checkpoint
    game_id: int | None
    steps: list[Step]
    entries: list[Entry]
    decided: list[Json]
    button_rules: Rules
    seat_buttons: bool
    dice_cup: bool
    memory_lost: bool = False


class _File(msgspec.Struct):
    button_rules: dict[str, Any]
    seat_buttons: bool
    dice_cup: bool
    game_id: int | None
    steps: list[tuple[int, Source, list[Any]]]
    checkpoint: dict[str, Any]
    inputs: list[tuple[str, dict[str, Any]]]
    decided: list[Json]


class _StoredRequest(msgspec.Struct):
    t: float
    action: tuple[str, dict[str, Any]]
    version: int | None
    phone: PhoneSeat | None
    photo: bool


_ENTRIES = {kind.__name__: kind for kind in get_args(Entry)}
_ACTIONS = {kind.__name__: kind for kind in get_args(Action | Start)}


def encode_play(play: Play) -> bytes:
    file = _File(
        play.button_rules.to_json(),
        play.seat_buttons,
        play.dice_cup,
        play.game_id,
        [(step.id, step.source, json.loads(log.encode(step.events))) for step in play.steps],
        _plain(play.checkpoint),
        [(type(entry).__name__, _plain(_stored(entry))) for entry in play.entries],
        play.decided,
    )
    # msgspec would write null for the infinite times that stand for "never".
    return json.dumps(_plain(file)).encode()


def decode_play(text: bytes) -> Play:
    """Raises ValueError, LookupError, TypeError or msgspec's error if this is not what `encode_play` writes."""
    file = msgspec.convert(json.loads(text), _File)
    if memory_lost := not _is_todays_memory(file.checkpoint["tray"]["referee"]):
        file.checkpoint["tray"]["referee"] = _plain(Memory())
    return Play(
        checkpoint=_typed(file.checkpoint, Checkpoint),
        game_id=file.game_id,
        steps=[Step(step_id, source, log.decode(json.dumps(events))) for step_id, source, events in file.steps],
        entries=[_entry(name, fields) for name, fields in file.inputs],
        decided=file.decided,
        button_rules=parse_rules(file.button_rules),
        seat_buttons=file.seat_buttons,
        dice_cup=file.dice_cup,
        memory_lost=memory_lost,
    )


def _stored(entry: Entry) -> Entry | _StoredRequest:
    if not isinstance(entry, Request):
        return entry
    action = type(entry.action).__name__, _plain(entry.action)
    return _StoredRequest(entry.t, action, entry.version, entry.phone, entry.photo is not None)


def _entry(name: str, fields: dict[str, Any]) -> Entry:
    if _ENTRIES[name] is not Request:
        entry: Entry = _typed(fields, _ENTRIES[name])
        return entry
    stored = _typed(fields, _StoredRequest)
    action = _typed(stored.action[1], _ACTIONS[stored.action[0]])
    return Request(stored.t, action, stored.version, stored.phone, Photo(b"") if stored.photo else None)


def _is_todays_memory(stored: object) -> bool:
    """msgspec passes over a field that has been added or dropped, so the memory must also write back the same."""
    try:
        return bool(json.loads(json.dumps(_plain(_typed(stored, Memory)))) == stored)
    except msgspec.ValidationError:
        return False


def _plain(value: object) -> Any:
    def other(unknown: Any) -> Any:
        return unknown.t if isinstance(unknown, PictureRef) else unknown.item()  # one of numpy's numbers

    return msgspec.to_builtins(value, str_keys=True, enc_hook=other)


def _typed(plain: object, kind: Any) -> Any:
    def picture(_: type, t: Any) -> Callable[[], bytes]:
        return PictureRef(float(t))

    return msgspec.convert(plain, kind, str_keys=True, dec_hook=picture)
