"""Any inputs in any order, from buttons, phones and the camera at once."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.zonk_table.story import Story, ToldReferee
from zonk_table.base.errors import ZonkError
from zonk_table.buttons.names import Button
from zonk_table.game.findings import Doubt, DoubtfulThrow, SetAside, Throw
from zonk_table.referee.observation import Activity, Observation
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


class Failing(Listener):
    def stepped(self, step, view):
        raise RuntimeError("a listener's own fault")


def test_a_listener_that_raises_fails_no_move_and_deprives_no_other_listener(tmp_path, caplog):
    table = Story(tmp_path, listeners=[Failing(), journal := Journal(ToldReferee())])
    with table.store:
        table.start()
        assert table.bank(1, 2, 3, 3, 4, 6)["players"][0]["rounds"] == [100]
    assert len(journal.steps) == 3
    assert ["a listener's own fault" in record.exc_text for record in caplog.records] == [True]


def test_other_threads_play_on_during_a_slow_listener_or_encoding_and_all_is_told_in_order(tmp_path):
    def from_another_thread(action):
        with ThreadPoolExecutor(1) as thread:
            thread.submit(action).result(timeout=10)

    class Slow(Listener):
        def stepped(self, step, view):
            if view.game.players[0].rounds == (100,) and view.game.turn.points == 0:
                from_another_thread(lambda: table.throw(5, 2, 3, 3, 4, 6))

    def encode():
        from_another_thread(table.bank)
        return b"jpeg"

    table = Story(tmp_path, listeners=[Slow(), journal := Journal(ToldReferee())])
    with table.store:
        table.start()
        table.referee.findings = [Throw((1, 2, 3, 3, 4, 6))]
        table.table.see(Observation(table.now, (), picture=encode))
        assert (table.sheet("Ada"), table.points, table.store.pictures.get(2)) == ([100], 50, b"jpeg")
    assert [step.id for step in journal.steps] == [1, 2, 3, 4]
