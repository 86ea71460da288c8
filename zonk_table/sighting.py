"""What the watcher saw when the dice came to rest: the camera's only word to the game."""

from dataclasses import dataclass, field
from enum import StrEnum


class Zone(StrEnum):
    TRAY = "tray"
    HOLD = "hold"
    OUTSIDE = "outside"


class Arrival(StrEnum):
    """How a die came to lie where it does, since the sighting before."""

    STAYED = "stayed"
    THROWN = "thrown"  # seen moving clear of any hand
    PLACED = "placed"  # put down or pushed by a hand


@dataclass(frozen=True, slots=True)
class SeenDie:
    """`x, y` is the centre of the top face in the full picture; `travel` is the die widths it was seen to roll."""

    value: int
    x: float
    y: float
    zone: Zone = Zone.TRAY
    sure: bool = True
    flat: bool = True
    arrival: Arrival = Arrival.STAYED
    travel: float = 0.0


@dataclass(frozen=True, slots=True)
class Sighting:
    """Every die in view at one rest.

    It is `sure` when every die in the tray is, and nothing else there might be a die. `jpeg` is the whole picture.
    `handled` says that a hand has been in the tray since the sighting before, `covered` that one may still hide dice,
    and `escaped` that something small was seen rolling out of the picture. `settled` is false while more dice may be
    on their way: a later sighting then follows, even if nothing moves.
    """

    t: float
    dice: tuple[SeenDie, ...]
    sure: bool = True
    jpeg: bytes = field(default=b"", repr=False)
    die_px: float = 60.0
    handled: bool = True
    covered: bool = False
    escaped: bool = False
    settled: bool = True
