"""The part of a report that can be played again, and its form as JSON.

All is read by the names of its fields. A missing one takes its default, and an unknown one is passed over, so that a
report outlives changes to what the watcher measures.
"""

import json
from dataclasses import dataclass
from typing import Any, get_args

import msgspec

from zonk_table.game import log
from zonk_table.game.actions import Action, Start
from zonk_table.game.log import Source, Step
from zonk_table.referee.observation import Observation
from zonk_table.table.inputs import Input, PhoneSeat, Photo, Request
from zonk_table.table.listener import Lull
from zonk_table.view.encoding import Json, to_json
from zonk_table.view.notices import notices_of

_INPUTS = {kind.__name__: kind for kind in get_args(Input)}
_ACTIONS = {"Start": Start} | {kind.__name__: kind for kind in Action.__subclasses__()}


class PictureRef:
    """Stands for an observation's picture: the one that the Table was given at time `t`."""

    def __init__(self, t: float) -> None:
        self.t = t

    def __call__(self) -> bytes:
        return b"in the report"


class Setup(msgspec.Struct, frozen=True):
    """The table at a report's `start`: its game, its options, and the `looks` at the tray since the last throw."""

    start: Lull
    game_id: int | None
    button_rules: Json
    seat_buttons: bool
    dice_cup: bool
    looks: list[Observation]
    baseline: int
    rules_chosen: bool = False


@dataclass(frozen=True, slots=True)
class Journal:
    """`steps` are the game's log up to the start. The `inputs` came after it, and led to the notices in `decided`."""

    setup: Setup
    steps: list[Step]
    inputs: list[Input]
    decided: list[Json]


class _StoredRequest(msgspec.Struct):
    t: float
    action: tuple[str, Any]
    version: int | None
    phone: PhoneSeat | None
    photo: bool


def decisions(step: Step) -> list[Json]:
    return [to_json(notice) for notice in notices_of(step)]


def encode_journal(journal: Journal) -> bytes:
    def plain(other: Any) -> Any:
        return other.t if isinstance(other, PictureRef) else other.item()  # one of numpy's numbers

    file = {
        "setup": journal.setup,
        "steps": [(step.id, step.source, json.loads(log.encode(step.events))) for step in journal.steps],
        "inputs": [(type(given).__name__, _stored(given)) for given in journal.inputs],
        "decided": journal.decided,
    }
    # msgspec would write null for the infinite times that stand for "never".
    return json.dumps(msgspec.to_builtins(file, str_keys=True, enc_hook=plain)).encode()


def decode_journal(text: bytes) -> Journal:
    file = json.loads(text)
    if old := file.get("checkpoint"):  # format 1 has the same fields in other places, among the referee's memory
        looks = [look] if (look := old["tray"]["observation"]) else []
        file["setup"] = file | {"start": old | old["session"], "looks": looks, "baseline": old["tray"]["baseline"]}
    steps = _typed(file["steps"], list[tuple[int, Source, Any]])
    return Journal(
        _typed(file["setup"], Setup),
        [Step(step_id, source, log.decode(json.dumps(events))) for step_id, source, events in steps],
        [_request(fields) if name == "Request" else _typed(fields, _INPUTS[name]) for name, fields in file["inputs"]],
        file["decided"],
    )


def _stored(given: Input) -> Input | _StoredRequest:
    if not isinstance(given, Request):
        return given
    action = type(given.action).__name__, given.action
    return _StoredRequest(given.t, action, given.version, given.phone, given.photo is not None)


def _request(fields: object) -> Request:
    stored = _typed(fields, _StoredRequest)
    action = _typed(stored.action[1], _ACTIONS[stored.action[0]])
    return Request(stored.t, action, stored.version, stored.phone, Photo(b"") if stored.photo else None)


def _typed(plain: object, kind: Any) -> Any:
    return msgspec.convert(plain, kind, str_keys=True, dec_hook=lambda _, t: PictureRef(float(t)))
