"""From the edges of buttons to what the fingers meant: a press, a long hold, or the pairing chord."""

from dataclasses import dataclass
from enum import Enum, auto

from zonk_table.game.state import SEATS

SEAT_BUTTONS = tuple(f"seat{number + 1}" for number in range(SEATS))
BUTTONS = ("bank", "zonk", "undo", "cheat", *SEAT_BUTTONS)

DOUBLE_PRESS_S = 0.5
CHORD_S = 1.0
HOLD_S = {"bank": 5.0, "zonk": 5.0, "undo": 2.0} | dict.fromkeys(SEAT_BUTTONS, 2.0)
_CHORD = {"bank", "zonk"}


class Touch(Enum):
    PRESS = auto()
    HOLD = auto()
    CHORD = auto()


@dataclass(frozen=True, slots=True)
class Gesture:
    """`t` is when the button went down."""

    touch: Touch
    button: str
    t: float


class Gestures:
    """A press counts on release, when it is known to be neither a hold nor half of the chord."""

    def __init__(self) -> None:
        self._down: dict[str, float] = {}
        self._spent: set[str] = set()
        self._released: dict[str, float] = {}
        self._chord_since: float | None = None

    def edge(self, button: str, down: bool, t: float) -> list[Gesture]:
        found = self.tick(t)
        if down:
            self._down.setdefault(button, t)
            if button in _CHORD and self._down.keys() >= _CHORD:
                self._spent |= _CHORD
                self._chord_since = t
        elif (since := self._down.pop(button, None)) is not None:
            if button in _CHORD:
                self._chord_since = None
            if button in self._spent:
                self._spent.remove(button)
                self._released[button] = t
            elif since - self._released.get(button, -DOUBLE_PRESS_S) >= DOUBLE_PRESS_S:
                self._released[button] = t
                found.append(Gesture(Touch.PRESS, button, since))
        return found

    def tick(self, now: float) -> list[Gesture]:
        found = []
        if self._chord_since is not None and now - self._chord_since >= CHORD_S:
            found.append(Gesture(Touch.CHORD, "bank", self._chord_since))
            self._chord_since = None
        for button, since in self._down.items():
            if button not in self._spent and button in HOLD_S and now - since >= HOLD_S[button]:
                self._spent.add(button)
                found.append(Gesture(Touch.HOLD, button, since))
        return found
