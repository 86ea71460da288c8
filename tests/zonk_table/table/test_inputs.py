"""Any inputs in any order, from buttons, phones and the camera at once."""

from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.zonk_table.story import NOTHING, Story, ToldReferee
from zonk_table.base.errors import ZonkError
from zonk_table.buttons.names import Button
from zonk_table.game.findings import Doubt, DoubtfulThrow, SetAside, Throw
from zonk_table.referee.observation import Activity
from zonk_table.table.gate import LONGEST_WAIT_S
from zonk_table.table.inputs import Observed
from zonk_table.table.listener import Listener
from zonk_table.view.faults import Fault

FACES = st.lists(st.integers(1, 6), min_size=6, max_size=6).map(tuple)
PLAYER = st.integers(0, 2)
REQUESTS = st.one_of(
    st.fixed_dictionaries({"kind": st.sampled_from(["bank", "count", "undo", "pause", "resume", "close"])}),
    st.fixed_dictionaries({"kind": st.sampled_from(["challenge", "away", "leave"]), "player": PLAYER}),
    st.fixed_dictionaries({"kind": st.just("foul"), "player": PLAYER, "reason": st.just("absent")}),
)
MOVES = st.one_of(
    st.tuples(st.just("request"), REQUESTS),
    st.tuples(st.just("press"), st.tuples(st.sampled_from(list(Button)[:6]), st.sampled_from([0.1, 0.1, 0.1, 5.1]))),
    st.tuples(st.sampled_from(["throw", "throw", "offer", "short", "hold"]), FACES),
    st.tuples(st.just("activity"), st.sampled_from(Activity)),
    st.tuples(st.just("wait"), st.sampled_from([0.6, 2.1, 7])),
    st.tuples(st.just("fault"), st.sampled_from([None, "Unplugged."])),
)


class Journal(Listener):
    """Keeps each input, with what the referee had been told to say of it."""

    def __init__(self, referee):
        self.referee, self.inputs, self.steps = referee, [], []

    def took(self, given):
        self.inputs.append((given, self.referee.findings, self.referee.offer))

    def stepped(self, step, view):
        self.steps.append(step)


def make_move(table, kind, detail):
    dice = detail[: table.due] if kind in ("throw", "offer", "short", "hold") else None
    match kind:
        case "request":
            return table.submit(**detail)
        case "press":
            table.tap(*detail)
        case "throw":
            table.see(Throw(dice))
        case "offer":
            table.see(offer=dice)
        case "short":
            table.see(DoubtfulThrow(Doubt.MISSING, dice[1:]))
        case "hold":
            table.see(SetAside(dice[:2]))
        case "activity":
            table.table.activity(detail)
        case "wait":
            table.wait(detail)
        case "fault":
            table.table.fault(Fault.CAMERA, detail)
    return None


def journalled(folder):
    referee = ToldReferee()
    return Story(Path(folder), referee=referee, listeners=[journal := Journal(referee)]), journal


@settings(max_examples=25)
@given(st.lists(MOVES, min_size=10, max_size=40))
def test_every_request_is_answered_and_the_same_inputs_play_the_same_game(moves):
    with TemporaryDirectory() as one, TemporaryDirectory() as other:
        (table, journal), (copy, copied) = journalled(one), journalled(other)
        with table.store, copy.store:
            table.start("Ada", "Bo", "Cy", target=600, turn_seconds=10)
            replies = [reply for move in moves if (reply := make_move(table, *move))]
            table.wait(LONGEST_WAIT_S + 0.2)
            assert all(isinstance(reply.exception(timeout=0), ZonkError | None) for reply in replies)

            for taken, findings, offer in journal.inputs:
                if isinstance(taken, Observed):
                    copy.referee.findings, copy.referee.offer = findings, offer
                copy.table.take(taken)
            assert (copied.steps, copy.view) == (journal.steps, table.view)


def test_a_table_resumed_from_a_checkpoint_remembers_what_is_not_in_the_log(table):
    table.start(turn_seconds=30)
    table.see_throw(*NOTHING)
    table.see(offer=(1, 2, 2, 4, 5, 6))
    table.table.edge(Button.ZONK, True, table.now)
    before, checkpoint = table.game, table.table.checkpoint()
    table.store.close()
    table.open(resume=checkpoint)
    assert table.game == before
    table.table.edge(Button.ZONK, False, table.now + 0.1)
    assert table.table.checkpoint() is None
    table.wait(3)
    assert (table.sheet("Bo"), table.view.refusal.code) == ([], "turn_ended")
