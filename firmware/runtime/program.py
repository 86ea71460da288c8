"""The running table: the threads that feed the Table and show its view. The logic is all the Table's."""

import logging
import queue
import signal
import threading
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from typing import Any, Self

from firmware.panel.display import Display
from firmware.panel.gpio import Panel
from firmware.panel.pins import Pins
from firmware.runtime import system
from firmware.runtime.camera_feed import CameraFeed
from firmware.runtime.tray import Tray
from vision.frame import Frame
from web.access.pairing import Pairing
from web.server import Server
from zonk_table.errors import ZonkError
from zonk_table.storage.database import Database
from zonk_table.table import Table

BEAT_S = 0.025
WATCHDOG_S = 5.0
DISPLAY_S = 0.25
ADDRESS_S = 5.0
BACKUP_CHECK_S, BACKUP_S = 2.0, 300.0
LAST_WORDS_S = 0.7

log = logging.getLogger(__name__)


class Program:
    """A failure in any one part is shown as a fault, and the rest play on."""

    def __init__(self, table: Table, pairing: Pairing, tray: Tray) -> None:
        self.stop = threading.Event()
        self.panel: Panel | None = None
        self._table, self._pairing, self._tray = table, pairing, tray
        self._edges: queue.SimpleQueue[tuple[str, bool, float]] = queue.SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._devices = ExitStack()
        self._logged: set[str] = set()
        table.when_paired = pairing.approve
        table.photograph = tray.preview

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop.set()
        deadline = self._table.now() + LAST_WORDS_S
        for thread in self._threads:
            thread.join(max(0, deadline - self._table.now()))
        self._devices.close()

    @property
    def stuck(self) -> bool:
        """Whether a thread is still inside a driver after the stop."""
        return any(thread.is_alive() for thread in self._threads)

    def wire(self, pins: Pins, pin_factory: Callable[[], Any]) -> None:
        try:
            factory = self._devices.enter_context(closing(pin_factory()))
            panel = Panel(pins, lambda *edge: self._edges.put(edge), pin_factory=factory, clock=self._table.now)
            self.panel = self._devices.enter_context(panel)
        except ZonkError as error:
            self.fault("gpio", str(error))

    def beside(self, work: Callable[[], object]) -> None:
        self._threads.append(threading.Thread(target=work, daemon=True))
        self._threads[-1].start()

    def fault(self, name: str, text: str | None) -> None:
        if name == "camera" and text:
            self._tray.show(None)
        if text and {"name": name, "text": text} not in self._table.view.faults:
            log.warning("%s", text)
        self._table.fault(name, text)

    def run(self, server: Server, when_ready: Callable[[], object]) -> None:
        """Serves until SIGTERM or Ctrl-C."""
        for number in (signal.SIGTERM, signal.SIGINT):
            # Setting the event in the handler could deadlock on a lock that this thread holds.
            signal.signal(number, lambda *_: threading.Thread(target=self.stop.set).start())
        server.start()
        try:
            when_ready()
            system.notify("READY=1")
            fed_at = self._table.now()
            while not self.stop.wait(BEAT_S):
                self.beat()
                if self._table.now() - fed_at >= WATCHDOG_S:
                    fed_at = self._table.now()
                    system.notify("WATCHDOG=1")
            system.notify("STOPPING=1")
        finally:
            server.stop()

    def beat(self) -> None:
        table = self._table
        try:
            while not self._edges.empty():
                table.edge(*self._edges.get())
            table.tick()
            if self.panel:
                self.panel.show(table.view, table.now(), self._pairing.waiting)
        except Exception as error:
            self._log_once("The buttons or lamps failed", error)

    def watch(self, frames: Iterable[Frame]) -> None:
        table, tray = self._table, self._tray
        eyes, failed, tray_fault = None, False, None
        for frame in frames:
            try:
                tray.show(frame)
                if not eyes or eyes.calibration is not tray.current or tray.fault != tray_fault:
                    eyes, tray_fault = CameraFeed(table, tray.current), tray.fault
                    self.fault("calibration", tray_fault)
                eyes.see(frame)
                if failed:
                    failed = False
                    self.fault("camera", None)
            except Exception as error:
                self._log_once("Reading the dice failed", error)
                eyes, failed = None, True
                self.fault("camera", f"Reading the dice failed ({type(error).__name__}); type the throw.")
        if eyes and not self.stop.is_set():
            eyes.finish()

    def keep_display(self, open_display: Callable[[], Display], address: Callable[[], str]) -> None:
        table = self._table
        while not self.stop.is_set():
            try:
                with closing(open_display()) as display:
                    while not self.stop.is_set():
                        url, until = address(), table.now() + ADDRESS_S
                        while table.now() < until and not self.stop.wait(DISPLAY_S):
                            display.show(table.view, url, table.now())
                            self.fault("display", None)
            except ZonkError as error:
                self.fault("display", str(error))
                self.stop.wait(ADDRESS_S)

    def keep_backups(self, database: Database) -> None:
        """One at start-up, one at each end of a game, and one every few minutes of play."""
        table = self._table
        saved_version, saved_game, saved_at = None, None, float("-inf")
        while not self.stop.wait(BACKUP_CHECK_S):
            view = table.view
            game = view.game and (view.game["id"], view.game["closed"])
            if game and view.version != saved_version and (game != saved_game or table.now() - saved_at >= BACKUP_S):
                saved_version, saved_game, saved_at = view.version, game, table.now()
                try:
                    database.back_up()
                    self.fault("backing_up", None)
                except ZonkError as error:
                    self.fault("backing_up", str(error))

    def shut_down(self) -> None:
        def power_off() -> None:
            try:
                system.power_off()
            except ZonkError as error:
                self.fault("power", str(error))

        self.beside(power_off)

    def _log_once(self, what: str, error: Exception) -> None:
        """The same error many times a second would fill the disk."""
        if (key := f"{what} {type(error)}") not in self._logged:
            self._logged.add(key)
            log.error(what, exc_info=error)
