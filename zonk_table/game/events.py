"""What the log remembers. Each event carries its outcome, so replaying it never scores again.

These class and field names are the stored format. The release before cannot read a new event or field, so adding one
raises FORMAT in zonk_table/storage/rows.py, once a release. A new field needs a default that makes old games replay
as they did. Renaming or removing anything needs a migration. tests/promises opens the games of each release.
"""

from enum import StrEnum

from msgspec import Struct

from zonk_table.game.findings import Doubt, DoubtfulThrow, Finding, SetAside, Throw
from zonk_table.game.rules import Rules
from zonk_table.game.scoring import Dice


class Reason(StrEnum):
    NO_SCORE = "no_score"
    OUT_OF_TRAY = "out_of_tray"
    OUT_OF_TURN = "out_of_turn"
    ABSENT = "absent"
    CHEATING = "cheating"
    WRONG_CHALLENGE = "wrong_challenge"
    CORRECTED = "corrected"


class Event(Struct, frozen=True, forbid_unknown_fields=True):
    """An unknown field is refused, or a damaged field's name would be passed over, and its default used."""


class Started(Event, frozen=True):
    names: tuple[str, ...]
    seats: tuple[int, ...]
    rules: Rules


class RollOffCalled(Event, frozen=True):
    players: tuple[int, ...]


class RollOffMoved(Event, frozen=True):
    player: int


class TurnBegan(Event, frozen=True):
    player: int


class Thrown(Event, frozen=True):
    """`count` dice were thrown; any that `dice` leaves out scored nothing. With `out`, one left the tray."""

    id: int
    player: int
    dice: Dice
    count: int
    kept: Dice = ()
    points: int = 0
    out: bool = False
    sure: bool = True
    picture: int | None = None
    typed: bool = False


class Held(Event, frozen=True):
    """The last throw now counts as `dice` for `points`; untouched, it would have given `true_points`.

    `shown` is what the camera saw set aside, scoring or not. It is empty for a hold that the camera did not see.
    """

    player: int
    dice: Dice
    points: int
    true_points: int
    sure: bool = True
    picture: int | None = None
    shown: Dice = ()


class HoldConfirmed(Event, frozen=True):
    """The camera is now sure of the dice that it saw set aside. Like a pad, this is not public."""


class TurnedDieCalled(Event, frozen=True):
    player: int


class Padded(Event, frozen=True):
    points: int


class StillTold(Event, frozen=True):
    """A move was taken back, but the false amount that the turn has told stays `padded`.

    If that move `banked` the turn, the last throw stays as secret as the bank made it.
    """

    padded: int
    banked: bool = False


class Banked(Event, frozen=True):
    """With `passed`, nobody asked for the bank: the next player threw the dice."""

    player: int
    points: int
    passed: bool = False


class BankTakenBack(Event, frozen=True):
    """The dice were snatched and not passed, so the turn that was banked goes on."""


class Zonked(Event, frozen=True):
    player: int
    reason: Reason
    penalty: int = 0


class FoulOwed(Event, frozen=True):
    player: int
    reason: Reason


class TargetMoved(Event, frozen=True):
    """Only to be announced: the `StandingChanged` beside it holds the new target."""

    target: int


class StandingChanged(Event, frozen=True):
    """The game's outcome so far, which follows from the sheet."""

    target: int
    winner: int | None = None
    last_round: bool = False


class Asked(Event, frozen=True):
    """A throw of `count` dice is in doubt. `dice` were read for sure, and `guessed` are the others in the tray.

    When the question is about the number of dice, `found` keeps any doubt that the camera had as well.
    """

    id: int
    doubt: Doubt
    dice: Dice
    guessed: Dice
    count: int
    left_tray: bool = False
    picture: int | None = None
    found: DoubtfulThrow | None = None


class DoubtCorrected(Event, frozen=True):
    """The players say what the dice of the throw in doubt show."""

    player: int
    dice: Dice
    guessed: Dice = ()
    picture: int | None = None


class Queued(Event, frozen=True):
    """One finding, which waits behind the open question. With `again`, it has waited behind an earlier one too.

    Whatever closes a question empties the queue, and the same step then plays each finding or queues it again.
    """

    throw: Throw | None = None
    doubtful: DoubtfulThrow | None = None
    set_aside: SetAside | None = None
    picture: int | None = None
    again: bool = False

    @classmethod
    def of(cls, found: Finding, picture: int | None, *, again: bool = False) -> "Queued":
        """Each kind of finding has a field of its own, since the stored form does not name its class."""
        return cls(
            found if isinstance(found, Throw) else None,
            found if isinstance(found, DoubtfulThrow) else None,
            found if isinstance(found, SetAside) else None,
            picture,
            again,
        )

    @property
    def finding(self) -> Finding:
        return self.throw or self.doubtful or self.set_aside or SetAside(())


class ThrowQueued(Event, frozen=True):
    """Formats 1 and 2 had this for `Queued`, and kept only the newest throw."""

    dice: Dice
    sure: bool = True
    picture: int | None = None


class Answered(Event, frozen=True):
    """With `waits`, the throw in doubt stays open for the dice it lacks."""

    option: str
    waits: bool = False


class Judged(Event, frozen=True):
    """`guilty` is None while the players decide. A challenger of None is the table's CHEAT button.

    With `stays_open`, play goes on beside an undecided challenge. In the first release, the next throw ended it.
    `entry` is the turn's place on the sheet, if it was banked by passing and the next turn has begun.
    """

    id: int
    player: int
    challenger: int | None
    guilty: bool | None
    stays_open: bool = False
    entry: int | None = None


class Amended(Event, frozen=True):
    """The sheet's entry number `entry` is rewritten: to a Z if there is a `reason`. It stands in row `round`."""

    entry: int
    player: int
    points: int
    reason: Reason | None = None
    penalty: int = 0
    round: int | None = None


class PenaltyChanged(Event, frozen=True):
    """An earlier entry was rewritten, so this Z has become the third in a row, or is no longer that."""

    entry: int
    penalty: int


class ThrowTakenBack(Event, frozen=True):
    """The last throw and all that it caused are struck out, to be replaced by `dice` if there are any."""

    player: int
    dice: Dice = ()
    picture: int | None = None


class Paused(Event, frozen=True):
    paused: bool


class WentAway(Event, frozen=True):
    player: int
    away: bool


class Joined(Event, frozen=True):
    name: str
    seat: int


class Returned(Event, frozen=True):
    player: int
    seat: int


class Left(Event, frozen=True):
    player: int


class Closed(Event, frozen=True):
    pass


class Undone(Event, frozen=True):
    """Takes back the last public step. The log handles it; it is the one event that `apply` never sees."""

    what: str
    picture: int | None = None
