"""The routes of past games: the list, one game's export, the standings, renaming and deleting."""

from functools import partial
from typing import Annotated, Any

from flask import Blueprint, request
from msgspec import Meta, Struct

from web.access.guards import json_body
from web.access.pairing import Pairing
from zonk_table.base.errors import MalformedError
from zonk_table.base.parsing import parse
from zonk_table.game.names import checked_name
from zonk_table.storage.history import GameHistory
from zonk_table.table.table import Table
from zonk_table.view.encoding import to_json
from zonk_table.view.game import game_view

EXPORT_FORMAT = 1
USUAL_PAGE, LONGEST_PAGE = 20, 100
# The largest whole number that JavaScript holds exactly.
MAX_ID = 2**53


class _Rename(Struct, rename={"old": "from", "new": "to"}):
    # The old name is not held to today's rules, or a name from before them could never be put right.
    old: Annotated[str, Meta(max_length=100, description="a player's name")]
    new: Any
    game: Annotated[int, Meta(ge=1, le=MAX_ID)] | None = None


def history_routes(table: Table, pairing: Pairing) -> Blueprint:
    routes = Blueprint("history", __name__, url_prefix="/api")
    history = GameHistory(table.store)
    one_game = f"/games/<int(max={MAX_ID}):game_id>"

    @routes.get("/games")
    def games() -> list[dict[str, Any]]:
        page = history.games(_query_number("before", MAX_ID), _query_number("limit", LONGEST_PAGE) or USUAL_PAGE)
        return [to_json(game) for game in page]

    @routes.get(one_game)
    def export(game_id: int) -> dict[str, Any]:
        logged = history.game(game_id)
        return {"format": EXPORT_FORMAT, "started": logged.started} | game_view(logged.game).to_json()

    @routes.delete(one_game)
    def delete(game_id: int) -> dict[str, int]:
        table.edit_history(partial(history.delete, game_id))
        return {"deleted": game_id}

    @routes.get("/standings")
    def standings() -> list[dict[str, Any]]:
        return [to_json(standing) for standing in history.standings()]

    @routes.post("/players/rename")
    def rename() -> dict[str, str]:
        wish = parse(json_body(), _Rename, subject="The request")
        new = checked_name(wish.new)
        table.edit_history(partial(history.rename, wish.old, new, wish.game))
        latest = table.store.latest
        if latest and wish.game in (None, latest.id):
            for spelling in (new, wish.old):  # a phone may hold its seat under another spelling of the new name
                pairing.rename_seat(spelling, new)
        return {"name": new}

    return routes


def _query_number(name: str, most: int) -> int | None:
    if name not in request.args:
        return None
    number = request.args.get(name, 0, type=int)
    if not 1 <= number <= most:
        raise MalformedError(f"`{name}` must be a whole number from 1 to {most}.")
    return number
