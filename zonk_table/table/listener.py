"""What the Table tells the program around it."""

from zonk_table.base.errors import ZonkError
from zonk_table.buttons.names import Button
from zonk_table.game.log import Step
from zonk_table.game.scoring import Dice
from zonk_table.referee.observation import Observation
from zonk_table.referee.ruling import Ruling
from zonk_table.table.inputs import Input
from zonk_table.view.table import View


class Listener:
    """Override what you need. The Table is locked during each call, so be quick and give it no input."""

    def took(self, given: Input) -> None:
        """The Table is about to act on an input."""

    def ruled(self, ruling: Ruling) -> None:
        """The referee has ruled. Any step that follows from it comes next."""

    def stepped(self, step: Step, view: View) -> None:
        """A public step is on disk, and `view` shows it."""

    def passed_over(self, seen: Observation) -> None:
        """Dice have come or moved, the tray has settled, and nothing follows for the game."""

    def offered(self, dice: Dice) -> None:
        """These dice lie ready to be counted."""

    def refused(self, error: ZonkError, button: Button | None) -> None:
        """A press was refused, or (with no button) something that the camera found."""

    def pairing_approved(self) -> None:
        """BANK and ZONK were held together."""

    def shutdown_asked(self) -> None:
        """ZONK was held."""
