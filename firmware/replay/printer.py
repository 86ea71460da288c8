"""Prints each event of a replay, in words or as a line of JSON."""

import json

import click

from firmware.progress import say
from zonk_table.game.log import Step
from zonk_table.game.scoring import Dice
from zonk_table.table.inputs import Input
from zonk_table.table.listener import Listener
from zonk_table.view import notices
from zonk_table.view.encoding import Json, to_json
from zonk_table.view.table import View


class Printer(Listener):
    """Times are counted from `began`. The first `unprinted` steps are the command's own doing, and are left out."""

    def __init__(self, *, as_json: bool, began: float = 0.0, unprinted: int = 0) -> None:
        self._as_json, self._began, self._unprinted = as_json, began, unprinted
        self._names: list[str] = []
        self.t = 0.0

    def took(self, given: Input) -> None:
        self.t = max(self.t, given.t - self._began)

    def stepped(self, step: Step, view: View) -> None:
        if view.game:
            self._names = [player.name for player in view.game.players]
        if self._unprinted:
            self._unprinted -= 1
            return
        for notice in notices.notices_of(step):
            question = view.game.question if view.game and isinstance(notice, notices.Question) else None
            self._event(to_json(notice) | (to_json(question) if question else {}))

    def offered(self, dice: Dice) -> None:
        self._event({"type": "offer", "dice": sorted(dice)})

    def print_game(self, view: View) -> None:
        if self._as_json:
            self.print({"type": "game", "game": view.game_json()}, [])
            return
        if not (game := view.game):
            say("No game had been started.")
            return
        for player in game.players:
            say(f"{player.name}: {player.score} ({' '.join(map(str, player.rounds)) or 'no turns'})")
        if game.winner is not None:
            say(f"{game.players[game.winner].name} has won.")
        elif game.turn.points:
            say(f"{game.players[game.current].name} has {game.turn.points} in this turn.")

    def print(self, event: Json, lines: list[str], t: float | None = None) -> None:
        """`lines` say in words what the `event` holds. The first gets the time, and the others stand below it."""
        t = round(self.t if t is None else t, 3)
        if self._as_json:
            click.echo(json.dumps({"t": t} | event))
            return
        for number, line in enumerate(lines):
            say(f"{'' if number else f'{t:.2f} s':>9}  {line}")

    def _event(self, event: Json) -> None:
        who = self._names[event["player"]] if event.get("player") is not None else None
        dice = " ".join(map(str, event.get("dice", ())))
        parts = (who, event["type"], *map(event.get, ("text", "points", "reason", "option")), dice)
        self.print(event, [" ".join(str(part) for part in parts if part)])
