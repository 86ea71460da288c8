"""Plays frames and presses on a Table, on the footage's clock and as fast as they can be read."""

from collections import deque
from collections.abc import Iterable, Sequence

from firmware.runtime.watching import Watching
from vision.frame import Frame
from vision.soundness import Soundness
from vision.watcher import Watcher
from zonk_table.buttons.names import Button
from zonk_table.game.actions import Answer
from zonk_table.referee.referee import Referee
from zonk_table.storage.store import Store
from zonk_table.table.listener import Listener
from zonk_table.table.table import Options, Table

PRESS_S = 0.05
TICK_S = 0.1


class Playback:
    """`t` is the time that the `table` reads. With `answer_likely`, each question takes its likely answer at once."""

    def __init__(
        self,
        store: Store,
        watcher: Watcher,
        *,
        soundness: Soundness | None = None,
        referee: Referee | None = None,
        options: Options | None = None,
        listeners: Sequence[Listener] = (),
        answer_likely: bool = False,
    ) -> None:
        self.t = 0.0
        self.table = Table(store, lambda: self.t, referee=referee, options=options, listeners=listeners)
        self._watching = Watching(self.table, watcher, soundness)
        self._answer_likely = answer_likely
        self._presses: deque[tuple[float, Button]] = deque()

    def play(self, frames: Iterable[Frame], presses: Iterable[tuple[float, Button]] = ()) -> None:
        """Presses that come after the last frame are kept for the next call, or for `finish`."""
        self._presses = deque(sorted([*self._presses, *presses], key=lambda press: press[0]))
        for frame in frames:
            self._advance(frame.t)
            self._watching.see(frame)
            self._tick()

    def press(self, button: Button) -> None:
        """A short press that ends now."""
        self.table.edge(button, True, self.t - PRESS_S)
        self.table.edge(button, False, self.t)
        self._tick()

    def finish(self) -> None:
        """The footage has ended. Time runs on until every press has had its effect."""
        self._watching.finish()
        self._tick()
        while self._presses or self.table.has_unfinished_move:
            self._advance(self.t + TICK_S if self.table.has_unfinished_move else self._presses[0][0])
            self._tick()

    def _advance(self, t: float) -> None:
        while self._presses and self._presses[0][0] <= t:
            pressed_at, button = self._presses.popleft()
            self.t = max(self.t, pressed_at)
            self.press(button)
        self.t = max(self.t, t)

    def _tick(self) -> None:
        table = self.table
        table.tick()
        question = table.view.game.question if table.view.game else None
        if self._answer_likely and question and not table.has_unfinished_move:
            table.submit(Answer(question.id, question.likely))
