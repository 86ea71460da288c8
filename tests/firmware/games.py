"""Real views for the lamps and the display to show."""

from tests.zonk_table.story import ToldReferee
from zonk_table.buttons.names import Button
from zonk_table.game.actions import parse_action, parse_start
from zonk_table.game.findings import Doubt, DoubtfulThrow, Throw
from zonk_table.referee.observation import Observation
from zonk_table.table.table import Table


class Game:
    """Each move gives the game back, so that moves can be chained."""

    def __init__(self, store):
        self.now, self.referee = 1000.0, ToldReferee()
        self.table = Table(store, lambda: self.now, referee=self.referee)

    @property
    def view(self):
        return self.table.view

    def start(self, *names, **options):
        self.table.start(parse_start({"players": list(names or ("Ada", "Bo")), "first": 0} | options))
        return self

    def act(self, type, **fields):
        self.table.act(parse_action({"type": type, **fields}))
        return self

    def roll(self, *dice):
        return self.act("roll", dice=list(dice))

    def throw(self, *dice):
        return self._see([Throw(dice)], None)

    def doubt(self, *dice):
        """The camera sees these roll in, and no more."""
        return self._see([DoubtfulThrow(Doubt.MISSING, dice)], None)

    def offer(self, *dice):
        return self._see([], dice)

    def press(self, button, seconds=0.1):
        self.now += 0.5
        self.table.edge(Button(button), True, self.now)
        self.now += seconds
        self.table.edge(Button(button), False, self.now)
        return self

    def _see(self, findings, offer):
        self.referee.findings, self.referee.offer = findings, offer
        self.table.see(Observation(self.now, ()))
        return self
