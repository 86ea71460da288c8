"""Turning presses into moves at the right moment: some wait for the dice, and some for a seat to be named."""

from dataclasses import dataclass, replace

from zonk_table.buttons import meanings as buttons
from zonk_table.buttons.gestures import SEAT_BUTTONS
from zonk_table.buttons.meanings import Meaning
from zonk_table.errors import RefusedError
from zonk_table.game import actions as a
from zonk_table.game import events as e
from zonk_table.game.log import Source, Step
from zonk_table.game.questions import Option, open_question
from zonk_table.game.rules import Rules
from zonk_table.game.state import State
from zonk_table.scorer import Scorer

QUESTION_AGE_S = 1.0
NAMING_S = 2.0
DICE_WAIT_S = 6.0
# For this long after a Z, a bare ZONK is someone calling that same Z.
ECHO_S = {Source.CAMERA: 8.0, Source.PHONE: 4.0, Source.BUTTON: 2.0, Source.TIMER: 4.0}
# For this long after a throw, naming someone else as the offender says that the throw was theirs.
STRAY_S = 15.0
_NEVER = float("-inf")


@dataclass(frozen=True, slots=True)
class _Waiting:
    """`turn` is the length of the sheet when the button went down: the press is for that turn and no other."""

    meant: Meaning
    t: float
    turn: int
    naming: bool
    named: int | None = None


class Presses:
    def __init__(self, scorer: Scorer, rules: Rules, *, seat_buttons: bool) -> None:
        self._scorer = scorer
        self._rules = rules
        self._seat_buttons = seat_buttons
        self.waiting: _Waiting | None = None
        self._asked_at = self._thrown_at = self._echo_until = _NEVER

    def note(self, step: Step, now: float) -> None:
        for event in step.events:
            match event:
                case e.Asked() | e.Judged() | e.Undone():
                    self._asked_at = now
                case e.Thrown():
                    self._thrown_at, self._echo_until = now, _NEVER
                case e.Zonked():
                    self._echo_until = now + ECHO_S[step.source]
                case e.Started():
                    self.waiting, self._echo_until = None, _NEVER

    def press(self, button: str, t: float) -> None:
        scorer, waiting = self._scorer, self.waiting
        if waiting and waiting.naming and button in SEAT_BUTTONS:
            named = buttons.player_at(scorer.require_game().state, SEAT_BUTTONS.index(button))
            if named is None:
                raise RefusedError("Nobody plays at that seat.")
            self._wait(replace(waiting, naming=False, named=named))
            return
        meant = buttons.meaning(scorer.state, button)
        if waiting and meant is not Meaning.NOTHING:
            if meant is Meaning.UNDO:
                self._wait(None)
            elif meant is not waiting.meant:
                self._carry_out(waiting)
                self.press(button, t)
            return
        self._act(meant, button, t)

    def hold(self, button: str) -> None:
        state = self._scorer.require_game().state
        action: a.Action = a.Close(unfinished=True) if button == "bank" else a.Pause(not state.paused)
        if button in SEAT_BUTTONS:
            seat = SEAT_BUTTONS.index(button)
            player = buttons.player_at(state, seat)
            joins = a.Join(buttons.seat_name(seat), seat)
            action = joins if player is None else a.Away(player, not state.players[player].away)
        self._scorer.play([action], Source.BUTTON)

    def tick(self, now: float, *, dice_moving: bool) -> None:
        if not (waiting := self.waiting) or (waiting.naming and now - waiting.t < NAMING_S):
            return
        if not dice_moving or waiting.meant is Meaning.CHALLENGE or now - waiting.t >= DICE_WAIT_S:
            self._carry_out(waiting)

    def _act(self, meant: Meaning, button: str, t: float) -> None:
        scorer = self._scorer
        seats = frozenset(scorer.view.lobby["seats"] if scorer.view.lobby else ())
        match meant:
            case Meaning.START:
                if len(seats) == 1:
                    raise RefusedError("A game needs two players.")
                scorer.start(buttons.new_game(seats, scorer.state, self._rules), Source.BUTTON)
            case Meaning.STEP_PLAYERS | Meaning.TAKE_SEAT | Meaning.CLEAR_SEATS:
                seats = buttons.gathered(seats, meant, button)
                scorer.announce(lobby={"seats": sorted(seats)} if seats else None)
            case Meaning.BANK | Meaning.FOUL | Meaning.CHALLENGE:
                naming = self._seat_buttons and meant is not Meaning.BANK
                self._wait(_Waiting(meant, t, len(scorer.require_game().state.sheet), naming))
            case Meaning.GO_ON | Meaning.SAY_FOUL:
                question = open_question(scorer.require_game().state)
                if question and t - self._asked_at >= QUESTION_AGE_S:
                    option = question.bank if meant is Meaning.GO_ON else question.zonk
                    scorer.play([a.Answer(question.id, option)], Source.BUTTON)
            case Meaning.UNDO:
                scorer.play([a.Undo()], Source.BUTTON)
            case Meaning.RESUME:
                scorer.play([a.Pause(paused=False)], Source.BUTTON)

    def _wait(self, waiting: _Waiting | None) -> None:
        self.waiting = waiting
        naming = None
        if waiting and waiting.naming:
            naming = "zonk" if waiting.meant is Meaning.FOUL else "cheat"
            self._scorer.sound("naming")
        self._scorer.announce(naming=naming)

    def _carry_out(self, waiting: _Waiting) -> None:
        self._wait(None)
        if action := self._action(waiting, self._scorer.require_game().state):
            self._scorer.play([action], Source.BUTTON)

    def _action(self, waiting: _Waiting, state: State) -> a.Action | None:
        if waiting.meant is Meaning.CHALLENGE:
            return a.Challenge(waiting.named)
        same_turn, question = waiting.turn == len(state.sheet), open_question(state)
        if waiting.meant is Meaning.BANK:
            if question and question.bank is Option.BANK_AND_PASS:
                return a.Answer(question.id, question.bank)  # the bank came first, and the next player was quick
            return a.Bank() if same_turn and not question else None
        echo = not same_turn or waiting.t < self._echo_until
        if waiting.named is None:
            return None if echo or question else buttons.called_foul(state, None, fresh_throw=False)
        if echo and state.sheet and state.sheet[-1].player == waiting.named:
            return None
        return buttons.called_foul(state, waiting.named, fresh_throw=waiting.t - self._thrown_at < STRAY_S)
