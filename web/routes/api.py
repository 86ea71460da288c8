"""The routes that scripts may rely on."""

from typing import Any

from flask import Blueprint, Response, abort, jsonify, request

from web.access.guards import caller, json_body
from web.routes.phones import seat_of
from web.routes.streams import Serialiser, Streams
from zonk_table.errors import MalformedError
from zonk_table.table import Table

MAX_PAGE = 100
MAX_ID = 2**53


def api_routes(table: Table, streams: Streams) -> Blueprint:
    routes = Blueprint("api", __name__, url_prefix="/api")
    serialise = Serialiser(lambda view: view.game)

    @routes.get("/game")
    def game() -> Response:
        return jsonify(table.view.game or abort(404, "No game has been played yet."))

    @routes.get("/events")
    def events() -> Response:
        return streams.open(serialise, lambda: b": alive\n\n")

    @routes.post("/games")
    def start() -> tuple[Response, int]:
        return jsonify(table.start(json_body())), 201

    @routes.post("/game/actions")
    def act() -> Response:
        phone = caller().phone
        if phone is None:
            return jsonify(table.act(json_body()))
        return jsonify(table.act(json_body(), seat=seat_of(phone, table.view.game)))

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


def _whole(name: str, most: int) -> int | None:
    if name not in request.args:
        return None
    number = request.args.get(name, 0, type=int)
    if not 1 <= number <= most:
        raise MalformedError(f"`{name}` must be a whole number from 1 to {most}.")
    return number
