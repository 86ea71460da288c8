"""Real views for the lamps and the display to show."""

from zonk_table.referee.observation import Arrival, Observation, SeenDie
from zonk_table.table import Table


class Game:
    def __init__(self, store):
        self.now = 1000.0
        self.table = Table(store, lambda: self.now)

    @property
    def view(self):
        return self.table.view

    def start(self, *names, **options):
        self.table.start({"players": list(names or ("Ada", "Bo")), "first": 0} | options)
        return self

    def act(self, type, **fields):
        self.table.act({"type": type, **fields})
        return self

    def roll(self, *dice):
        return self.act("roll", dice=list(dice))

    def doubt(self, *dice):
        """The camera sees these roll in, and no more."""
        seen = tuple(SeenDie(n, die, 100 * n, 100, arrival=Arrival.ROLLED, travel=5) for n, die in enumerate(dice, 1))
        self.table.see(Observation(self.now, ()))
        self.table.see(Observation(self.now + 1, seen))
        return self

    def press(self, button):
        for down in (True, False):
            self.now += 0.1
            self.table.edge(button, down, self.now)
        self.now += 0.5
        self.table.tick()
        return self
