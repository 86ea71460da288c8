"""What the table asks when it is unsure, and what each answer does."""

from dataclasses import dataclass
from enum import StrEnum

from zonk_table.base.errors import MalformedError, RefusedError
from zonk_table.game import cheating, turns
from zonk_table.game import events as e
from zonk_table.game.findings import Doubt, DoubtfulThrow, Throw
from zonk_table.game.scoring import best_keep, keeps
from zonk_table.game.state import Phase, State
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
    return _about(state, state.doubt) if state.doubt and state.asking else None


def next_thrower(state: State) -> int:
    """Who is likeliest to have thrown all the dice too early: the next player who is at the table."""
    present = [player for player in state.active if not state.players[player].away] or state.active
    return min(present, key=lambda player: (player - state.turn.player - 1) % len(state.players))


def see_throw(draft: Draft, found: Throw) -> None:
    """A throw that the camera saw is never refused for its number of dice: that becomes a question."""
    counts = turns.lawful_counts(draft.state)
    if not turns.play_throw(draft, found, counts):
        doubt = Doubt.TOO_MANY if len(found.dice) > max(counts) else Doubt.MISSING
        ask(draft, DoubtfulThrow(doubt, found.dice) if found.sure else DoubtfulThrow(doubt, (), found.dice))


def ask(draft: Draft, found: DoubtfulThrow) -> None:
    state = draft.state
    turns.require_play(state, roll_off=True)
    if state.roll_off and found.doubt is Doubt.MISSING:
        return
    dice, seen = found.dice, len(found.dice) + len(found.guessed)
    if _play_has_gone_on(state, found):
        draft.add(e.ThrowQueued(dice + found.guessed, not found.guessed, draft.picture))
        return
    if state.doubt and state.dice_lacking and seen <= state.dice_lacking:
        dice, count = state.waiting_dice + dice, state.doubt.count
    else:
        least = seen + (found.doubt is Doubt.MISSING)
        count = min((count for count in turns.lawful_counts(state) if count >= least), default=state.dice_due)
    draft.add(e.Asked(draft.id, found.doubt, dice, found.guessed, count, found.left_tray, draft.picture))


def play_queued(draft: Draft, queued: e.ThrowQueued) -> None:
    if draft.state.phase is Phase.PLAYING and not draft.state.paused:
        draft.picture = queued.picture
        see_throw(draft, Throw(queued.dice, sure=queued.sure))


def answer(draft: Draft, question_id: int, given: str) -> None:
    state = draft.state
    question = open_question(state)
    if not question or question.id != question_id:
        raise RefusedError("That question is no longer open.", "no_question")
    if given not in question.options:
        raise MalformedError(f"option must be one of {', '.join(question.options)}.")
    asked = state.doubt
    if state.undecided:
        cheating.judge(draft, state.undecided.judged.challenger, guilty=given == Option.GUILTY)
        if asked and _all_the_dice_too_early(state, asked) and not draft.state.doubt:
            _count_for_next(draft, asked, next_thrower(state))  # The verdict has ended the turn.
    elif asked:
        turns.require_play(state, roll_off=True)
        waits = given in (Option.IN_HAND, Option.THROW_AGAIN) and bool(state.waiting_dice)
        draft.add(e.Answered(given, waits))
        draft.picture = asked.picture
        if given == Option.BANK_AND_PASS:
            turns.bank(draft)
            _count_for_next(draft, asked, next_thrower(state))
        elif given == Option.OUT_OF_TURN:
            turns.foul(draft, next_thrower(state), e.Reason.OUT_OF_TURN)
        elif given in (Option.COUNT, Option.OUT_OF_TRAY):
            count_as_seen(draft, asked, out=given == Option.OUT_OF_TRAY)


def count_as_seen(draft: Draft, asked: e.Asked, *, out: bool = False) -> None:
    dice = (asked.dice + asked.guessed)[: asked.count]
    turns.throw(draft, dice, asked.count, out=out, sure=not asked.guessed)


def scores(state: State, asked: e.Asked) -> bool:
    return bool(best_keep((asked.dice + asked.guessed)[: asked.count], state.rules).points)


def _play_has_gone_on(state: State, found: DoubtfulThrow) -> bool:
    """Whether the players have overlooked the open question, and this is the throw after the one that it is about."""
    asked, seen = state.doubt, len(found.dice + found.guessed)
    wrong_number = found.doubt in (Doubt.MISSING, Doubt.TOO_MANY) and not found.left_tray
    if not (asked and state.asking and wrong_number) or state.roll_off or seen <= state.dice_lacking:
        return False
    if seen == state.rules.dice and asked.doubt is not Doubt.TOO_MANY:
        return True
    dice = asked.dice + asked.guessed
    return any(seen == max(asked.count, len(dice)) - len(keep.dice) for keep in keeps(dice, state.rules))


def _all_the_dice_too_early(state: State, asked: e.Asked) -> bool:
    all_the_dice = len(asked.dice + asked.guessed) == state.rules.dice > asked.count
    return asked.doubt is Doubt.TOO_MANY and all_the_dice and not state.roll_off


def _count_for_next(draft: Draft, asked: e.Asked, thrower: int) -> None:
    """The throw counts only if the turn has really come to its thrower, who may have owed a Z instead."""
    if draft.state.turn.player == thrower:
        play_queued(draft, e.ThrowQueued(asked.dice + asked.guessed, not asked.guessed, asked.picture))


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
            if _all_the_dice_too_early(state, asked):
                name, zonk = state.players[next_thrower(state)].name, Option.OUT_OF_TURN
                text = f"That was all the dice. Did {name} throw out of turn, or will you throw again?"
                if state.bankable:
                    bank = likely = Option.BANK_AND_PASS
                    text = f"That was all the dice. Bank and count it for {name}, call it out of turn, or throw again?"
    return Question(asked.id, asked.doubt, state.turn.player, text, bank, zonk, likely, others)
