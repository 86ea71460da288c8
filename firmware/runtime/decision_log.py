"""One line of the service's log for each thing that the table decides by itself.

Anyone may be reading the log during a game, and the faces of a throw beside the points banked would show a cheat. So
no line gives a face, the points of a throw or the referee's costs; a report has those. A request from a phone or a
script gets its own answer, and is not logged.
"""

import logging

from zonk_table.base.errors import ZonkError
from zonk_table.buttons.names import Button
from zonk_table.game import events as e
from zonk_table.game.log import Source, Step
from zonk_table.game.scoring import Dice
from zonk_table.game.turns import dice_text
from zonk_table.referee.observation import Observation, Zone
from zonk_table.table.inputs import FaultChanged, Input
from zonk_table.table.listener import Listener
from zonk_table.view.table import View

log = logging.getLogger(__name__)


class DecisionLog(Listener):
    def took(self, given: Input) -> None:
        if isinstance(given, FaultChanged) and given.text:
            log.warning("%s", given.text)

    def passed_over(self, seen: Observation) -> None:
        inside = sum(die.zone is not Zone.OUTSIDE for die in seen.dice)
        hand = ", with a hand over it" if seen.covered else ""
        log.info("camera: no throw (dice in the tray: %d%s; outside: %d)", inside, hand, len(seen.dice) - inside)

    def offered(self, dice: Dice) -> None:
        log.info("camera: %s put down, not counted", dice_text(len(dice)))

    def stepped(self, step: Step, view: View) -> None:
        if view.game and step.source is not Source.PHONE:
            names = [player.name for player in view.game.players]
            parts = [words for event in step.events if (words := _in_words(event, names))]
            log.info("%s: %s", step.source, "; ".join(parts) or view.game.last_event.notice.type)

    def refused(self, error: ZonkError, button: Button | None) -> None:
        log.info("%s: refused: %s", f"button {button}" if button else "camera", error)


def _in_words(event: e.Event, names: list[str]) -> str | None:
    match event:
        case e.Thrown():
            return f"{names[event.player]} throws {dice_text(event.count)}"
        case e.Held():
            return f"{names[event.player]} sets dice aside"
        case e.Asked():
            return f"asks about a throw ({event.doubt})"
        case e.Answered():
            return f"the answer is {event.option}"
        case e.Banked():
            return f"{names[event.player]} banks {event.points}"
        case e.Zonked():
            return f"{names[event.player]} gets a Z ({event.reason})"
        case e.Judged():
            return f"{names[event.player]} is challenged"
    return None
