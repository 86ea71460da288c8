"""What the watcher saw when the dice came to rest: the camera's only word to the game."""

from dataclasses import dataclass, field
from enum import StrEnum


class Zone(StrEnum):
    TRAY = "tray"
    HOLD = "hold"
    OUTSIDE = "outside"


class Activity(StrEnum):
    """What goes on in the tray now."""

    STILL = "still"
    HAND = "hand"
    ROLLING = "rolling"


class Arrival(StrEnum):
    """How a die came to lie where it does, since the sighting before."""

    STAYED = "stayed"
    SHIFTED = "shifted"  # knocked or pushed without being lifted; it keeps its id
    PLACED = "placed"  # appeared at rest, before any die rolled
    UNCOVERED = "uncovered"  # appeared at rest, while others rolled or since
    ROLLED = "rolled"  # seen moving clear of any hand


@dataclass(frozen=True, slots=True)
class SeenDie:
    """One die. Its `id` lasts until it is lifted, and `x, y` is the centre of its top face in the full picture.

    `travel` is how many die widths it was seen to roll. `rivals` are the other values that an unsure die might show.
    A `hidden` die is under a hand, and given as it was last seen.
    """

    id: int
    value: int
    x: float
    y: float
    zone: Zone = Zone.TRAY
    sure: bool = True
    flat: bool = True
    rivals: tuple[int, ...] = ()
    arrival: Arrival = Arrival.STAYED
    travel: float = 0.0
    hidden: bool = False


@dataclass(frozen=True, slots=True)
class Observation:
    """Every die in view at one rest.

    It is `sure` when every die in the tray is, and nothing else there might be a die. `jpeg` is the whole picture.
    `covered`: a hand over the tray may hide dice. `glimpsed`: dice may have rolled where they could not be followed.
    `escaped`: something rolled out of the tray and was not found. `settled`: the tray has been still for so long that
    no more dice are on their way. An unsettled sighting is always followed by another, even if nothing moves.
    """

    t: float
    dice: tuple[SeenDie, ...]
    sure: bool = True
    jpeg: bytes = field(default=b"", repr=False)
    die_px: float = 60.0
    covered: bool = False
    glimpsed: bool = False
    escaped: bool = False
    settled: bool = True

    def picture(self) -> bytes:
        """The whole picture as a JPEG."""
        return self.jpeg
