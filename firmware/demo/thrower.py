"""The demo's player: a hand that throws and holds simulated dice. All the game gets from it is frames."""

import time
from collections.abc import Callable, Iterator
from enum import StrEnum
from itertools import compress
from threading import Event

import numpy as np

from vision.frame import Frame
from vision.sim.footage import Scene
from vision.sim.stage import Stage
from zonk_table.base.errors import RefusedError
from zonk_table.game.scoring import Dice
from zonk_table.game.state import Phase
from zonk_table.view.game import GameView
from zonk_table.view.table import View

IDLE_S = 0.1
AFTER_MOVE_S = 0.6


class HandMove(StrEnum):
    THROW = "throw"
    GENTLE = "gentle"
    CUP = "cup"
    THROW_OUT = "throw_out"
    HOLD = "hold"
    TURN = "turn"


def demo_scene(seed: int) -> Scene:
    rng = np.random.default_rng(seed)
    return Scene(rng, Stage(rng, (960, 600)))


class Thrower:
    """Like any player, it sees the dice and the scoreboard. It keeps what the scoreboard says, so it follows undos."""

    def __init__(self, scene: Scene, view: Callable[[], View]) -> None:
        self._scene, self._view = scene, view
        self._move: HandMove | None = None
        self._kept_at_last_throw: Dice = ()
        self._kept_before: dict[int, Dice] = {}  # by the throw's id

    @property
    def moving(self) -> bool:
        return self._move is not None

    def possible_moves(self) -> list[HandMove]:
        game = self._view().game
        if self._move or not game or game.phase is Phase.OVER or game.paused:
            return []
        moves = [HandMove.THROW, HandMove.GENTLE, HandMove.CUP, HandMove.THROW_OUT]
        if game.throw and game.turn.points and not (game.question or game.turn.waiting or game.turn.hot_dice):
            moves += [HandMove.TURN] if game.throw.held else [HandMove.HOLD, HandMove.TURN]
        return moves

    def ask(self, move: HandMove) -> None:
        if move not in self.possible_moves():
            raise RefusedError("The hand cannot do that now.", "demo_move")
        self._move = move

    def frames(self) -> Iterator[Frame]:
        """The move that was asked for, or else a moment of stillness."""
        move, game = self._move, self._view().game
        if game and game.throw:
            self._kept_before.setdefault(game.throw.id, self._kept_at_last_throw)
        if not move:
            yield from self._scene.wait(IDLE_S)
            return
        if game:
            yield from self._play(move, game)
        yield from self._scene.wait(AFTER_MOVE_S)
        self._move = None

    def live(self, stop: Event) -> Iterator[Frame]:
        """Paced like life. A slow computer gets slow motion, since here the dice can wait."""
        shown_t, shown_at = self._scene.t, time.monotonic()
        while True:
            for frame in self.frames():
                if stop.wait(max(0, frame.t - shown_t - (time.monotonic() - shown_at))):
                    return
                shown_t, shown_at = frame.t, time.monotonic()
                yield frame

    def _play(self, move: HandMove, game: GameView) -> Iterator[Frame]:
        scene, count, again = self._scene, game.turn.dice_to_roll, bool(game.turn.waiting)
        if move in (HandMove.HOLD, HandMove.TURN):
            yield from scene.keep(self._to_keep(game) + ((1,) if move is HandMove.TURN else ()))
            return
        if not again:
            kept = self._to_keep(game)
            yield from scene.keep(kept) if kept else scene.gather()
            self._kept_at_last_throw = kept
        if move is HandMove.CUP:
            yield from scene.cup(count, again=again)
        else:
            yield from scene.throw(count, out=move is HandMove.THROW_OUT, gentle=move is HandMove.GENTLE, again=again)

    def _to_keep(self, game: GameView) -> Dice:
        """All the dice that should lie in the hold corner for the next throw."""
        if not (game.throw and game.turn.points) or game.turn.hot_dice:
            return ()
        # The hand never saw a typed throw, so 1s stand in for what was kept from it.
        earlier = (*self._kept_before[game.throw.id], *[1] * game.rules.dice)[: game.rules.dice - game.throw.count]
        return (*earlier, *compress(game.throw.dice, game.throw.scoring))
