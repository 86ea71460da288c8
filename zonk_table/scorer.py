"""The current game and its one way of changing: decide, write to disk, and only then show."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from zonk_table.errors import RefusedError, StorageError
from zonk_table.game import actions as a
from zonk_table.game import events as e
from zonk_table.game import log
from zonk_table.game.decide import decide, start
from zonk_table.game.log import Game, Source, Step
from zonk_table.game.questions import open_question
from zonk_table.game.state import Phase, State
from zonk_table.storage.store import Store
from zonk_table.view.game import View, cue_of, game_json
from zonk_table.view.notices import Json, headline

CLOSE_AFTER_S = 30.0


@dataclass(frozen=True, slots=True)
class Photo:
    jpeg: bytes
    reading: Json | None = None


@dataclass(frozen=True, slots=True)
class Timer:
    """It runs on for as long as `cause` stays the same."""

    kind: str
    deadline: float
    cause: object


class Scorer:
    """Not thread-safe: the Table takes turns for it. `when_stepped` hears of each public step once it is on disk."""

    def __init__(self, store: Store, clock: Callable[[], float], when_stepped: Callable[[Step], None]) -> None:
        self._store = store
        self._clock = clock
        self._when_stepped = when_stepped
        self._cues = 0
        self.game = store.latest
        self.timer: Timer | None = None
        self.timer = self._timer_for(self.game)
        self.view = View(store.version, faults=[{"name": "backup", "text": store.notice}] if store.notice else [])
        self._show(game=self.game and game_json(self.game))

    @property
    def state(self) -> State | None:
        return self.game.state if self.game else None

    def require_game(self) -> Game:
        if not self.game:
            raise RefusedError("No game has been started.", "no_game")
        return self.game

    def start(self, game: a.Start, source: Source) -> None:
        step_id, written = self.view.version + 1, []
        if self.game and not self.game.state.closed:
            closing = Step(step_id, source, (e.Closed(),))
            written.append((log.advance(self.game, closing), closing))
        step = Step(step_id, source, tuple(start(game)))
        self._commit([*written, (log.begin(self.game.id + 1 if self.game else 1, step), step)])

    def play(self, actions: Sequence[a.Action], source: Source, photo: Photo | None = None) -> None:
        """All of the actions as one step, or none of them."""
        game = self.require_game()
        step_id = self.view.version + 1
        picture = step_id if photo else None
        step, after = Step(step_id, source, ()), game
        for action in actions:
            events = (
                _undo(game, picture) if isinstance(action, a.Undo) else decide(after.state, action, step_id, picture)
            )
            if events:
                step = replace(step, events=(*step.events, *events))
                after = log.advance(game, step)
        if step.events:
            if photo:
                self._store.pictures.put(step_id, photo.jpeg, photo.reading)
            self._commit([(after, step)])

    def fault(self, name: str, text: str | None) -> None:
        others = [fault for fault in self.view.faults if fault["name"] != name]
        faults = [*others, {"name": name, "text": text}] if text else others
        self.announce(faults=sorted(faults, key=lambda fault: fault["name"]))

    def announce(self, **parts: object) -> None:
        """Shows something that is no part of the game, and so must show even when the disk has failed."""
        if any(getattr(self.view, name) != value for name, value in parts.items()):
            self._show(version=self.view.version + 1, **parts)
            with suppress(StorageError):
                self._store.write(self.view.version, passing=True, games=[])

    def sound(self, name: str) -> None:
        self._cues += 1
        self.view = replace(self.view, cue=(self._cues, name))

    def retry_storage(self) -> None:
        with suppress(StorageError):
            self._store.write(self.view.version + 1, passing=True, games=[])
            self.fault("storage", None)

    def _commit(self, written: list[tuple[Game, Step]]) -> None:
        game, step = written[-1]
        timer = self._timer_for(game)
        stale = ("storage", "backup") if isinstance(step.events[0], e.Started) else ("storage",)
        faults = [fault for fault in self.view.faults if fault["name"] not in stale]
        version = self.view.version if step.hidden else step.id
        shown = game_json(game)
        try:
            self._store.write(version, passing=bool(timer or self.view.faults), games=written)
        except StorageError as error:
            self.fault("storage", str(error))
            raise
        self.game, self.timer = game, timer
        if not step.hidden:
            self._show(version=version, game=shown, faults=faults, lobby=None)
            if cue := cue_of(shown):
                self.sound(cue)
            self._when_stepped(step)

    def _show(self, **parts: object) -> None:
        view = replace(self.view, **parts)  # type: ignore[arg-type]
        timer = self.timer and {"kind": self.timer.kind, "deadline": self.timer.deadline}
        game = view.game and view.game | {"version": view.version, "faults": view.faults, "timer": timer}
        self.view = replace(view, game=game)

    def _timer_for(self, game: Game | None) -> Timer | None:
        if not game or game.state.closed or game.state.paused or open_question(game.state):
            return None
        state = game.state
        if state.phase is Phase.OVER:
            kind, seconds = "close", CLOSE_AFTER_S
        elif state.phase is Phase.PLAYING and state.rules.turn_seconds and not (state.turn.throws or state.doubt):
            kind, seconds = "turn", state.rules.turn_seconds
        else:
            return None
        cause = (kind, game.id, len(state.sheet), state.turn.player, state.standing.winner)
        return self.timer if self.timer and self.timer.cause == cause else Timer(kind, self._clock() + seconds, cause)


def _undo(game: Game, picture: int | None) -> list[e.Event]:
    if not game.undoable:
        raise RefusedError("The game is closed." if game.state.closed else "There is nothing to undo.", "no_undo")
    thrown = [event.picture for event in game.undoable.events if isinstance(event, e.Thrown) and event.picture]
    return [e.Undone(headline(game.undoable)["type"], thrown[0] if thrown else picture)]
