"""Which lamps are lit: a function of the view and the time, and of nothing else."""

from firmware.panel.pins import LAMPS, SEATS
from zonk_table.buttons.names import Button
from zonk_table.game.state import Phase
from zonk_table.view.faults import Fault
from zonk_table.view.game import GameView
from zonk_table.view.sounds import is_zonk
from zonk_table.view.table import View

SLOW_S, QUICK_S, FLUTTER_S = 2.0, 0.8, 0.3
COUNT_S = 0.5
PAIRING_EVERY_S = 3.0
READY_EVERY_S, READY_LIT_S = 3.0, 0.2


def lit(view: View, now: float, pairing: bool = False) -> set[str]:
    """Names from `pins.LAMPS`. `pairing` says that a phone waits to be let in."""
    if Fault.STORAGE in view.faults:
        return _blink(now, FLUTTER_S, *LAMPS)
    game = view.game
    if view.ending:
        return _blink(now, FLUTTER_S, "zonk")
    if view.switching_off:
        return _blink(now, FLUTTER_S, "bank")
    if game and view.naming:
        seats = [SEATS[player.seat] for player in game.players if not player.left]
        return _blink(now, FLUTTER_S, *seats) | ({"zonk"} if view.naming is Button.ZONK else set())
    if game and game.question:
        return _seat(game, game.current) | (_blink(now, QUICK_S, "bank") or {"zonk"})
    if view.lobby:
        lamps = _lobby(view.lobby, now)
    elif game and not game.closed:
        lamps = _playing(game, now)
        if view.offer and not game.turn.can_bank:
            lamps |= _blink(now, QUICK_S, "bank")
    else:
        lamps = _seat(game, game.winner) if game else set()
        lamps |= {"bank"} if now % READY_EVERY_S < READY_LIT_S else set()
    # Anyone on the network can ask to pair, so the request only borrows the lamps now and then.
    if pairing and (moment := now % PAIRING_EVERY_S) < 3 * FLUTTER_S:
        return (lamps - {"bank", "zonk"}) | _blink(moment, FLUTTER_S, "bank", "zonk")
    return lamps


def _lobby(seats: tuple[int, ...], now: float) -> set[str]:
    """The ZONK lamp counts the players, for a table without seat lamps."""
    lamps = {"bank", *(SEATS[seat] for seat in seats)}
    if now % ((len(seats) + 3) * COUNT_S) < len(seats) * COUNT_S:
        lamps |= _blink(now, COUNT_S, "zonk")
    return lamps


def _playing(game: GameView, now: float) -> set[str]:
    if game.phase is Phase.OVER:
        return _blink(now, QUICK_S, "bank", *_seat(game, game.winner))
    seat = _seat(game, game.current)
    if game.paused:
        return _blink(now, SLOW_S, *seat)
    if game.phase is Phase.ROLL_OFF:
        return _blink(now, QUICK_S, *seat)
    lamps = _blink(now, FLUTTER_S, *seat) if game.turn.hot_dice else seat
    if game.turn.can_bank:
        lamps.add("bank")
    if is_zonk(game.last_event.notice):
        lamps.add("zonk")
    return lamps


def _seat(game: GameView, player: int | None) -> set[str]:
    return set() if player is None else {SEATS[game.players[player].seat]}


def _blink(now: float, period_s: float, *lamps: str) -> set[str]:
    return set(lamps) if now % period_s < period_s / 2 else set()
