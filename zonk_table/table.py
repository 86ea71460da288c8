"""The one object that takes every input, from every thread, one at a time."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from enum import Enum
from threading import Condition

from zonk_table.buttons.gestures import Gesture, Gestures, Touch
from zonk_table.buttons.presses import Presses
from zonk_table.errors import RefusedError, StorageError, ZonkError
from zonk_table.game import actions as a
from zonk_table.game import events as e
from zonk_table.game import log
from zonk_table.game.findings import Expectation
from zonk_table.game.log import Source, Step
from zonk_table.game.rules import PRESETS, Rules
from zonk_table.game.state import Phase, State
from zonk_table.game.turns import lawful_counts
from zonk_table.referee.observation import Observation
from zonk_table.referee.referee import Referee
from zonk_table.scorer import Photo, Scorer
from zonk_table.storage.store import Store
from zonk_table.view.game import View, game_json, public_pictures
from zonk_table.view.notices import Json

EXPORT_FORMAT = 1
STORAGE_RETRY_S = 3.0
# A timer that runs out while dice are moving gives them this long to be read.
DICE_GRACE_S = 5.0
# After these, what lies in the tray no longer follows from what the camera saw.
_NEW_BASELINE = (e.Started, e.Undone, e.ThrowTakenBack, e.Paused)


class _Seat(Enum):
    ANY = "any"


ANY_SEAT = _Seat.ANY


class Table:
    """`rules` are for games started from the buttons. Without `seat_buttons`, ZONK and CHEAT wait for no seat.

    `baseline` rises whenever the dice now lying in the tray must not be taken for a throw.
    """

    def __init__(
        self,
        store: Store,
        clock: Callable[[], float] = time.monotonic,
        *,
        rules: Rules = PRESETS["zonk"],
        seat_buttons: bool = True,
    ) -> None:
        self.now = clock
        self.baseline = 0
        self.when_paired: Callable[[], object] = lambda: None
        self.when_shutdown: Callable[[], object] = lambda: None
        self.when_stepped: Callable[[Step], object] = lambda _: None
        self.photograph: Callable[[], bytes | None] = lambda: None
        self._store = store
        self._changed = Condition()
        self._scorer = Scorer(store, clock, self._stepped)
        self._presses = Presses(self._scorer, rules, seat_buttons=seat_buttons)
        self._gestures = Gestures()
        self._referee = Referee()
        self._dice_moving = False
        self._retry_at = 0.0

    @property
    def view(self) -> View:
        return self._scorer.view

    @property
    def press_waits(self) -> bool:
        return self._presses.waiting is not None

    def wait(self, version: int, timeout: float) -> View:
        with self._changed:
            self._changed.wait_for(lambda: self.view.version != version, timeout)
            return self.view

    def start(self, body: object) -> Json:
        game = a.parse_start(body)
        with self._turn():
            self._scorer.start(game, Source.PHONE)
            return self.view.game or {}

    def act(self, body: object, seat: int | _Seat | None = ANY_SEAT) -> Json:
        """`seat` is the player that the asking phone has claimed; only that player's tally is its to move."""
        action, version = a.parse_action(body), a.optional_number(body, "version")
        photo = self.photograph() if isinstance(action, a.Roll | a.Undo) else None
        with self._turn():
            self._scorer.require_game()
            if version not in (None, self.view.version):
                raise RefusedError("The game has moved on since you saw it.", "stale")
            if isinstance(action, a.Pad) and not isinstance(seat, _Seat):
                if seat is None:
                    raise RefusedError("Only a phone that has claimed a seat can move the tally.", "not_your_turn")
                action = replace(action, player=seat)
            self._scorer.play([action], Source.PHONE, Photo(photo) if photo else None)
            if isinstance(action, a.Roll):
                self._forget_tray()
            return self.view.game or {}

    def see(self, sighting: Observation, baseline: int | None = None) -> None:
        """`baseline` is what it was when the watcher began to look; a sighting from before a change is dropped."""
        with self._turn():
            state = self._scorer.state
            if not state or state.phase is Phase.OVER or state.paused or baseline not in (None, self.baseline):
                return
            seen = [a.Seen(finding) for finding in self._referee.judge(sighting, _expectation(state)).findings]
            photo = Photo(sighting.jpeg, _reading(sighting)) if sighting.jpeg else None
            # A failed disk is on show already, and a finding that the rules refuse must not cost the next one.
            for first in range(len(seen)):
                with suppress(RefusedError, StorageError):
                    self._scorer.play(seen[first:], Source.CAMERA, photo)
                    break

    def watching(self, busy: bool) -> None:
        """While the watcher is `busy`, a press waits for the throw."""
        self._dice_moving = busy

    def edge(self, button: str, down: bool, t: float) -> None:
        with self._turn():
            self._gestured(self._gestures.edge(button, down, t))
            self._tick_presses(t)

    def tick(self) -> None:
        with self._turn():
            now = self.now()
            self._gestured(self._gestures.tick(now))
            self._tick_presses(now)
            failed = any(fault["name"] == "storage" for fault in self.view.faults)
            if failed and now >= self._retry_at:
                self._retry_at = now + STORAGE_RETRY_S
                self._scorer.retry_storage()
            timer = self._scorer.timer
            if timer and not failed and now >= timer.deadline + (DICE_GRACE_S if self._dice_moving else 0):
                with suppress(StorageError):
                    self._scorer.play(_time_is_up(self._scorer.require_game().state), Source.TIMER)

    def fault(self, name: str, text: str | None) -> None:
        with self._turn():
            if name == "camera" and text:
                self._dice_moving = False
                self._forget_tray()
            self._scorer.fault(name, text)

    def picture(self, picture_id: int) -> bytes | None:
        game = self.view.game
        return self._store.pictures.get(picture_id) if game and picture_id in public_pictures(game) else None

    def history(self, before: int | None = None, limit: int = 20) -> list[Json]:
        with self._changed:
            return self._store.history(before, limit, self._scorer.game)

    def standings(self) -> list[Json]:
        with self._changed:
            return self._store.standings()

    def names(self) -> list[str]:
        playing = [player["name"] for player in (self.view.game or {}).get("players", ())]
        return playing + [row["name"] for row in self.standings() if not a.name_is_taken(row["name"], playing)]

    def export(self, game_id: int) -> Json | None:
        with self._changed:
            if not (steps := self._store.steps(game_id)):
                return None
            (row,) = self.history(game_id + 1, 1)
        return {"format": EXPORT_FORMAT, "started": row["started"]} | game_json(log.replay(game_id, steps))

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._changed:
            version = self.view.version
            try:
                yield
            finally:
                if self.view.version != version:
                    self._changed.notify_all()

    def _stepped(self, step: Step) -> None:
        self._presses.note(step, self.now())
        if any(isinstance(event, _NEW_BASELINE) for event in step.events) or self._scorer.require_game().state.paused:
            self._forget_tray()
        self.when_stepped(step)

    def _forget_tray(self) -> None:
        self.baseline += 1
        self._referee.reset()

    def _gestured(self, gestures: list[Gesture]) -> None:
        for gesture in gestures:
            with self._refusals_sounded():
                if gesture.touch is Touch.CHORD:
                    self.when_paired()
                elif gesture.touch is Touch.PRESS:
                    self._presses.press(gesture.button, gesture.t)
                elif gesture.button == "zonk":
                    self.when_shutdown()
                else:
                    self._presses.hold(gesture.button)

    def _tick_presses(self, now: float) -> None:
        with self._refusals_sounded():
            self._presses.tick(now, dice_moving=self._dice_moving or self._referee.waiting)

    @contextmanager
    def _refusals_sounded(self) -> Iterator[None]:
        try:
            yield
        except ZonkError:
            self._scorer.sound("refused")


def _expectation(state: State) -> Expectation:
    last, standing = state.turn.throws[-1] if state.turn.throws else None, state.standing_dice
    lacking = (state.doubt.count - len(standing),) if state.doubt and standing else ()
    counts = tuple(dict.fromkeys((*lacking, *lawful_counts(state))))
    if not last:
        return Expectation(state.rules, counts, bool(state.roll_off), standing=standing)
    return Expectation(state.rules, counts, False, last.thrown.dice, last.kept, standing)


def _reading(sighting: Observation) -> Json:
    dice = [[die.x, die.y, die.value] for die in sighting.dice if not die.hidden]
    return {"die_px": sighting.die_px, "sure": sighting.sure, "dice": dice}


def _time_is_up(state: State) -> list[a.Action]:
    if state.phase is Phase.OVER:
        return [a.Close()]
    absent = a.Foul(state.turn.player, e.Reason.ABSENT)
    # After a whole round with nobody there, the game waits instead of filling the sheet with Zs.
    others = len(state.active) - 1
    deserted = sum(entry.reason is e.Reason.ABSENT for entry in state.sheet[-others:]) == others
    return [absent, a.Pause(paused=True)] if deserted and not state.standing.last_round else [absent]
