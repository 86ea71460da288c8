"""The routes behind the demo's part of the page."""

from flask import Blueprint, Response, abort, jsonify
from msgspec import Struct

from firmware.demo.board import Board
from firmware.demo.thrower import HandMove, Thrower
from firmware.panel.pins import BUTTONS
from web.access.guards import json_body
from zonk_table.base.parsing import parse


class _ButtonRequest(Struct, forbid_unknown_fields=True):
    down: bool


def demo_routes(thrower: Thrower, board: Board) -> Blueprint:
    routes = Blueprint("demo", __name__, url_prefix="/ui/demo", static_folder="static", static_url_path="")

    @routes.get("/state")
    def state() -> Response:
        return jsonify(lit=board.lit(), moving=thrower.moving, moves=thrower.possible_moves())

    @routes.post("/buttons/<name>")
    def button(name: str) -> Response:
        if name not in BUTTONS:
            abort(404, "The demo has no such button.")
        if parse(json_body(), _ButtonRequest).down:
            board.down(name)
        else:
            board.up(name)
        return state()

    @routes.post("/moves/<name>")
    def move(name: str) -> Response:
        if name not in list(HandMove):
            abort(404, "The demo's hand has no such move.")
        thrower.ask(HandMove(name))
        return state()

    return routes
