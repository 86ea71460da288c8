"""Prints each event of a replay, in words or as a line of JSON. `--explain` adds what was seen and done."""

import json
from collections.abc import Callable

import click

from firmware.progress import say
from firmware.reports.journal import decisions
from zonk_table.base.errors import ZonkError
from zonk_table.buttons.names import Button
from zonk_table.game.log import Step
from zonk_table.game.scoring import Dice
from zonk_table.referee.observation import Observation, SeenDie, Zone
from zonk_table.referee.ruling import Ruling, Summary
from zonk_table.table.inputs import Edge, FaultChanged, Input, Observed, Request
from zonk_table.table.listener import Listener
from zonk_table.view.encoding import Json, to_json
from zonk_table.view.table import View

_PLACES = {Zone.TRAY: "in the tray", Zone.HOLD: "in the hold corner", Zone.OUTSIDE: "outside"}
_BASELINE = "These dice are the baseline: only what changes from here can be a throw."
_NOT_JUDGED = "Not judged: no game was in play, or it had just been changed by hand."


class Printer(Listener):
    """Times are counted from `began`. `decided` are the notices of every step so far.

    Events wait in `unprinted` for `flush`, since the Table would pass over a listener whose output has been closed.
    """

    def __init__(self, *, as_json: bool, began: float = 0.0) -> None:
        self._as_json, self._began, self._t = as_json, began, 0.0
        self.decided: list[Json] = []
        self.unprinted: list[tuple[Json, list[str]]] = []

    def took(self, given: Input) -> None:
        self._t = max(self._t, round(given.t - self._began, 3))

    def stepped(self, step: Step, view: View) -> None:
        self.decided += (notices := decisions(step))
        game = view.game
        for notice in notices:
            question = to_json(game.question) if game and game.question and notice["type"] == "question" else {}
            player = notice.get("player")
            self._add_event(notice | question, game.players[player].name if game and player is not None else None)

    def offered(self, dice: Dice) -> None:
        self._add_event({"type": "offer", "dice": sorted(dice)})

    def flush(self) -> None:
        for event, lines in self.unprinted:
            if self._as_json:
                click.echo(json.dumps(event))
                continue
            for number, line in enumerate(filter(None, [*lines, event.get("note") and f"  {event['note']}"])):
                say(f"{'':9}  {line}" if number else f"{event['t']:7.2f} s  {line}")
        self.unprinted.clear()

    def print_game(self, view: View) -> None:
        self._add({"type": "game", "game": view.game_json()})
        self.flush()
        if self._as_json:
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

    def _add(self, event: Json, *lines: str) -> None:
        """`lines` say in words what the `event` holds."""
        self.unprinted.append(({"t": self._t} | event, list(lines)))

    def _add_event(self, event: Json, who: str | None = None) -> None:
        details = [*map(event.get, ("text", "points", "reason", "option")), event.get("passed") and "by passing"]
        self._add(event, " ".join(str(part) for part in (who, event["type"], *details, *event.get("dice", ())) if part))


class ExplainingPrinter(Printer):
    """`picture_of` names the picture behind a look."""

    def __init__(
        self, *, as_json: bool, began: float = 0.0, picture_of: Callable[[Observation], str | None] = lambda _: None
    ) -> None:
        super().__init__(as_json=as_json, began=began)
        self._picture_of = picture_of
        self._known_ids: set[int] = set()
        self._unjudged: tuple[Json, list[str]] | None = None

    def took(self, given: Input) -> None:
        super().took(given)
        self._unjudged = None
        match given:
            case Observed():
                self._add_look(given.observation)
                self._unjudged = self.unprinted[-1]
            case Edge(down=True):
                self._add({"type": "press", "button": given.button}, f"{given.button.upper()} is pressed")
            case Request():
                action, sender = type(given.action).__name__.lower(), "phone" if given.phone else "script"
                self._add({"type": "request", "action": action}, f"a {sender} sends {action}")
            case FaultChanged(text=str(text)):
                self._add({"type": "fault", "name": given.fault, "text": text}, f"fault: {text}")

    def ruled(self, ruling: Ruling) -> None:
        if self._unjudged:
            (event, lines), self._unjudged, summaries = self._unjudged, None, ruling.summaries
            event |= {"explanations": list(map(to_json, summaries)), "note": None if summaries else _BASELINE}
            lines += [
                line for rank, each in enumerate(summaries) for line in _weighed("next" if rank else "best", each)
            ]

    def refused(self, error: ZonkError, button: Button | None) -> None:
        self._add({"type": "refused", "button": button, "text": str(error)}, f"refused: {error}")

    def _add_look(self, seen: Observation) -> None:
        ids, picture = {die.id for die in seen.dice}, self._picture_of(seen)
        new, self._known_ids = ids - self._known_ids, ids
        event = {"type": "rest", "dice": [to_json(die) | {"new": die.id in new} for die in seen.dice]}
        measures = {name: getattr(seen, name) for name in ("sure", "covered", "quiet_s", "travel", "travel_outside")}
        unjudged: Json = {"gone": len(seen.gone), "picture": picture, "explanations": [], "note": _NOT_JUDGED}
        facts = {
            f"still for {seen.quiet_s:.1f} s": True,
            f"{len(seen.gone)} gone": seen.gone,
            f"rolling for {seen.travel:.1f} die widths": round(seen.travel, 1),
            f"{seen.travel_outside:.1f} of them outside": round(seen.travel_outside, 1),
            "a hand may hide dice": seen.covered,
            "not sure": not seen.sure,
            str(picture): picture,
        }
        words = ", ".join(fact for fact, holds in facts.items() if holds)
        self._add(event | measures | unjudged, f"seen: {_dice_in_words(seen, new)}", f"  {words}")


def _dice_in_words(seen: Observation, new: set[int]) -> str:
    """A die that has come since the last look has a +, and an unsure one a ?. One under a hand is in brackets."""

    def face(die: SeenDie) -> str:
        text = f"{'+' * (die.id in new)}{die.value}{'?' * (not die.sure)}{' (leaning)' * (not die.flat)}"
        return f"[{text}]" if die.hidden else text

    dice = sorted(seen.dice, key=lambda die: die.value)
    groups = {place: " ".join(face(die) for die in dice if die.zone is zone) for zone, place in _PLACES.items()}
    return "; ".join(f"{faces} {place}" for place, faces in groups.items() if faces) or "no dice"


def _weighed(rank: str, summary: Summary) -> list[str]:
    thrown = f" ({' '.join(map(str, summary.thrown))})" if summary.thrown else ""
    kept = f", keeping {' '.join(map(str, summary.kept))}" if summary.kept else ""
    charges = [f"    {cost:+6.1f}  {name}" for name, cost in summary.charges]
    return [f"  {rank}: {summary.kind.replace('_', ' ')}{thrown}{kept}, cost {summary.cost:.1f}", *charges]
