"""The display's thread. A display that fails is a fault on show, and is opened again until it works."""

import threading
from collections.abc import Callable
from contextlib import closing

from firmware.host.hotspot import read_hotspot
from firmware.panel.display import open_display
from zonk_table.base.errors import ZonkError
from zonk_table.table.table import Table
from zonk_table.view.faults import Fault

REDRAW_S = 0.25
ADDRESS_CHECK_S = 5.0
RETRY_S = 5.0


def keep_display(chip: str, table: Table, address: Callable[[], str], stop: threading.Event) -> None:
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
