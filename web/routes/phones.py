"""The routes by which a phone pairs, invites and revokes others, and claims a seat."""

import threading
from collections import deque
from collections.abc import Callable
from typing import Any

import segno
from flask import Blueprint, Response, jsonify, request
from msgspec import Struct

from web.access.guards import COOKIE, UnpairedError, caller, cookie_secrets, json_body, open_to_all, require_pairing
from web.access.pairing import BusyError, Pairing, Phone
from zonk_table.base.errors import MalformedError, RefusedError
from zonk_table.base.parsing import parse
from zonk_table.game.rules import Cheating
from zonk_table.game.state import Phase
from zonk_table.table.inputs import PhoneSeat
from zonk_table.table.table import Table
from zonk_table.view.game import GameView

TRIES_PER_MINUTE = 5
TRIES_PER_MINUTE_IN_ALL = 60
COOKIE_S = 400 * 24 * 3600  # The longest that browsers allow; renewed at each visit.
DEVICES = ("iPhone", "iPad", "Android", "CrOS", "Macintosh", "Windows", "Linux")


class _PairingRequest(Struct, forbid_unknown_fields=True):
    code: str | None = None


class _SeatRequest(Struct, forbid_unknown_fields=True):
    player: int | None = None


def seat_of(phone: Phone | None, game: GameView | None) -> PhoneSeat:
    if not (phone and game):
        return PhoneSeat()
    player = next((index for index, player in enumerate(game.players) if player.name == phone.seat), None)
    return PhoneSeat(player, given_up=phone.left_seat_in == game.id)


class _Tries:
    """Counts the last minute's tries at pairing, for each address and in all."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._tries: deque[tuple[float, str | None]] = deque()

    def count(self, address: str | None) -> None:
        with self._lock:
            now = self._clock()
            while self._tries and self._tries[0][0] <= now - 60:
                self._tries.popleft()
            own = sum(1 for _, other in self._tries if other == address)
            if own >= TRIES_PER_MINUTE or len(self._tries) >= TRIES_PER_MINUTE_IN_ALL:
                raise BusyError("Too many tries at pairing; wait a minute.", "pairing_limit")
            self._tries.append((now, address))


def phone_routes(table: Table, pairing: Pairing, *, demo: bool) -> Blueprint:
    routes = Blueprint("phones", __name__, url_prefix="/ui")
    tries = _Tries(table.now)

    def drop_pads(*seats: int | None) -> None:
        """A pad belongs to the phone that made it. It must neither outlast that phone nor be shown to the next."""
        for seat in seats:
            if seat is not None:
                table.drop_pad(seat)

    @routes.get("/me")
    def me() -> Response:
        phone = caller().phone
        asking = any(map(pairing.is_asking, cookie_secrets()))
        seat = seat_of(phone, table.view.game)
        response = jsonify(
            paired=caller().paired,
            id=phone and phone.id,
            seat=phone and phone.seat,
            left_seat=seat.given_up,
            pad=0 if seat.player is None else table.pad_of(seat.player),
            asking=asking,
        )
        own = next(filter(pairing.phone, cookie_secrets()), None)
        return _remember(response, own) if own else response

    @routes.post("/pairing")
    @open_to_all
    def pair() -> Response:
        """With a `code`, accept an invitation; without, ask for BANK and ZONK to be held."""
        code = parse(json_body(), _PairingRequest).code
        if caller().paired:
            return jsonify(paired=True)
        if demo or (code is not None and pairing.is_invite(code)):
            return _remember(jsonify(paired=True), pairing.admit(_device()))
        tries.count(request.remote_addr)
        if code is not None:
            raise UnpairedError("That pairing link has run out; get a new one, or ask at the table.", "bad_invite")
        if any(map(pairing.is_asking, cookie_secrets())):
            return jsonify(paired=False)
        return _remember(jsonify(paired=False), pairing.ask(_device()))

    @routes.post("/invite")
    def invite() -> dict[str, str]:
        url = f"{request.scheme}://{request.host}{pairing.invite()}"
        return {"url": url, "qr": segno.make_qr(url).svg_data_uri(scale=8, light="#fff")}

    @routes.get("/phones")
    def phones() -> list[dict[str, Any]]:
        require_pairing()
        return [{"id": phone.id, "label": phone.label, "seat": phone.seat} for phone in pairing.phones]

    @routes.delete("/phones/<phone_id>")
    def revoke(phone_id: str) -> list[dict[str, Any]]:
        seats = [seat_of(phone, table.view.game).player for phone in pairing.phones if phone.id == phone_id]
        pairing.revoke(phone_id)
        drop_pads(*seats)
        return phones()

    @routes.put("/seat")
    def claim() -> dict[str, Any]:
        phone, game, player = caller().phone, table.view.game, parse(json_body(), _SeatRequest).player
        if phone is None or game is None:
            raise RefusedError("A seat is for a phone, and needs a game.")
        if player is not None and not 0 <= player < len(game.players):
            raise MalformedError("`player` must be a player's number, or null to give up the seat.")
        name = None if player is None else game.players[player].name
        if name != phone.seat:
            before = seat_of(phone, game)
            if player is not None:
                _require_free_to_sit(game, player, has_sat=before.given_up or before.player is not None)
            pairing.seat(phone.id, name, phone.left_seat_in if before.player is None else game.id)
            drop_pads(before.player, player)
        return {"seat": name}

    return routes


def _require_free_to_sit(game: GameView, player: int, *, has_sat: bool) -> None:
    # From a rival's empty seat, a player could pad that turn and then challenge it, and a winner could close the game.
    if has_sat and game.phase is Phase.PLAYING and player == game.current and game.turn.points:
        raise RefusedError("A phone cannot move into a seat in the middle of that player's turn.", "seat_in_play")
    contested = game.rules.cheating is Cheating.WITNESS and len(game.players) > 1
    if contested and game.phase is Phase.OVER and not game.closed:
        raise RefusedError("No seat can be taken while the win can be challenged.", "challenge_time")


def _device() -> str:
    agent = request.headers.get("User-Agent", "")
    return next((device for device in DEVICES if device in agent), "Browser")


def _remember(response: Response, secret: str) -> Response:
    name = f"{COOKIE}{request.environ['SERVER_PORT']}"
    response.set_cookie(name, secret, max_age=COOKIE_S, httponly=True, samesite="Strict")
    return response
