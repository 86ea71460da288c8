"""The game in play and its one way of changing: decide, write to disk, and only then show."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from zonk_table.base.errors import RefusedError, StorageError
from zonk_table.game import actions as a
from zonk_table.game import events as e
from zonk_table.game import log
from zonk_table.game.corrections import still_told
from zonk_table.game.decide import decide, start
from zonk_table.game.log import Game, Source, Step
from zonk_table.game.state import State
from zonk_table.game.timers import Timer, next_timer, timer_kind
from zonk_table.referee.ruling import Mark
from zonk_table.storage.store import Store
from zonk_table.table.inputs import InputTime, Photo
from zonk_table.view.game import GameView, game_view
from zonk_table.view.notices import headline_of


class GameSession:
    """`shown` is the public part of `game`, and `version` rises with every public change.

    A fault, an offer and a timer are shown but not saved, so after a restart the same version would show something
    else. Each write therefore says whether its version `shows_unsaved` things, and if so a restart takes the next.
    """

    def __init__(self, store: Store, time: InputTime, version: int, timer: Timer | None) -> None:
        self._store, self._time = store, time
        self.version, self.timer = version, timer
        self._played_version = version  # the one that first showed the newest public step
        self._unsaved_photos: dict[int, Photo] = {}
        self._show(store.latest, game_view(store.latest) if store.latest else None)

    @property
    def state(self) -> State | None:
        return self.game.state if self.game else None

    def require_game(self) -> Game:
        if not self.game:
            raise RefusedError("No game has been started.", "no_game")
        return self.game

    def has_moved_on(self, version: int) -> bool:
        """Whether there has been play since `version`. A fault or an offer raises the version, but is not play."""
        return not self._played_version <= version <= self.version

    def start(self, game: a.Start, source: Source, *, shows_unsaved: bool) -> Step:
        step_id, written = self.version + 1, []
        if self.game and not self.game.state.closed:
            closing = Step(step_id, source, (e.Closed(),))
            written.append((log.advance(self.game, closing), closing))
        step = Step(step_id, source, tuple(start(game)))
        self._commit([*written, (log.begin(self._store.index.shown.last_game + 1, step), step)], shows_unsaved)
        return step

    def play(
        self, actions: Sequence[a.Action], source: Source, photo: Photo | None, *, shows_unsaved: bool
    ) -> Step | None:
        """Makes one step of all the actions, or raises and changes nothing. None says that they had no effect."""
        game = self.require_game()
        step_id = self.version + 1
        picture = step_id if photo else None
        step, after = Step(step_id, source, ()), game
        for action in actions:
            events = (
                _undo(game, action, picture)
                if isinstance(action, a.Undo)
                else decide(after.state, action, step_id, picture)
            )
            if events:
                step = replace(step, events=(*step.events, *events))
                after = log.advance(game, step)
        if not step.events:
            return None
        self._commit([(after, step)], shows_unsaved, photo)
        return step

    def save_photos(self) -> None:
        """Encoding is slow, so this is called without the Table's lock, by one thread at a time."""
        for picture_id, photo in self._unsaved_photos.copy().items():
            try:
                self._store.pictures.put(picture_id, photo.encoded(), photo.reading)
            finally:
                del self._unsaved_photos[picture_id]

    def picture(self, picture_id: int) -> bytes | None:
        photo = self._unsaved_photos.get(picture_id)
        return photo.encoded() if photo else self._store.pictures.get(picture_id)

    def raise_version(self) -> None:
        """For a change that is no part of the game, and so must show even when the disk has failed."""
        self.version += 1
        with suppress(StorageError):
            self._store.write(self.version, shows_unsaved=True, games=[])

    def try_disk(self) -> None:
        """Raises StorageError if the disk still cannot be written, even with the oldest pictures out of the way."""
        self._store.pictures.make_room()
        self._store.write(self.version + 1, shows_unsaved=True, games=[])

    def reload(self) -> None:
        """The stored games have been edited."""
        before, game = self.game, self._store.latest
        self._show(game, game_view(game) if game else None)
        self.version += 1
        if not (before and game and before.id == game.id):
            self._played_version = self.version

    def _commit(self, written: list[tuple[Game, Step]], shows_unsaved: bool, photo: Photo | None = None) -> None:
        game, step = written[-1]
        # Built first, so that a game which cannot be shown is never saved.
        shown = self.shown if step.hidden else game_view(game)
        version = self.version if step.hidden else step.id
        self._store.write(version, shows_unsaved=shows_unsaved or bool(timer_kind(game.state)), games=written)
        if photo:
            self._unsaved_photos[step.id] = photo
        self._show(game, shown)
        if not step.hidden:
            self.version = self._played_version = version

    def _show(self, game: Game | None, shown: GameView | None) -> None:
        self.game, self.shown = game, shown
        self.timer = next_timer(self.timer, game, self._time.t)
        # The marks are kept with the question's picture, so that they outlive a restart and return with an undo.
        picture = shown.question.picture if shown and shown.question else None
        photo = self._unsaved_photos.get(picture) if picture else None
        reading = photo.reading if photo else self._store.pictures.reading(picture) if picture else None
        self.marks = tuple(Mark(**mark) for mark in (reading or {}).get("marks", ()))


def _undo(game: Game, undo: a.Undo, picture: int | None) -> list[e.Event]:
    if not (game.undoable and game.previous):
        raise RefusedError("The game is closed." if game.state.closed else "There is nothing to undo.", "no_undo")
    thrown = [event.picture for event in game.undoable.events if isinstance(event, e.Thrown) and event.picture]
    undone = e.Undone(headline_of(game.undoable).type, thrown[0] if thrown else picture)
    # A pad that has gone, perhaps with its phone's seat, must not come back unseen.
    gone = [e.Padded(0)] if game.previous.state.turn.pad and not game.state.turn.pad else []
    return [undone, *still_told(game.previous.state, game.state, keep_secret=not undo.by_script), *gone]
