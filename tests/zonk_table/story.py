"""A real Table on a fake clock, driven in the players' words."""

from zonk_table.game.findings import DoubtfulThrow, SetAside, Throw
from zonk_table.referee.observation import Observation
from zonk_table.referee.ruling import Ruling
from zonk_table.storage.store import Store
from zonk_table.table import Table

NOTHING = (2, 2, 3, 3, 4, 6)


class ToldReferee:
    """Passes on the findings that a test hands it; the real referee has tests of its own."""

    waiting = False
    findings = ()

    def judge(self, sighting, expected):
        self.expected = expected
        return Ruling(self.findings)

    def reset(self):
        pass


class Story:
    def __init__(self, folder, **options):
        self.folder, self.options, self.now = folder, options, 100.0
        self.open()

    def open(self):
        self.store = Store(self.folder)
        self.table = Table(self.store, lambda: self.now, **self.options)
        self.table._referee = self.referee = ToldReferee()

    def restart(self):
        self.store.close()
        self.open()

    @property
    def game(self):
        return self.table.view.game

    @property
    def current(self):
        return self.game["players"][self.game["current"]]["name"]

    @property
    def points(self):
        return self.game["turn"]["points"]

    @property
    def due(self):
        return self.game["turn"]["dice_to_roll"]

    def player(self, name):
        return next(player for player in self.game["players"] if player["name"] == name)

    def sheet(self, name):
        return self.player(name)["rounds"]

    def start(self, *names, first=0, **rules):
        return self.table.start({"players": list(names or ("Ada", "Bo")), "first": first, "rules": rules})

    def act(self, kind, **fields):
        return self.table.act({"type": kind, **fields})

    def throw(self, *dice):
        return self.act("roll", dice=list(dice))

    def hold(self, *dice):
        return self.act("hold", dice=list(dice))

    def bank(self, *dice):
        if dice:
            self.throw(*dice)
        return self.act("bank")

    def zonk(self):
        return self.throw(*NOTHING[: self.due])

    def write(self, points):
        """Ends the current turn with these points on the sheet."""
        player = self.game["current"]
        self.zonk()
        self.act("amend", player=player, round=len(self.game["players"][player]["rounds"]) - 1, points=points)

    def see(self, *findings, jpeg=b""):
        self.referee.findings = findings
        self.table.see(Observation(self.now, (), jpeg=jpeg))
        return self.game

    def see_throw(self, *dice, jpeg=b"", **how):
        return self.see(Throw(dice, **how), jpeg=jpeg)

    def see_held(self, *dice, jpeg=b"", **how):
        return self.see(SetAside(dice, **how), jpeg=jpeg)

    def see_doubt(self, doubt, dice, guessed=(), **how):
        return self.see(DoubtfulThrow(doubt, dice, guessed, **how), jpeg=b"doubt")["question"]

    def answer(self, option):
        return self.act("answer", question=self.game["question"]["id"], option=option)

    def wait(self, seconds):
        for _ in range(round(seconds * 10)):
            self.now += 0.1
            self.table.tick()

    def tap(self, button, seconds=0.1):
        self.table.edge(button, True, self.now)
        self.wait(seconds)
        self.table.edge(button, False, self.now)

    def press(self, *buttons):
        """Presses at a human pace, and waits until the table has acted."""
        for button in buttons:
            self.wait(1.1)
            self.tap(button)
        self.wait(2.1)
