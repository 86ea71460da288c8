"""From the edges of buttons to gestures: a press, a long hold, or the pairing chord."""

import math
from dataclasses import dataclass
from enum import Enum, auto

from zonk_table.buttons.names import SEAT_BUTTONS, Button

# Anything shorter is a knock on the table or noise on the wire. A quick finger takes 60 to 100 ms.
SHORTEST_PRESS_S = 0.045
DOUBLE_PRESS_S = 0.5
CHORD_S = 1.0
HOLD_S = {Button.BANK: 5.0, Button.ZONK: 5.0, Button.UNDO: 2.0} | dict.fromkeys(SEAT_BUTTONS, 2.0)
_CHORD = {Button.BANK, Button.ZONK}


class Touch(Enum):
    PRESS = auto()
    REPEAT = auto()  # a press that closely follows another of the same button
    HOLD = auto()
    CHORD = auto()


@dataclass(frozen=True, slots=True)
class Gesture:
    """`t` is when the button went down."""

    touch: Touch
    button: Button
    t: float


class Gestures:
    """A press counts on release, when it is known to be neither a hold nor half of the chord."""

    def __init__(self) -> None:
        self._down_since: dict[Button, float] = {}
        self._used: set[Button] = set()  # down, and already taken for a hold or the chord
        self._released_at: dict[Button, float] = {}
        self._chord_since: float | None = None

    def is_idle(self, now: float) -> bool:
        """Whether no earlier edge can change what the next one means."""
        return not self._down_since and all(now - t >= DOUBLE_PRESS_S for t in self._released_at.values())

    def edge(self, button: Button, down: bool, t: float) -> list[Gesture]:
        found = self.tick(t)
        if down:
            self._down_since.setdefault(button, t)
            if button in _CHORD and self._down_since.keys() >= _CHORD:
                self._used |= _CHORD
                self._chord_since = t
        elif (since := self._down_since.pop(button, None)) is not None:
            if button in _CHORD:
                self._chord_since = None
            if button in self._used:
                self._used.remove(button)
                self._released_at[button] = t
            elif t - since >= SHORTEST_PRESS_S:
                repeat = t - self._released_at.get(button, -math.inf) < DOUBLE_PRESS_S
                found.append(Gesture(Touch.REPEAT if repeat else Touch.PRESS, button, since))
                if not repeat:
                    self._released_at[button] = t
        return found

    def tick(self, now: float) -> list[Gesture]:
        found = []
        if self._chord_since is not None and now - self._chord_since >= CHORD_S:
            found.append(Gesture(Touch.CHORD, Button.BANK, self._chord_since))
            self._chord_since = None
        for button, since in self._down_since.items():
            if button not in self._used and now - since >= HOLD_S.get(button, math.inf):
                self._used.add(button)
                found.append(Gesture(Touch.HOLD, button, since))
        return found
