"""What the table asks when it is unsure, and what each answer does."""

from dataclasses import dataclass
from enum import StrEnum

from zonk_table.errors import MalformedError, RefusedError
from zonk_table.game import cheating, turns
from zonk_table.game import events as e
from zonk_table.game.findings import Doubt, DoubtfulThrow
from zonk_table.game.scoring import best_keep
from zonk_table.game.state import State
from zonk_table.game.turns import Draft, dice_text


class Option(StrEnum):
    IN_HAND = "in_hand"
    THROW_AGAIN = "throw_again"
    COUNT = "count"
    OUT_OF_TRAY = "out_of_tray"
    OUT_OF_TURN = "out_of_turn"
    BANK_AND_PASS = "bank_and_pass"
    INNOCENT = "innocent"
    GUILTY = "guilty"


@dataclass(frozen=True, slots=True)
class Question:
    """`bank` is the answer that says "no foul, go on", and `zonk` the one that says "foul"."""

    id: int
    kind: str
    text: str
    bank: Option
    zonk: Option
    likely: Option
    others: tuple[Option, ...] = ()

    @property
    def options(self) -> list[Option]:
        return list(dict.fromkeys((self.bank, self.zonk, *self.others)))


def open_question(state: State) -> Question | None:
    if state.verdict and state.verdict.judged.guilty is None:
        judged = state.verdict.judged
        text = f"I am not sure of what I saw. Did {state.players[judged.player].name} turn a die?"
        return Question(judged.id, "verdict", text, Option.INNOCENT, Option.GUILTY, Option.INNOCENT)
    return _about(state, state.doubt) if state.doubt and state.asking else None


def ask(draft: Draft, found: DoubtfulThrow) -> None:
    state = draft.state
    if state.roll_off and found.doubt is Doubt.MISSING:
        return
    dice, seen = found.dice, len(found.dice) + len(found.guessed)
    if state.doubt and (standing := state.standing_dice) and seen <= state.doubt.count - len(standing):
        dice, count = standing + dice, state.doubt.count
    else:
        least = seen + (found.doubt is Doubt.MISSING)
        count = min((count for count in turns.lawful_counts(state) if count >= least), default=state.dice_due)
    draft.add(e.Asked(draft.id, found.doubt, dice, found.guessed, count, found.left_tray, draft.picture))


def answer(draft: Draft, question_id: int, given: str) -> None:
    state = draft.state
    question = open_question(state)
    if not question or question.id != question_id:
        raise RefusedError("That question is no longer open.", "no_question")
    if given not in question.options:
        raise MalformedError(f"option must be one of {', '.join(question.options)}.")
    if state.verdict and question.kind == "verdict":
        cheating.judge(draft, state.verdict.judged.challenger, guilty=given == Option.GUILTY)
    elif asked := state.doubt:
        turns.require_play(state, roll_off=True)
        waits = given in (Option.IN_HAND, Option.THROW_AGAIN) and bool(state.standing_dice)
        draft.add(e.Answered(given, waits))
        draft.picture = asked.picture
        if given == Option.BANK_AND_PASS:
            _bank_and_pass(draft, asked)
        elif given == Option.OUT_OF_TURN:
            turns.foul(draft, state.next_player, e.Reason.OUT_OF_TURN)
        elif given in (Option.COUNT, Option.OUT_OF_TRAY):
            count_as_seen(draft, asked, out=given == Option.OUT_OF_TRAY)


def count_as_seen(draft: Draft, asked: e.Asked, *, out: bool = False) -> None:
    dice = (asked.dice + asked.guessed)[: asked.count]
    turns.throw(draft, dice, asked.count, out=out, sure=not asked.guessed)


def scores(state: State, asked: e.Asked) -> bool:
    return bool(best_keep((asked.dice + asked.guessed)[: asked.count], state.rules).points)


def _bank_and_pass(draft: Draft, asked: e.Asked) -> None:
    next_player = draft.state.next_player
    turns.bank(draft)
    if draft.state.standing.winner is None and draft.state.turn.player == next_player:
        turns.throw(draft, asked.dice + asked.guessed, draft.state.rules.dice, sure=not asked.guessed)


def _about(state: State, asked: e.Asked) -> Question:
    dice = asked.dice + asked.guessed
    countable = 0 < len(dice) <= asked.count
    foul = Option.THROW_AGAIN if state.roll_off else Option.OUT_OF_TRAY
    bank, zonk, likely = Option.THROW_AGAIN, foul, Option.THROW_AGAIN
    others: tuple[Option, ...] = (Option.THROW_AGAIN, Option.COUNT) if countable else (Option.THROW_AGAIN,)
    match asked.doubt:
        case Doubt.MISSING:
            seen = f"only {dice_text(len(dice))}" if dice else "no dice"
            text = f"I can see {seen}. Did one leave the tray, or is it still in the hand?"
            bank, likely, others = Option.IN_HAND, foul if asked.left_tray else Option.IN_HAND, others[1:]
        case Doubt.COCKED:
            text = "A die is not lying flat. Throw it again."
        case Doubt.UNREADABLE | Doubt.PLACED:
            read = " ".join(map(str, sorted(dice)))
            text = f"Was that a throw of {read}?" if countable else "I cannot read these dice. Throw them again."
            if countable and (state.roll_off or scores(state, asked)):
                bank = likely = Option.COUNT
            elif countable:
                zonk = Option.COUNT
                likely = Option.COUNT if asked.doubt is Doubt.UNREADABLE else Option.THROW_AGAIN
        case Doubt.TOO_MANY:
            text = f"That was more than the {dice_text(asked.count)} due. Throw again?"
            if len(dice) == state.rules.dice > asked.count and not state.roll_off:
                zonk = Option.OUT_OF_TURN
                if state.bankable:
                    bank = likely = Option.BANK_AND_PASS
                    text = f"That was all the dice. Bank, and count it for {state.players[state.next_player].name}?"
    return Question(asked.id, asked.doubt, text, bank, zonk, likely, others)
