"""The parts of the table that can fail. A failure is shown to the players, and the other parts play on."""

from enum import StrEnum


class Fault(StrEnum):
    """The values are the `name` of each of the game's `faults` over HTTP."""

    STORAGE = "storage"
    CAMERA = "camera"
    CALIBRATION = "calibration"
    GPIO = "gpio"
    BUTTON = "button"  # one is stuck down
    DISPLAY = "display"
    POWER = "power"
    BACKUP_FAILED = "backing_up"
    RESTORED = "backup"  # the saved games were damaged, and have been repaired or replaced by a backup


class CameraFault(StrEnum):
    """The texts of Fault.CAMERA that have a remedy of their own, which the page and the display put in their words."""

    BLANK = "The camera's picture is black or blank; uncover the lens and light the tray."
    FROZEN = "The camera's picture is frozen; restart the camera or its app."
    TORN = "The camera's picture arrives damaged; check its cable or Wi-Fi, or choose a smaller picture."
    CHANGED = "The camera's picture has turned, or changed its shape or view; put it back, or calibrate again."
    TINY = "The camera's picture is far too small; choose a larger one in its app."
    CRASHES = "The camera crashes the table, and is left off; to try again, switch off, reseat its ribbon, and start."
