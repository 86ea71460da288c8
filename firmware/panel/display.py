"""The optional 128x64 OLED, through luma. `screens` draws what it shows."""

import threading
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any

from firmware.host.hotspot import Hotspot, read_hotspot
from firmware.panel.screens import HEIGHT, WIDTH, draw
from zonk_table.base.errors import ZonkError
from zonk_table.table.table import Table
from zonk_table.view.faults import Fault
from zonk_table.view.table import View

# A table that is carried off in mid-game must show its hotspot too, but not while people play.
IDLE_S = 30.0
REDRAW_S = 0.25
ADDRESS_CHECK_S = 5.0
RETRY_S = 5.0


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


def keep_display(chip: str, table: Table, address: Callable[[], str], stop: threading.Event) -> None:
    """The display's thread. A display that fails is a fault on show, and is opened again until it works."""
    while not stop.is_set():
        try:
            with closing(open_display(chip)) as display:
                while not stop.is_set():
                    url, hotspot, until = address(), read_hotspot(), table.now() + ADDRESS_CHECK_S
                    while table.now() < until and not stop.wait(REDRAW_S):
                        display.show(table.view, url, table.now(), hotspot)
                        table.fault(Fault.DISPLAY, None)
        except ZonkError as error:
            table.fault(Fault.DISPLAY, str(error))
            stop.wait(RETRY_S)
