"""What the table tells the players besides the score: faults, a sound, a refused press, and the status line."""

import math

from zonk_table.base.errors import ZonkError
from zonk_table.buttons.names import Button
from zonk_table.game.scoring import Dice
from zonk_table.game.turns import dice_text
from zonk_table.referee.observation import Activity
from zonk_table.table.inputs import CameraSpeed, InputTime
from zonk_table.view.faults import Fault
from zonk_table.view.sounds import Cue, Sound
from zonk_table.view.table import Refusal, Status, StatusCode

# Long enough to look up from the dice and read.
REFUSAL_SHOWN_S = 4.0
REMARK_SHOWN_S = 3.0
# A refusal that comes this soon after another sound is silent, so that a Z's tune is not cut off.
SOUND_HEARD_S = 0.3


class Feedback:
    """It is never told how dice were set aside, so it cannot give a cheat away."""

    def __init__(self, time: InputTime, faults: dict[Fault, str]) -> None:
        self.faults = faults
        self.speed = CameraSpeed(time.t, None)
        self.cue: Cue | None = None
        self._time = time
        self._refusal: Refusal | None = None
        self._remark: Status | None = None
        self._sounded_at = self._refusal_until = self._remark_until = -math.inf

    def set_fault(self, fault: Fault, text: str | None) -> None:
        # A new dictionary, since views that are on show hold the old one.
        others = {name: cause for name, cause in self.faults.items() if name is not fault}
        self.faults = others | {fault: text} if text else others

    def sound(self, sound: Sound) -> None:
        self.cue, self._sounded_at = Cue(self.cue.number + 1 if self.cue else 1, sound), self._time.t

    def refuse(self, button: Button, error: ZonkError) -> None:
        self._refusal = Refusal(self._refusal.id + 1 if self._refusal else 1, button, error.code, str(error))
        self._refusal_until = self._time.t + REFUSAL_SHOWN_S
        if self._time.t - self._sounded_at >= SOUND_HEARD_S:
            self.sound(Sound.REFUSED)

    @property
    def refusal(self) -> Refusal | None:
        return self._refusal if self._time.t < self._refusal_until else None

    def remark(self, code: StatusCode, text: str) -> None:
        """Puts this on the status line for a moment."""
        self._remark, self._remark_until = Status(code, text), self._time.t + REMARK_SHOWN_S

    def note_step(self, sound: Sound | None) -> None:
        """A step is on disk, so the disk works, and what was said of the game before it is out of date."""
        self.set_fault(Fault.STORAGE, None)
        self._refusal_until = self._remark_until = -math.inf
        if sound:
            self.sound(sound)

    def status(self, activity: Activity, offer: Dice | None, *, waiting: bool, held: bool) -> Status | None:
        if held:  # for long enough
            return Status(StatusCode.LET_GO, "Let go of the button")
        if waiting:
            return Status(StatusCode.WAITING, "Waiting for the dice")
        if Fault.CAMERA in self.faults:
            return None  # all that follows is out of date
        if activity is Activity.ROLLING:
            return Status(StatusCode.ROLLING, "Rolling")
        if activity is Activity.HAND:
            return Status(StatusCode.HAND, "Hand over the tray")
        if offer:
            text = f"{dice_text(len(offer)).capitalize()} put down, not counted"
            return Status(StatusCode.PUT_DOWN, text, count=len(offer))
        if self._time.t < self._remark_until:
            return self._remark
        if self.speed.behind:
            return Status(StatusCode.SLOW_COMPUTER, "The computer cannot keep up")
        if fps := self.speed.slow_fps:
            return Status(StatusCode.SLOW_CAMERA, f"Camera is slow: {fps} frame{'s' * (fps > 1)} a second", fps=fps)
        return None
