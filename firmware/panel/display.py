"""The optional 128x64 OLED, through luma. `screens` draws what it shows."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from firmware.host.hotspot import Hotspot
from firmware.panel.screens import HEIGHT, WIDTH, draw
from zonk_table.base.errors import ZonkError
from zonk_table.view.table import View

# A table that is carried off in mid-game must show its hotspot too, but not while people play.
IDLE_S = 30.0


class Display:
    """Draws on any luma device of 128x64 dots."""

    def __init__(self, device: Any) -> None:
        self._device = device
        self._shown: bytes | None = None
        self._asked: tuple[View, str | None, int, Hotspot | None] | None = None
        self._play, self._played_at = View(), -IDLE_S

    def show(self, view: View, address: str | None, now: float = 0.0, hotspot: Hotspot | None = None) -> None:
        """`address` is the scoreboard's URL. A changed picture takes about 0.1 s to cross the I2C bus."""
        if (play := replace(view, status=None)) != self._play:
            self._play, self._played_at = play, now
        idle = now - self._played_at >= IDLE_S
        asked = view, address, int(now), hotspot if idle else None  # only the countdown and the pages go by the time
        if asked == self._asked:
            return
        picture = draw(*asked)
        if picture.tobytes() != self._shown:
            try:
                self._device.display(picture.convert(self._device.mode))
            except Exception as error:  # OSError, or luma's own, which cannot be named where luma is absent
                raise ZonkError(f"The display does not answer ({error}); check its four wires.") from error
        self._asked, self._shown = asked, picture.tobytes()

    def close(self) -> None:
        with suppress(Exception):  # one that has come loose cannot be blanked
            self._device.cleanup()


def open_display(chip: str = "ssd1306") -> Display:
    try:
        from luma.core.error import Error as LumaError
        from luma.core.interface.serial import i2c
        from luma.oled import device
    except ImportError as error:
        raise ZonkError("The display needs luma.oled; on a Pi run hardware/install.sh --display.") from error
    try:
        bus = i2c(port=1, address=0x3C)
    except (LumaError, OSError) as error:
        raise ZonkError(f"The display's bus cannot be opened ({error}); run hardware/install.sh --display.") from error
    try:
        return Display(getattr(device, chip)(bus, width=WIDTH, height=HEIGHT))
    except (LumaError, OSError) as error:
        bus.cleanup()
        raise ZonkError(f"The display does not answer ({error}); check its four wires.") from error
