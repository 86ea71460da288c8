"""From gestures to what the players ask for. Some requests take two presses, so this remembers the first."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto

from zonk_table.base.errors import RefusedError
from zonk_table.buttons import meanings
from zonk_table.buttons.gestures import Gesture, Touch
from zonk_table.buttons.names import Button
from zonk_table.game import actions as a
from zonk_table.game import events as e
from zonk_table.game.log import Source, Step
from zonk_table.game.questions import Question, open_question
from zonk_table.game.rules import Rules
from zonk_table.game.state import State
from zonk_table.game.timers import protect_challenge_time
from zonk_table.game.turns import require_play

# A press that began sooner than this after a question was not meant as its answer.
QUESTION_AGE_S = 1.0
# ZONK and CHEAT wait this long for a seat button.
NAMING_S = 2.0
# After BANK or ZONK has been held, the other of the two confirms it for this long.
CONFIRM_S = 6.0
# For this long after a Z, ZONK alone or with that player's seat is someone calling that same Z.
SAME_ZONK_S = {Source.CAMERA: 8.0, Source.PHONE: 4.0, Source.BUTTON: 2.0, Source.TIMER: 4.0}
# For this long after passing the dice has banked a turn, BANK is the late press of the player who passed them.
SAME_BANK_S = 2.5
# For this long after a throw, naming someone else as the offender says that the throw was theirs.
STRAY_THROW_S = 15.0
_LONG_AGO = -1e9  # JSON has no infinity


class Command(Enum):
    """What the buttons can ask for that is no move in the game."""

    PAIR = auto()
    SHUT_DOWN = auto()
    ALREADY_BANKED = auto()


@dataclass(frozen=True, slots=True)
class Call:
    """A press of BANK, ZONK or CHEAT at time `t`. What BANK and ZONK do is decided once the dice are at rest.

    `entries` is the length of the sheet at the press, and `named` the player whose seat button followed.
    """

    button: Button
    t: float
    entries: int
    named: int | None = None


@dataclass(frozen=True, slots=True)
class PressMemory:
    """The seats taken for the next game, and what has happened in the game that changes what a press means."""

    lobby: frozenset[int] = frozenset()
    asked_at: float = _LONG_AGO
    thrown_at: float = _LONG_AGO
    same_zonk_until: float = _LONG_AGO
    same_bank_until: float = _LONG_AGO
    question_overlooked: bool = False


Wish = a.Action | a.Start | Call | Command


class Presses:
    """Without `seat_buttons`, ZONK and CHEAT wait for no seat. `held` is BANK or ZONK while it awaits confirming.

    A hold's wish waits in `on_release` until its button is let go, so a button that sticks does nothing.
    """

    def __init__(
        self, rules: Rules, chosen_rules: Callable[[], Rules | None], memory: PressMemory, *, seat_buttons: bool
    ) -> None:
        self.memory = memory
        self.held: Button | None = None
        self.on_release: dict[Button, Wish] = {}
        self._rules, self._chosen_rules, self._seat_buttons = rules, chosen_rules, seat_buttons
        self._naming: Call | None = None
        self._confirm_by = _LONG_AGO

    @property
    def naming(self) -> Button | None:
        """ZONK or CHEAT, while it waits for a seat button."""
        return self._naming.button if self._naming else None

    @property
    def prompts(self) -> tuple[Button | None, ...]:
        """Each thing that may be waiting for a second button, or for a release."""
        return self.naming, self.held, *self.on_release

    def follow(self, step: Step, now: float) -> None:
        """Notes a public step of the game. Play that goes on shows that nobody meant to end it."""
        memory, self.held = replace(self.memory, lobby=frozenset(), same_bank_until=_LONG_AGO), None
        for event in step.events:
            match event:
                case e.Asked() | e.Judged() | e.Undone():
                    memory = replace(memory, asked_at=now)
                case e.Thrown():
                    memory = replace(memory, thrown_at=now, same_zonk_until=_LONG_AGO)
                case e.Zonked():
                    memory = replace(memory, same_zonk_until=now + SAME_ZONK_S[step.source])
                case e.Banked(passed=True):
                    memory = replace(memory, same_bank_until=now + SAME_BANK_S)
                case e.Queued(set_aside=None):
                    memory = replace(memory, question_overlooked=True)
                case e.Started():
                    memory, self._naming, self.on_release = PressMemory(), None, {}
        self.memory = memory

    def tick(self, now: float) -> list[tuple[Button, Wish]]:
        """A press of ZONK or CHEAT that no seat button has followed in time."""
        if now >= self._confirm_by:
            self.held = None
        return self.stop_naming() if self._naming and now - self._naming.t >= NAMING_S else []

    def stop_naming(self) -> list[tuple[Button, Wish]]:
        call, self._naming = self._naming, None
        return [(call.button, _complete(call))] if call else []

    def take(self, gesture: Gesture, state: State | None, now: float) -> list[tuple[Button, Wish]]:
        """What a gesture asks for, in order, each with the button that asked. Raises RefusedError."""
        button = gesture.button
        due = self.on_release.pop(button, None)
        if gesture.touch is Touch.LET_GO:
            return [(button, due)] if due else []
        if gesture.touch is Touch.STUCK:
            self.held = None if self.held is button else self.held
            return []
        if gesture.touch is Touch.CHORD:
            return [(button, Command.PAIR)]
        if gesture.touch is Touch.HOLD:
            if wish := self._long_press(button, state, now):
                self.on_release[button] = wish
            return []
        playing = state if state and not state.closed else None
        # Players are counted in brisk taps. Any other quick second press is a slip of the finger.
        if gesture.touch is Touch.REPEAT and (playing or button is not Button.ZONK):
            return []
        held, self.held = self.held, None
        if {held, button} == {Button.BANK, Button.ZONK}:
            return [(button, a.Close(unfinished=True) if held is Button.BANK else Command.SHUT_DOWN)]
        if button is Button.BANK and gesture.t < self.memory.same_bank_until:
            self.memory = replace(self.memory, same_bank_until=_LONG_AGO)  # a second press is the next player's
            return [(button, Command.ALREADY_BANKED)]

        earlier = []
        if state and (call := self._naming):
            if button.seat is not None:
                if (named := meanings.player_at(state, button.seat)) is None:
                    raise RefusedError("Nobody plays at that seat.", "empty_seat")
                self._naming = replace(call, named=named)
            if button is call.button:
                return []
            earlier = self.stop_naming()
            if button is Button.UNDO:
                return []
        wish = self._in_game(gesture, playing) if playing else self._in_lobby(button, state)
        return [*earlier, (button, wish)] if wish else earlier

    def action_for(self, call: Call, state: State, *, offer: bool) -> a.Action:
        """What BANK or ZONK does, now that the dice are at rest. Raises RefusedError."""
        if call.button is Button.BANK:
            return a.Count() if offer and not state.bankable else a.Bank()
        just_zonked = call.entries != len(state.sheet) or call.t < self.memory.same_zonk_until
        same_call = just_zonked and state.sheet and call.named in (None, state.sheet[-1].player)
        if same_call or (call.named is None and meanings.follows_zonk(state)):
            raise RefusedError("That turn has already ended.", "turn_ended")
        if call.named is None and open_question(state):
            raise RefusedError("The table's question must be answered first.", "question_open")
        return meanings.called_foul(state, call.named, fresh_throw=call.t - self.memory.thrown_at < STRAY_THROW_S)

    def _long_press(self, button: Button, state: State | None, now: float) -> Wish | None:
        if not state or state.closed:
            if button is Button.ZONK:
                return Command.SHUT_DOWN
            raise RefusedError("No game has been started.", "no_game")
        if button not in (Button.BANK, Button.ZONK):
            return meanings.held_action(state, button)
        if button is Button.BANK:
            protect_challenge_time(state)
        # An elbow can hold a button, so ending the game or switching off takes a second one.
        self.held, self._confirm_by = button, now + CONFIRM_S
        return None

    def _in_lobby(self, button: Button, last: State | None) -> Wish | None:
        if button is Button.BANK:
            return meanings.new_game(self.memory.lobby, last, self._rules, self._chosen_rules())
        self.memory = replace(self.memory, lobby=meanings.lobby_after(self.memory.lobby, button))
        return None

    def _in_game(self, press: Gesture, state: State) -> Wish | None:
        button = press.button
        if button.seat is not None:
            return None
        if button is Button.UNDO:
            return a.Undo()
        if button is Button.BANK and state.paused:
            return a.Pause(paused=False)
        if button is not Button.CHEAT:  # a challenge can be made at any time
            if not state.paused and (question := open_question(state)):
                return self._answer(press, question, state)
            protect_challenge_time(state)
            require_play(state, roll_off=True)
        call = Call(button, press.t, len(state.sheet))
        if button is Button.BANK or not self._seat_buttons:
            return _complete(call)
        self._naming = call
        return None

    def _answer(self, press: Gesture, question: Question, state: State) -> a.Answer | None:
        """BANK says "no foul, go on", and ZONK says "foul"."""
        if press.button is Button.BANK and state.queued_throws and self.memory.question_overlooked:
            # Whoever has played on is likelier to mean a bank than an answer.
            self.memory = replace(self.memory, question_overlooked=False)
            raise RefusedError("Throws are waiting for an answer. BANK again gives it.", "throws_wait")
        option = question.bank if press.button is Button.BANK else question.zonk
        return a.Answer(question.id, option) if press.t - self.memory.asked_at >= QUESTION_AGE_S else None


def _complete(call: Call) -> Wish:
    return a.Challenge(call.named) if call.button is Button.CHEAT else call
