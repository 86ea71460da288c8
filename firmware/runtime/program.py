"""The running table: it builds the Table and its devices, and runs their threads. The logic is all the Table's."""

import queue
import signal
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from itertools import islice, takewhile
from typing import Any

from flask import Blueprint, Flask

from firmware.button_rules import ButtonRules
from firmware.cameras.names import is_video
from firmware.cameras.source import CameraSource
from firmware.host import service, system
from firmware.host.threads import Threads
from firmware.panel.display import keep_display
from firmware.panel.gpio import Panel
from firmware.panel.wiring_test import WiringTest
from firmware.reports.recorder import Recorder
from firmware.reports.saved import SavedReports
from firmware.runtime.capture import Capture
from firmware.runtime.decision_log import DecisionLog
from firmware.runtime.routes import report_routes
from firmware.runtime.upkeep import upkeep_routes
from firmware.runtime.viewfinder import Viewfinder
from firmware.runtime.watching import LiveWatching
from firmware.settings import Settings
from vision.frame import Frame
from vision.reader.table_reader import TableReader
from vision.recordings.logo_teacher import LogoTeacher
from web.access.pairing import Pairing
from web.app import create_app
from web.server import Server
from zonk_table.base.errors import ZonkError
from zonk_table.buttons.names import SEAT_BUTTONS, Button
from zonk_table.game.state import Phase
from zonk_table.referee.referee import Referee
from zonk_table.storage.backups import BackupSchedule
from zonk_table.storage.store import Store
from zonk_table.table.inputs import Edge
from zonk_table.table.listener import Listener
from zonk_table.table.table import Options, Table
from zonk_table.view.faults import CameraFault, Fault

TICK_S = 0.025
WATCHDOG_S = 5.0
MENDED_BY_REOPENING = CameraFault.CHANGED, CameraFault.TINY, CameraFault.FROZEN
REOPEN_EVERY_S = 5.0
CAMERA_HUNG = "The camera has stopped answering; type the throws, and restart the table if it does not restart itself."


class Program(Listener, ExitStack):
    """A failure in any one part is shown as a fault, and the rest play on. A part that the table lacks is None.

    Without a `camera`, frames can still be handed to `watching`.
    """

    def __init__(
        self,
        settings: Settings,
        store: Store,
        *,
        camera: CameraSource | None = None,
        pin_factory: Callable[[], Any] | None = None,
        power_off: Callable[[], None] | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        super().__init__()
        system.use_one_heap()
        self._settings, self._camera, self._power_off = settings, camera, power_off
        self.threads = Threads()
        self.pairing = Pairing(settings.data)
        reader = TableReader(settings.data)
        refocus = camera.refocus if camera else None
        self.viewfinder = Viewfinder(settings.calibration_path, refocus=refocus, read=reader.read, clock=clock)
        self._button_rules = rules = ButtonRules(settings)
        seat_buttons = any(f"{button}_button" in settings.pins for button in SEAT_BUTTONS)
        options = Options(rules.from_settings, seat_buttons, settings.dice_cup, lambda: rules.chosen)
        self.recorder = recorder = Recorder(lambda: self.table, options, settings, self.viewfinder)
        self._reports = SavedReports(settings.data, recorder.report, lambda: store.latest)
        listeners = [self, recorder, DecisionLog(), LogoTeacher(reader, store.pictures)]
        self.table = Table(store, clock, referee=Referee(), options=options, listeners=listeners)
        self.watching = LiveWatching(
            self.table,
            self.viewfinder,
            reader.read,
            can_freeze=camera is not None and not is_video(settings.camera),
            record=recorder.show,
            log_error=self.threads.log_once,
        )
        self._capture = Capture(clock)
        self._edges: queue.SimpleQueue[Edge] = queue.SimpleQueue()
        self.enter_context(recorder.log)
        self._wiring_test = WiringTest(settings.pins, clock)
        self._panel = self._open_panel(pin_factory) if pin_factory else None
        self._watchdog_at = self._reopen_at = clock()
        self.callback(self.threads.stop_all)  # the threads stop first, and then the devices close

    def create_app(self, *extras: Blueprint, demo: bool = False) -> Flask:
        wiring_test = self._wiring_test if self._panel else None
        viewfinder = self.viewfinder if self._camera or demo else None
        upkeep = upkeep_routes(
            self._settings, self.table, self._button_rules, viewfinder, self._camera, wiring_test, self._power_off
        )
        return create_app(
            self.table,
            self.pairing,
            tray=viewfinder,
            hosts=self._settings.hosts,
            extras=[upkeep, report_routes(self._reports), *extras],
            buttons=self._panel is not None,
            demo=demo,
        )

    def run(self, app: Flask, when_ready: Callable[[str], object]) -> None:
        """Serves until SIGTERM or Ctrl-C. `when_ready` is given the address for phones."""
        settings, stop = self._settings, self.threads.stop
        for number in (signal.SIGTERM, signal.SIGINT):
            # Setting the event in the handler could deadlock on a lock that this thread holds.
            signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
        server = Server(app, settings.host, settings.port)
        try:
            address = partial(service.address, settings.host, server.port)
            service.announce(settings.data, settings.host, server.port)
            server.start()
            when_ready(address())
            system.notify("READY=1")
            self._start_threads(address)
            while not stop.wait(TICK_S):
                self.tick()
            system.notify("STOPPING=1")
        finally:
            server.stop()

    def tick(self) -> None:
        """One turn of the main loop."""
        table = self.table
        try:
            while not self._edges.empty():
                table.take(self._edges.get())
            table.tick()
            if self._panel:
                self._panel.show(table.view, table.now(), self.pairing.waiting)
        except Exception as error:
            self.threads.log_once("The buttons or lamps failed", error)
        needs_reopening = table.view.faults.get(Fault.CAMERA) in MENDED_BY_REOPENING
        if self._camera and needs_reopening and table.now() > self._reopen_at:
            self._reopen_at = table.now() + REOPEN_EVERY_S
            self._camera.reopen_stream()
        if self._capture.hung:
            # No thread can be stopped from outside, so the watchdog is left to restart the program.
            table.fault(Fault.CAMERA, CAMERA_HUNG)
        elif table.now() >= self._watchdog_at:
            self._watchdog_at = table.now() + WATCHDOG_S
            system.notify("WATCHDOG=1")

    def start_camera(self) -> None:
        if camera := self._camera:
            camera.open_first()
            self.threads.start("camera", partial(self._capture_frames, camera))
            self.threads.start("watcher", partial(self.watching.follow, self._capture.drain(self.threads.stop)))

    def pairing_approved(self) -> None:
        self.pairing.approve()

    def shutdown_asked(self) -> None:
        if power_off := self._power_off:
            self.threads.start("power", partial(self._shut_down, power_off))

    def _start_threads(self, address: Callable[[], str]) -> None:
        if self._settings.display:
            chip = self._settings.display_chip
            self.threads.start("display", partial(keep_display, chip, self.table, address, self.threads.stop))
        backups = BackupSchedule(self.table.store, self.table.fault)
        self.threads.start("backups", partial(backups.run, self.threads.stop))
        self.start_camera()

    def _open_panel(self, pin_factory: Callable[[], Any]) -> Panel | None:
        def on_edge(button: Button, down: bool, t: float) -> None:
            self._edges.put(Edge(t, button, down))

        try:
            factory = self.enter_context(closing(pin_factory()))
            pins, clock = self._settings.pins, self.table.now
            panel = Panel(pins, on_edge, pin_factory=factory, clock=clock, wiring_test=self._wiring_test)
        except ZonkError as error:
            self.table.fault(Fault.GPIO, str(error))
            return None
        return self.enter_context(panel)

    def _capture_frames(self, camera: CameraSource) -> None:
        stop, capture = self.threads.stop, self._capture
        frames = partial(camera.frames, stop, capture.report_failure)
        if not is_video(self._settings.camera):
            capture.fill(frames())
            return

        # A video would be over before anyone had started a game, so it waits, and plays once for each.
        capture.fill(islice(frames(), 1))
        played = None
        while not stop.wait(TICK_S):
            if (game := self.table.view.game) and game.phase is not Phase.OVER and game.id != played:
                played = game.id
                capture.fill(takewhile(partial(self._is_in_play, played), frames()))

    def _is_in_play(self, game_id: int, _: Frame) -> bool:
        game = self.table.view.game
        return game is not None and game.id == game_id and not game.closed

    def _shut_down(self, power_off: Callable[[], None]) -> None:
        try:
            power_off()
        except ZonkError as error:
            self.table.fault(Fault.POWER, str(error))
