"""What the Table knows of the tray. It puts each observation to the referee, with what the game expects."""

from dataclasses import asdict

from zonk_table.game.expectation import expectation
from zonk_table.game.scoring import Dice
from zonk_table.game.state import Phase, State
from zonk_table.referee.observation import Activity, Observation
from zonk_table.referee.referee import Referee
from zonk_table.referee.ruling import Ruling
from zonk_table.table.inputs import InputTime, Photo


def follows_tray(state: State | None) -> bool:
    """Whether dice in the tray mean anything to the game."""
    return state is not None and state.phase is not Phase.OVER and not state.paused


class TrayState:
    """`baseline` rises whenever the dice that lie in the tray must not be taken for a throw."""

    def __init__(self, referee: Referee, time: InputTime) -> None:
        self.baseline = 0
        self.activity = Activity.STILL
        self.offer: Dice | None = None
        self.offered_at = time.t
        self._referee, self._time = referee, time
        self._observation: Observation | None = None
        self._unaccounted = False  # dice have come to rest since the game last heard of any

    @property
    def throw_under_way(self) -> bool:
        return self._referee.under_way(self.activity)

    def new_baseline(self) -> None:
        self.baseline += 1
        self.activity, self.offer, self._observation = Activity.STILL, None, None
        self._unaccounted = False
        self._referee.reset()

    def judge(self, observation: Observation, state: State) -> Ruling:
        if self._observation:
            known = {die.id for die in self._observation.dice}
            self._unaccounted |= any(die.id not in known for die in observation.dice)
        self._observation = observation
        return self._noted(self._referee.judge(observation, expectation(state)))

    def stop_waiting(self, state: State) -> Ruling:
        return self._noted(self._referee.stop_waiting(expectation(state)))

    def count(self, state: State) -> Ruling:
        return self._noted(self._referee.count(expectation(state)))

    def passed_over(self, *, game_changed: bool) -> Observation | None:
        """Returns the observation, once, if dice moved and nothing was counted, so that the status line can say so."""
        seen, unaccounted = self._observation, self._unaccounted and not game_changed
        decided = seen is not None and seen.settled and not self._referee.under_way(Activity.STILL)
        self._unaccounted = unaccounted and not decided
        return seen if unaccounted and decided else None

    def follow(self, state: State) -> None:
        """The game has changed: an offer stands only while its dice could still be the throw."""
        if self.offer and len(self.offer) not in expectation(state).plausible:
            self.offer = None

    def photo(self, ruling: Ruling) -> Photo | None:
        """The picture behind a ruling, with the dice that were read in it."""
        if not (seen := ruling.seen or self._observation) or seen.picture is bytes:  # it has no picture
            return None
        dice = [[die.x, die.y, die.value] for die in seen.dice if not die.hidden]
        marks = [asdict(mark) for mark in ruling.marks]
        return Photo(seen.picture, {"die_px": seen.die_px, "sure": seen.sure, "dice": dice, "marks": marks})

    def _noted(self, ruling: Ruling) -> Ruling:
        if ruling.offer != self.offer:
            self.offer, self.offered_at = ruling.offer, self._time.t
        return ruling
