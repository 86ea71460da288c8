"""The Table's last inputs, from a checkpoint on. The Table acts on nothing else, so they repeat its decisions."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from firmware.reports.footage import Footage
from firmware.reports.play import Entry, HistoryEdited, PictureRef, Play
from zonk_table.base.errors import RefusedError
from zonk_table.game.log import Step
from zonk_table.referee.observation import Observation
from zonk_table.storage.games import read_steps
from zonk_table.storage.rows import StoredGame
from zonk_table.storage.store import Store
from zonk_table.table.checkpoint import Checkpoint
from zonk_table.table.inputs import Input, Observed, Photo, Request, Tick
from zonk_table.table.listener import Listener
from zonk_table.table.table import Options
from zonk_table.view.encoding import Json, to_json
from zonk_table.view.notices import notices_of
from zonk_table.view.table import View

REPORT_S = 20.0
CHECKPOINT_EVERY_S = 1.0
# There is no checkpoint while a move waits. Should a script keep one waiting for ever, the journal must not grow.
MOST_ENTRIES_A_STRETCH = 10_000


@dataclass(frozen=True, slots=True)
class _Stretch:
    """A checkpoint with the game's log at that time, and all that came before the next one."""

    checkpoint: Checkpoint
    game: StoredGame
    entries: list[Entry] = field(default_factory=list)
    decided: list[Step] = field(default_factory=list)


class Journal(Listener):
    """It holds no picture: those go to the `footage`. `since` is the time at which a report would begin."""

    def __init__(self, store: Store, checkpoint: Callable[[], Checkpoint | None], footage: Footage) -> None:
        self._store, self._checkpoint, self._footage = store, checkpoint, footage
        self._stretches: deque[_Stretch] = deque()
        self._history_edits = store.history_edits
        self._picture: tuple[Callable[[], bytes], PictureRef] | None = None
        self.since = 0.0

    def took(self, given: Input) -> None:
        stretches = self._stretches
        self._note_history_edits(given.t)
        if stretches and len(stretches[-1].entries) > MOST_ENTRIES_A_STRETCH:
            stretches.clear()
        # A checkpoint takes a moment, which the main loop can spare better than the watcher's thread.
        if not stretches or (isinstance(given, Tick) and given.t - stretches[-1].checkpoint.t >= CHECKPOINT_EVERY_S):
            self._begin_stretch()
        if stretches:
            stretches[-1].entries.append(self._without_pictures(given))
        while len(stretches) > 1 and stretches[1].checkpoint.t <= given.t - REPORT_S:
            stretches.popleft()
        self.since = stretches[0].checkpoint.t if stretches else given.t

    def stepped(self, step: Step, view: View) -> None:
        if self._stretches:
            self._stretches[-1].decided.append(step)

    def play(self, options: Options, now: float) -> Play:
        """Call this with the Table locked."""
        if not self._stretches:
            raise RefusedError("The table has recorded nothing yet; try again in a moment.", "nothing_recorded")
        self._note_history_edits(now)
        first = self._stretches[0]
        return Play(
            checkpoint=first.checkpoint,
            game_id=first.game.row.id if first.game.row else None,
            steps=read_steps(first.game, self._store.renames),
            entries=[entry for stretch in self._stretches for entry in stretch.entries],
            decided=[notice for stretch in self._stretches for step in stretch.decided for notice in decisions(step)],
            button_rules=options.rules(),
            seat_buttons=options.seat_buttons,
            dice_cup=options.dice_cup,
        )

    def _begin_stretch(self) -> None:
        if checkpoint := self._checkpoint():
            if seen := checkpoint.tray.observation:
                tray = replace(checkpoint.tray, observation=self._with_picture_ref(seen, checkpoint.t))
                checkpoint = replace(checkpoint, tray=tray)
            self._stretches.append(_Stretch(checkpoint, self._store.latest_rows))

    def _note_history_edits(self, t: float) -> None:
        edits, self._history_edits = self._store.history_edits - self._history_edits, self._store.history_edits
        if edits and self._stretches:
            self._stretches[-1].entries.extend([HistoryEdited(t)] * edits)

    def _without_pictures(self, given: Input) -> Input:
        if isinstance(given, Observed):
            return replace(given, observation=self._with_picture_ref(given.observation, given.t))
        if isinstance(given, Request) and given.photo:
            return replace(given, photo=Photo(b""))
        return given

    def _with_picture_ref(self, seen: Observation, t: float) -> Observation:
        """Several looks at one rest share a picture."""
        if not self._picture or self._picture[0] is not seen.picture:
            self._picture = seen.picture, PictureRef(t)
            self._footage.add_picture(t, seen)
        return replace(seen, picture=self._picture[1])


def decisions(step: Step) -> list[Json]:
    return [to_json(notice) for notice in notices_of(step)]
