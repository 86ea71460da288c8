"""The routes that scripts may rely on."""

from dataclasses import dataclass

from flask import Blueprint, Response, abort, jsonify

from web.access.guards import caller, json_body
from web.routes.phones import seat_of
from web.routes.streams import Serialiser, Streams
from web.routes.tray import TrayCamera
from zonk_table.base.parsing import parse
from zonk_table.game import actions as a
from zonk_table.table.inputs import PhoneSeat, Photo
from zonk_table.table.table import Table
from zonk_table.view.table import View


@dataclass(frozen=True, slots=True)
class _Versioned:
    """A request may carry the version that its sender saw."""

    version: int | None = None


def api_routes(table: Table, streams: Streams, tray: TrayCamera | None) -> Blueprint:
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

    return routes


def _version(body: object) -> int | None:
    return parse(body, _Versioned).version


def _photo(tray: TrayCamera, action: a.Action) -> Photo | None:
    """Everyone is shown the tray as it was when a throw was typed or a step undone."""
    if isinstance(action, a.Roll):
        return tray.typed_photo()
    return Photo(jpeg) if isinstance(action, a.Undo) and (jpeg := tray.preview()) else None


def _phone_seat(view: View) -> PhoneSeat | None:
    return seat_of(phone, view.game) if (phone := caller().phone) else None
