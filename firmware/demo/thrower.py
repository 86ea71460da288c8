"""The demo's player: a hand that throws and holds simulated dice. All the game gets from it is frames."""

import random
import time
from collections import Counter
from collections.abc import Callable, Iterator
from enum import StrEnum
from threading import Event

from vision.frame import Frame
from vision.sim.footage import Scene
from zonk_table.errors import RefusedError
from zonk_table.game.rules import parse_rules
from zonk_table.game.scoring import Dice, best_keep
from zonk_table.view.game import View
from zonk_table.view.notices import Json

WILD_CHANCE = 0.06
AFTER_MOVE_S = 0.6


class Move(StrEnum):
    THROW = "throw"
    THROW_OUT = "throw_out"
    HOLD = "hold"
    TURN = "turn"


class Thrower:
    """Like any player, it sees the real dice and the scoreboard."""

    def __init__(self, scene: Scene, view: Callable[[], View], wild_chance: float = WILD_CHANCE) -> None:
        self.move: Move | None = None
        self._scene, self._view, self._wild_chance = scene, view, wild_chance
        self._lying: Dice = ()

    @property
    def can_hold(self) -> bool:
        game = self._view().game
        return bool(self._lying and game and game["turn"]["points"] and not game["question"])

    def ask(self, move: Move) -> None:
        game = self._view().game
        if self.move:
            raise RefusedError("The hand is still moving.")
        if not game or game["phase"] == "over" or game["paused"]:
            raise RefusedError("Start or resume a game first.")
        if move in (Move.HOLD, Move.TURN) and not self.can_hold:
            raise RefusedError("There are no scoring dice to hold.")
        self.move = move

    def frames(self) -> Iterator[Frame]:
        """The move that was asked for, or else a moment of stillness."""
        if not (self.move and (game := self._view().game)):
            yield from self._scene.wait(0.1)
            return
        if self.move in (Move.HOLD, Move.TURN):
            yield from self._hold(game, turn=self.move is Move.TURN)
        else:
            yield from self._throw(game, out=self.move is Move.THROW_OUT or random.random() < self._wild_chance)
        yield from self._scene.wait(AFTER_MOVE_S)
        self.move = None

    def live(self, stop: Event) -> Iterator[Frame]:
        """Paced like life. A slow computer gets slow motion, since here the dice can wait."""
        shown_t, shown_at = self._scene.t, time.monotonic()
        while True:
            for frame in self.frames():
                if stop.wait(max(0, frame.t - shown_t - (time.monotonic() - shown_at))):
                    return
                shown_t, shown_at = frame.t, time.monotonic()
                yield frame

    def _hold(self, game: Json, *, turn: bool) -> Iterator[Frame]:
        lying, self._lying = self._lying, ()
        keep = best_keep(lying, parse_rules(game["rules"])).dice
        spare = list((Counter(lying) - Counter(keep)).elements())[:1] if turn else []
        yield from self._scene.hold([*keep, *spare], turn=(spare[0], 1) if spare else None)

    def _throw(self, game: Json, *, out: bool) -> Iterator[Frame]:
        scene, count, again = self._scene, game["turn"]["dice_to_roll"], bool(game["turn"]["waiting"])
        if count == game["rules"]["dice"]:
            yield from scene.gather()
        elif self.can_hold and not again:
            yield from self._hold(game, turn=False)
        yield from scene.throw(count, out="table" if out else None, again=again)
        self._lying = () if again or game["phase"] == "roll_off" else scene.thrown
