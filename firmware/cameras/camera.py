"""What every camera offers."""

from typing import Protocol, runtime_checkable

from vision.frame import Frame
from zonk_table.base.errors import ZonkError

LEAST_FPS = 10  # the slowest camera on which following play has been measured to work
READ_S = 1.0
FIRST_FRAME_S = 5.0


class CameraError(ZonkError):
    """The camera is missing, busy or silent. The message says what to try."""


class Camera(Protocol):
    def read(self) -> Frame | None:
        """The newest frame, on the monotonic clock, or None when a video has ended.

        Raises CameraError after READ_S without a frame, or FIRST_FRAME_S for the first.
        """

    def close(self) -> None: ...


@runtime_checkable
class Adjustable(Protocol):
    """A camera whose focus and exposure the table controls."""

    def refocus(self) -> Frame:
        """Focuses and sets the exposure again, which takes a few seconds, and gives the first frame after that."""
