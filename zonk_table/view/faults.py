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
