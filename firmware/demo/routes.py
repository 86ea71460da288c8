"""The routes behind the demo's part of the page."""

from flask import Blueprint, Response, jsonify

from firmware.demo.board import Board
from firmware.demo.thrower import Move, Thrower
from firmware.panel.pins import BUTTONS
from zonk_table.errors import MalformedError


def demo_routes(thrower: Thrower, board: Board) -> Blueprint:
    routes = Blueprint("demo", __name__, url_prefix="/ui/demo", static_folder="static", static_url_path="")

    @routes.get("/state")
    def state() -> Response:
        return jsonify(lit=board.lit(), moving=thrower.move is not None, can_hold=thrower.can_hold)

    @routes.post("/do/<name>")
    def do(name: str) -> Response:
        if name in BUTTONS:
            board.press(name)
        elif name in list(Move):
            thrower.ask(Move(name))
        else:
            raise MalformedError("The demo has no such button.")
        return state()

    return routes
