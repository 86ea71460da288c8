"""The routes that scripts may rely on."""

from dataclasses import dataclass
from typing import Any

from flask import Blueprint, Response, abort, jsonify, request

from web.access.guards import caller, json_body
from web.routes.phones import seat_of
from web.routes.streams import Serialiser, Streams
from web.routes.tray import Tray
from zonk_table.errors import MalformedError
from zonk_table.game import actions as a
from zonk_table.inputs import PhoneSeat, Photo
from zonk_table.parsing import parse
from zonk_table.table import Table
from zonk_table.view.table import View

MAX_PAGE = 100
MAX_ID = 2**53


@dataclass(frozen=True, slots=True)
class _Versioned:
    """A request may carry the version that its sender saw."""

    version: int | None = None


def api_routes(table: Table, streams: Streams, tray: Tray | None) -> Blueprint:
    routes = Blueprint("api", __name__, url_prefix="/api")
    serialise = Serialiser(View.game_json)

    @routes.get("/game")
    def game() -> Response:
        return jsonify(table.view.game_json() or abort(404, "No game has been played yet."))

    @routes.get("/events")
    def events() -> Response:
        return streams.open(serialise, lambda: b": alive\n\n")

    @routes.post("/games")
    def start() -> tuple[Response, int]:
        body = json_body()
        view = table.start(a.parse_start(body), _version(body), _phone_seat(table.view))
        return jsonify(view.game_json()), 201

    @routes.post("/game/actions")
    def act() -> Response:
        body = json_body()
        action, version = a.parse_action(body), _version(body)
        photo = _photo(tray, action) if tray else None
        return jsonify(table.act(action, version, _phone_seat(table.view), photo).game_json())

    @routes.get("/games")
    def history() -> list[dict[str, Any]]:
        return table.history(before=_whole("before", MAX_ID), limit=_whole("limit", MAX_PAGE) or 20)

    @routes.get(f"/games/<int(max={MAX_ID}):game_id>")
    def export(game_id: int) -> Response:
        return jsonify(table.export(game_id) or abort(404, f"There is no game {game_id}."))

    @routes.get("/standings")
    def standings() -> list[dict[str, Any]]:
        return table.standings()

    return routes


def _version(body: object) -> int | None:
    return parse(body, _Versioned, ignore_unknown=True).version


def _photo(tray: Tray, action: a.Action) -> Photo | None:
    """Everyone is shown the tray as it was when a throw was typed or a step undone."""
    if isinstance(action, a.Roll):
        return tray.typed_photo()
    return Photo(jpeg) if isinstance(action, a.Undo) and (jpeg := tray.preview()) else None


def _phone_seat(view: View) -> PhoneSeat | None:
    if (phone := caller().phone) is None:
        return None
    player = seat_of(phone, view.game)
    return PhoneSeat(player, given_up=player is None and view.game is not None and phone.seated_in == view.game.id)


def _whole(name: str, most: int) -> int | None:
    if name not in request.args:
        return None
    number = request.args.get(name, 0, type=int)
    if not 1 <= number <= most:
        raise MalformedError(f"`{name}` must be a whole number from 1 to {most}.")
    return number
