"""What the table asks when it is unsure, and what each answer does."""

from dataclasses import dataclass
from enum import StrEnum

from zonk_table.base.errors import MalformedError, RefusedError
from zonk_table.game import cheating, sightings, turns
from zonk_table.game import events as e
from zonk_table.game.findings import Doubt, Throw
from zonk_table.game.scoring import Dice
from zonk_table.game.sightings import all_the_dice_too_early, scores
from zonk_table.game.state import Phase, State
from zonk_table.game.turns import Draft, dice_text


class Option(StrEnum):
    IN_HAND = "in_hand"
    THROW_AGAIN = "throw_again"
    COUNT = "count"
    OUT_OF_TRAY = "out_of_tray"
    OUT_OF_TURN = "out_of_turn"
    BANK_AND_PASS = "bank_and_pass"
    ZONK_AND_PASS = "zonk_and_pass"
    INNOCENT = "innocent"
    GUILTY = "guilty"


@dataclass(frozen=True, slots=True)
class Question:
    """`bank` is the answer that says "no foul, go on", and `zonk` the one that says "foul".

    `kind` is the doubt, or "verdict". `player` is whose throw or turn the question is about.
    """

    id: int
    kind: str
    player: int
    text: str
    bank: Option
    zonk: Option
    likely: Option
    others: tuple[Option, ...] = ()

    @property
    def options(self) -> list[Option]:
        return list(dict.fromkeys((self.bank, self.zonk, *self.others)))


def open_question(state: State) -> Question | None:
    if state.undecided:
        judged = state.undecided.judged
        text = f"I am not sure of what I saw. Did {state.players[judged.player].name} turn a die?"
        return Question(judged.id, "verdict", judged.player, text, Option.INNOCENT, Option.GUILTY, Option.INNOCENT)
    return _about(state, state.doubt) if state.doubt and state.asking and state.phase is not Phase.OVER else None


def next_thrower(state: State) -> int:
    """Who is likeliest to have thrown all the dice too early: the next player who is at the table."""
    present = [player for player in state.active if not state.players[player].away] or state.active
    return min(present, key=lambda player: (player - state.turn.player - 1) % len(state.players))


def unkept_dice(state: State) -> Dice:
    """The scoring dice that were thrown again, when that is what the question is about."""
    asked = state.doubt
    return state.unkept(sightings.finding_of(asked).size) if asked and asked.doubt is Doubt.TOO_FEW_KEPT else ()


def answer(draft: Draft, question_id: int, given: str) -> None:
    state = draft.state
    question = open_question(state)
    if not question or question.id != question_id:
        raise RefusedError("That question is no longer open.", "no_question")
    if given not in question.options:
        raise MalformedError(f"option must be one of {', '.join(question.options)}.")
    asked = state.doubt
    if state.undecided:
        verdict = state.undecided
        cheating.judge(draft, verdict.turn, verdict.judged.challenger, guilty=given == Option.GUILTY)
    elif asked:
        turns.require_play(state, roll_off=True)
        waits = given in (Option.IN_HAND, Option.THROW_AGAIN) and bool(state.waiting_dice)
        draft.add(e.Answered(given, waits))
        if given in (Option.BANK_AND_PASS, Option.ZONK_AND_PASS):
            turns.end_missed_turn(draft, banked=given == Option.BANK_AND_PASS)
            draft.picture = asked.picture
            # The answer says that the dice were thrown, so that is not asked again.
            found = Throw(asked.dice + asked.guessed, sure=not asked.guessed) if _placed(asked) else None
            sightings.see(draft, found or sightings.finding_of(asked))
        elif given == Option.OUT_OF_TURN:
            turns.foul(draft, next_thrower(state), e.Reason.OUT_OF_TURN)
        elif given in (Option.COUNT, Option.OUT_OF_TRAY):
            sightings.count_as_seen(draft, asked, out=given == Option.OUT_OF_TRAY)


def _placed(asked: e.Asked) -> bool:
    return asked.found is not None and asked.found.doubt is Doubt.PLACED


def _about(state: State, asked: e.Asked) -> Question:
    dice = asked.dice + asked.guessed
    countable = 0 < len(dice) <= asked.count and asked.doubt not in sightings.WRONG_NUMBER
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
        case Doubt.TOO_FEW_KEPT if unkept := " and the ".join(map(str, unkept_dice(state))):
            text, zonk = f"The {unkept} had to be kept too. Throw {dice_text(asked.count)} again.", Option.THROW_AGAIN
        case Doubt.TOO_MANY if all_the_dice_too_early(state, asked):
            name, zonk = state.players[next_thrower(state)].name, Option.OUT_OF_TURN
            text = f"That was all the dice. Did {name} throw out of turn, or will you throw again?"
            others = (Option.THROW_AGAIN, Option.ZONK_AND_PASS)
            if state.bankable:
                text = f"That was all the dice. Bank and count it for {name}, call it out of turn, or throw again?"
                others = (Option.BANK_AND_PASS, *others)
                bank = likely = Option.THROW_AGAIN if _placed(asked) else Option.BANK_AND_PASS
        case _:
            text = f"That was more than the {dice_text(asked.count)} due. Throw again?"
    # Players who have gone on with another number of dice took this throw as it lay, or as a Z.
    next_size = state.queued_throws[0].size if state.queued_throws else None
    if countable and scores(state, asked) and next_size not in (None, asked.count):
        bank, likely, others = Option.COUNT, likely if asked.left_tray else Option.COUNT, (bank, *others)
    elif asked.doubt is Doubt.MISSING and next_size == state.rules.dice and not scores(state, asked):
        likely = foul
    return Question(asked.id, asked.doubt, state.turn.player, text, bank, zonk, likely, others)
