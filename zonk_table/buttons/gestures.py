"""From the edges of buttons to gestures: a press, a long hold, or the pairing chord."""

import math
from dataclasses import dataclass, field
from enum import Enum, auto

from zonk_table.buttons.names import SEAT_BUTTONS, Button

# Anything shorter is a knock on the table or noise on the wire. A quick finger takes 60 to 100 ms.
SHORTEST_PRESS_S = 0.045
DOUBLE_PRESS_S = 0.5
CHORD_S = 1.0
HOLD_S = {Button.BANK: 5.0, Button.ZONK: 5.0, Button.UNDO: 2.0} | dict.fromkeys(SEAT_BUTTONS, 2.0)
# No hold takes this long, so the button is jammed, its wires are shorted, or someone is leaning on it.
STUCK_S = 10.0
_CHORD = {Button.BANK, Button.ZONK}


class Touch(Enum):
    PRESS = auto()
    REPEAT = auto()  # a press that closely follows another of the same button
    HOLD = auto()  # the button has been down for long enough, and still is
    LET_GO = auto()  # the end of a hold or of the chord
    CHORD = auto()
    STUCK = auto()  # the button has become stuck, or has come free again


@dataclass(frozen=True, slots=True)
class Gesture:
    """`t` is when the button went down."""

    touch: Touch
    button: Button
    t: float


@dataclass(slots=True)
class Gestures:
    """A press counts on release, when it is known to be neither a hold nor half of the chord.

    The `used` buttons are down, and have already been taken for a hold or the chord. A `stuck` one is taken for up.
    """

    down_since: dict[Button, float] = field(default_factory=dict)
    stuck: set[Button] = field(default_factory=set)
    used: set[Button] = field(default_factory=set)
    released_at: dict[Button, float] = field(default_factory=dict)
    chord_since: float | None = None

    def edge(self, button: Button, down: bool, t: float) -> list[Gesture]:
        found = self.tick(t)
        if button in self.stuck:
            if not down:
                self.stuck.remove(button)
                found.append(Gesture(Touch.STUCK, button, t))
        elif down:
            self.down_since.setdefault(button, t)
            if button in _CHORD and self.down_since.keys() >= _CHORD:
                self.used |= _CHORD
                self.chord_since = t
        elif (since := self.down_since.pop(button, None)) is not None:
            if button in _CHORD:
                self.chord_since = None
            if button in self.used:
                self.used.remove(button)
                self.released_at[button] = t
                found.append(Gesture(Touch.LET_GO, button, since))
            elif t - since >= SHORTEST_PRESS_S:
                repeat = t - self.released_at.get(button, -math.inf) < DOUBLE_PRESS_S
                found.append(Gesture(Touch.REPEAT if repeat else Touch.PRESS, button, since))
                if not repeat:
                    self.released_at[button] = t
        return found

    def tick(self, now: float) -> list[Gesture]:
        stuck = {button for button, since in self.down_since.items() if now - since >= STUCK_S}
        found = [Gesture(Touch.STUCK, button, self.down_since.pop(button)) for button in sorted(stuck)]
        self.stuck |= stuck
        self.used -= stuck
        if stuck & _CHORD:
            self.chord_since = None
        if self.chord_since is not None and now - self.chord_since >= CHORD_S:
            found.append(Gesture(Touch.CHORD, Button.BANK, self.chord_since))
            self.chord_since = None
        for button, since in self.down_since.items():
            if button not in self.used and now - since >= HOLD_S.get(button, math.inf):
                self.used.add(button)
                found.append(Gesture(Touch.HOLD, button, since))
        return found
