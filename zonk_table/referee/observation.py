"""What the watcher measured at one look at the tray: the camera's only word to the game."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

# A tray that has been still for this long gets no more dice.
SETTLED_S = 1.5
# An unsure reading has had its second looks when the tray has been still for this long.
SECOND_LOOK_S, THIRD_LOOK_S = 0.3, 0.6


class Zone(StrEnum):
    TRAY = "tray"
    HOLD = "hold"
    OUTSIDE = "outside"


class Activity(StrEnum):
    """What goes on in the tray now."""

    STILL = "still"
    HAND = "hand"
    ROLLING = "rolling"


@dataclass(frozen=True, slots=True)
class SeenDie:
    """A die at rest. It keeps its `id` until it moves. `x, y` is the centre of its top face in the full picture.

    `chances` has the chance of each face, and `rivals` are the other values that an unsure die might show.
    It came to lie here between the times `came_after` and `came_by`, and the nearest hand was then `clearance` die
    widths away. A `hidden` die is under a hand, and is given as it was last seen. `presence` is the reader's best
    chance that this is a die at all.
    """

    id: int
    value: int
    x: float
    y: float
    zone: Zone = Zone.TRAY
    sure: bool = True
    flat: bool = True
    rivals: tuple[int, ...] = ()
    chances: tuple[float, ...] = ()
    came_after: float = 0.0
    came_by: float = 0.0
    clearance: float = 0.0
    hidden: bool = False
    presence: float = 1.0


@dataclass(frozen=True, slots=True)
class Departure:
    """The die with this `id` left its place between the times `after` and `by`, `clearance` from the nearest hand.

    `push` points away from whatever moved beside it just before. Its length, up to 1, says how plainly.
    """

    id: int
    after: float
    by: float
    clearance: float = 0.0
    push: tuple[float, float] = (0.0, 0.0)


@dataclass(frozen=True, slots=True)
class Observation:
    """Every die at rest in view, and what has happened since the observation before.

    It is `sure` when every die in the tray is, and nothing else there might be a die. It is `covered` when a hand
    over the tray may hide dice, and `moving` when something there besides the hand still moves. Nothing has happened
    for `quiet_s`; until that reaches SETTLED_S, another observation follows even if nothing moves. Since the last one,
    loose things have rolled `travel` die widths clear of any hand, `travel_outside` of them over the wall and away
    from it. `picture()` encodes the whole picture as a JPEG.
    """

    t: float
    dice: tuple[SeenDie, ...]
    gone: tuple[Departure, ...] = ()
    sure: bool = True
    die_px: float = 60.0
    covered: bool = False
    moving: bool = False
    quiet_s: float = SETTLED_S
    travel: float = 0.0
    travel_outside: float = 0.0
    picture: Callable[[], bytes] = field(default=bytes, repr=False, compare=False)

    @property
    def in_plain_view(self) -> bool:
        return not (self.covered or self.moving)

    @property
    def settled(self) -> bool:
        return self.quiet_s >= SETTLED_S
