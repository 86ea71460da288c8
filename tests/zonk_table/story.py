"""A real Table on a fake clock, driven in the players' words."""

from zonk_table.base.errors import RefusedError
from zonk_table.buttons.names import Button
from zonk_table.game.actions import parse_action, parse_start
from zonk_table.game.findings import DoubtfulThrow, SetAside, Throw
from zonk_table.referee.observation import Activity, Observation, SeenDie
from zonk_table.referee.ruling import Ruling
from zonk_table.storage.store import Store
from zonk_table.table.table import Options, Table

NOTHING = (2, 2, 3, 3, 4, 6)


class ToldReferee:
    """Gives the rulings that a test hands it; the real referee has tests of its own.

    A throw is under way while dice roll, or while there are `pending` findings, which `stop_waiting` gives.
    """

    findings = pending = marks = ()
    offer = None

    def judge(self, observation, expected):
        self.expected, self.pending = expected, ()
        return Ruling(tuple(self.findings), self.offer, self.marks)

    def under_way(self, activity):
        return activity is Activity.ROLLING or bool(self.pending)

    def stop_waiting(self, expected):
        findings, self.pending = self.pending, ()
        return Ruling(tuple(findings), None if findings else self.offer)

    def count(self, expected):
        offer, self.offer = self.offer, None
        if not offer:
            raise RefusedError("The dice in the tray cannot be the throw.", "dice_count")
        return Ruling((Throw(offer),))

    def reset(self):
        self.pending, self.offer = (), None


class Story:
    """`options` are the Table's `Options`. `game` is the game as the API gives it."""

    def __init__(self, folder, *, referee=None, listeners=(), **options):
        self.folder, self.now = folder, 100.0
        self.referee, self.listeners, self.options = referee or ToldReferee(), listeners, Options(**options)
        self.open()

    def open(self):
        self.store = Store(self.folder)
        self.table = Table(
            self.store,
            lambda: self.now,
            referee=self.referee,
            options=self.options,
            listeners=self.listeners,
        )

    def restart(self):
        self.store.close()
        self.open()

    @property
    def game(self):
        return self.view.game_json()

    @property
    def view(self):
        return self.table.view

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
        game = parse_start({"players": list(names or ("Ada", "Bo")), "first": first, "rules": rules})
        return self.table.start(game).game_json()

    def submit(self, kind, version=None, phone=None, **fields):
        """An action that may have to wait at the gate. Gives its future."""
        return self.table.submit(parse_action({"type": kind, **fields}), version, phone)

    def act(self, kind, **fields):
        return self.submit(kind, **fields).result(timeout=0).game_json()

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

    def see(self, *findings, jpeg=b"", offer=None, marks=()):
        self.referee.findings, self.referee.offer, self.referee.marks = findings, offer, marks
        self.table.see(Observation(self.now, (), picture=(lambda: jpeg) if jpeg else bytes))
        return self.game

    def see_moved(self, offer=None):
        """A die has come to rest somewhere new, and the referee has no finding."""
        self.see()
        self.referee.offer = offer
        for _ in range(2):
            self.table.see(Observation(self.now, (SeenDie(1, 4, 100, 100),)))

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
        self.table.edge(Button(button), True, self.now)
        self.wait(seconds)
        self.table.edge(Button(button), False, self.now)

    def press(self, *buttons):
        """Presses at a human pace, and waits until the table has acted."""
        for button in buttons:
            self.wait(1.1)
            self.tap(button)
        self.wait(2.1)
