"""All that can happen to the Table. Each input has its time `t`, in seconds on the Table's clock.

The Table acts on nothing else, so the same inputs in the same order lead to the same decisions.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from zonk_table.buttons.names import Button
from zonk_table.game.actions import Action, Start
from zonk_table.referee.observation import Activity, Observation
from zonk_table.view.faults import Fault


@dataclass(frozen=True, slots=True)
class Photo:
    """A picture of the tray, and what is known of it, to be stored together.

    `jpeg` may be a function that encodes the picture, which the Table then calls without its lock.
    """

    jpeg: bytes | Callable[[], bytes] = field(repr=False)
    reading: dict[str, Any] | None = None

    def encoded(self) -> bytes:
        return self.jpeg() if callable(self.jpeg) else self.jpeg


@dataclass(frozen=True, slots=True)
class PhoneSeat:
    """The player whose seat a phone has claimed, if any. With `given_up`, it had one earlier in this game."""

    player: int | None = None
    given_up: bool = False

    def may_be(self, player: int | None) -> bool:
        return self.given_up or self.player == player


@dataclass(frozen=True, slots=True)
class Tick:
    """Time has passed. Timers and long presses need one about every tenth of a second."""

    t: float


@dataclass(frozen=True, slots=True)
class Edge:
    """A button went down, or came up."""

    t: float
    button: Button
    down: bool


@dataclass(frozen=True, slots=True)
class Request:
    """A new game or an action, from a phone or (when `phone` is None) from a script.

    `version` is the one that the sender saw, and `photo` shows the tray at that moment.
    """

    t: float
    action: Action | Start
    version: int | None = None
    phone: PhoneSeat | None = None
    photo: Photo | None = None


@dataclass(frozen=True, slots=True)
class SeatChanged:
    """A phone has taken or left this player's seat."""

    t: float
    player: int


@dataclass(frozen=True, slots=True)
class Observed:
    """The dice came to rest. `baseline` is the Table's when the watcher was last reset."""

    t: float
    observation: Observation
    baseline: int


@dataclass(frozen=True, slots=True)
class ActivityChanged:
    t: float
    activity: Activity


@dataclass(frozen=True, slots=True)
class CameraSpeed:
    """`slow_fps` is the camera's frame rate while that is too low. `behind` says that the computer cannot keep up."""

    t: float
    slow_fps: int | None
    behind: bool = False


@dataclass(frozen=True, slots=True)
class CameraChanged:
    """The camera has been calibrated, focused or started, so what it sees next does not follow from the last."""

    t: float


@dataclass(frozen=True, slots=True)
class FaultChanged:
    """A part has failed for the reason in `text`, or (with None) works again."""

    t: float
    fault: Fault
    text: str | None


@dataclass(frozen=True, slots=True)
class HistoryEdited:
    """A player has been renamed in the store, or a game deleted."""

    t: float


_FromCamera = Observed | ActivityChanged | CameraSpeed | CameraChanged
Input = Tick | Edge | Request | SeatChanged | _FromCamera | FaultChanged | HistoryEdited


@dataclass(slots=True)
class InputTime:
    """The time of the input that the Table is taking. Its parts read this, and never a clock."""

    t: float
