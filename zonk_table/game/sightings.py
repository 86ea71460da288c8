"""What the camera's findings mean: whose throw it was, and whether it counts, is asked about, or waits."""

from collections.abc import Iterable
from dataclasses import replace

from zonk_table.game import cheating, turns
from zonk_table.game import events as e
from zonk_table.game.findings import Doubt, DoubtfulThrow, Finding, SetAside, Throw
from zonk_table.game.scoring import best_keep
from zonk_table.game.state import Phase, State
from zonk_table.game.turns import Draft

WRONG_NUMBER = (Doubt.TOO_MANY, Doubt.TOO_FEW_KEPT)


def see(draft: Draft, found: Finding) -> None:
    """Nothing is refused: a finding that cannot count yet becomes a question, or waits behind the open one."""
    state = draft.state
    if state.phase is Phase.OVER:
        return
    if isinstance(found, SetAside):
        if not state.doubt:
            cheating.see_set_aside(draft, found.dice, sure=found.sure)
        elif state.asking:
            draft.add(e.Queued.of(found, draft.picture, again=draft.catching_up))
    elif isinstance(found, DoubtfulThrow) and found.doubt in WRONG_NUMBER:
        # Only the rules know how many dice were due.
        see(draft, replace(found, doubt=Doubt.UNREADABLE) if found.guessed else Throw(found.dice))
    elif state.doubt and not state.roll_off:
        _after_doubt(draft, state.doubt, found)
    elif not state.roll_off or len(found.faces) == found.size > 0:  # in the roll-off, a lost die is just rolled again
        _new_throw(draft, found)


def catch_up(draft: Draft, queued: Iterable[e.Queued]) -> None:
    """Plays what has waited behind a question. If a throw raises a new one, the rest waits behind that."""
    draft.catching_up = True
    for each in queued:
        draft.picture = each.picture
        see(draft, each.finding)


def finding_of(asked: e.Asked) -> Throw | DoubtfulThrow:
    """The throw in doubt, as the camera would report it."""
    if asked.doubt in WRONG_NUMBER:
        return asked.found or Throw(asked.dice + asked.guessed, sure=not asked.guessed)
    return DoubtfulThrow(asked.doubt, asked.dice, asked.guessed, asked.left_tray, asked.count)


def all_the_dice_too_early(state: State, asked: e.Asked) -> bool:
    return finding_of(asked).size == state.rules.dice > asked.count and not state.roll_off


def count_as_seen(draft: Draft, asked: e.Asked, *, out: bool = False) -> None:
    picture, draft.picture = draft.picture, asked.picture
    turns.throw(draft, (asked.dice + asked.guessed)[: asked.count], asked.count, out=out, sure=not asked.guessed)
    draft.picture = picture


def scores(state: State, asked: e.Asked) -> bool:
    return bool(best_keep((asked.dice + asked.guessed)[: asked.count], state.rules).points)


def _after_doubt(draft: Draft, asked: e.Asked, found: Throw | DoubtfulThrow) -> None:
    """A throw that follows one in doubt. It settles an open question only if it can mean nothing else."""
    state, waiting = draft.state, draft.state.waiting_dice
    # Players can read a die that the camera cannot, so after that question they may simply have played on.
    may_settle = not state.queued_throws and not (state.asking and asked.doubt in (Doubt.UNREADABLE, Doubt.PLACED))
    thrown_again = found.size == asked.count < state.rules.dice and not all_the_dice_too_early(state, asked)
    if may_settle and waiting and found.size <= state.dice_lacking:
        draft.picture = draft.picture or asked.picture
        count = found.count and found.count + len(waiting)
        _count_or_ask(draft, replace(found, dice=waiting + found.dice, count=count), asked.count)
        return
    if not state.asking:
        # The players will not throw the die that the table waits for, so the throw counts as it lay.
        played_on = asked.doubt is Doubt.MISSING or _passes_dice(state, found)
        if played_on and found.size != asked.count and scores(state, asked):
            count_as_seen(draft, asked)
    elif may_settle and asked.doubt is Doubt.MISSING and asked.left_tray and _passes_dice(state, found):
        count_as_seen(draft, asked, out=True)
    elif not (may_settle and thrown_again and not waiting):
        draft.add(e.Queued.of(found, draft.picture, again=draft.catching_up))
        return
    _new_throw(draft, found)


def _passes_dice(state: State, found: Throw | DoubtfulThrow) -> bool:
    """Whether all the dice were thrown. Dice that may only have been put down end nobody's turn."""
    return found.size == state.rules.dice and (isinstance(found, Throw) or found.doubt is not Doubt.PLACED)


def _new_throw(draft: Draft, found: Throw | DoubtfulThrow) -> None:
    state = draft.state
    if (
        _passes_dice(state, found)
        and found.size not in turns.lawful_counts(state)
        and state.bankable
        and not state.doubt
    ):
        turns.bank(draft, passed=True)
    if (state := draft.state).phase is Phase.OVER:
        return
    counts = [count for count in turns.lawful_counts(state) if count >= found.size]
    if state.unkept(found.size):
        _ask(draft, Doubt.TOO_FEW_KEPT, found, state.dice_due)
    elif counts:
        _count_or_ask(draft, found, min(counts))
    else:
        _ask(draft, Doubt.TOO_MANY, found, state.dice_due)


def _count_or_ask(draft: Draft, found: Throw | DoubtfulThrow, count: int) -> None:
    """`count` dice should have been thrown, and no more were."""
    if isinstance(found, DoubtfulThrow):
        _ask(draft, found.doubt, found, count)
    elif len(found.dice) == count or (found.out and found.count in (None, count)):
        turns.throw(draft, found.dice, count, out=len(found.dice) < count, sure=found.sure)
    else:
        _ask(draft, Doubt.MISSING, found, count)


def _ask(draft: Draft, doubt: Doubt, found: Throw | DoubtfulThrow, count: int) -> None:
    if isinstance(found, Throw):
        dice, guessed = (found.dice, ()) if found.sure else ((), found.dice)
        found = DoubtfulThrow(
            Doubt.MISSING if len(found.dice) < found.size else doubt, dice, guessed, found.out, found.size
        )
    also = None if found.doubt is doubt else found
    draft.add(e.Asked(draft.id, doubt, found.dice, found.guessed, count, found.left_tray, draft.picture, also))
