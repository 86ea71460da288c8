"""Keeps the last moments of a running table, and makes a report of them."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from importlib import metadata

from firmware.cameras.names import public_name
from firmware.host.threads import Threads
from firmware.reports.archive import FORMAT, Label, Report, readable_json
from firmware.reports.footage import Footage
from firmware.reports.journal import Journal
from firmware.reports.log_tail import LogTail
from firmware.reports.secrecy import turns_begun
from firmware.runtime.tray import Tray
from firmware.settings import Settings
from vision.frame import Frame
from zonk_table.storage.store import Store
from zonk_table.table.table import Options, Table

ENCODE_EVERY_S = 0.1


class Recorder:
    """Make `journal` one of the table's listeners, `show` it each frame, and enter `log`.

    The `table` is given as a function, since it is built after its listeners.
    """

    def __init__(
        self, table: Callable[[], Table], store: Store, options: Options, settings: Settings, tray: Tray
    ) -> None:
        self._table, self._options, self._settings, self._tray = table, options, settings, tray
        self._footage = Footage()
        self.journal = Journal(store, lambda: table().checkpoint(), self._footage)
        self.log = LogTail()

    def show(self, frame: Frame) -> None:
        self._footage.add_frame(self._table().now(), frame)

    def encode_waiting(self) -> None:
        self._footage.encode_waiting(self.journal.since)

    def keep_encoding(self, threads: Threads) -> None:
        while not threads.stop.is_set():
            self._footage.wait(ENCODE_EVERY_S)
            try:
                self.encode_waiting()
            except Exception as error:
                threads.log_once("Recording the footage failed", error)

    def report(self) -> Report:
        table, camera = self._table(), self._settings.camera
        # Taken first, so that it cannot show a turn which begins after the one that the label counts.
        last_picture = self._tray.photo()
        with table.locked():
            now, view, game = table.now(), table.view, table.store.latest
            play = self.journal.play(self._options, now)
        frames, pictures = self._footage.shots(play.checkpoint.t)
        others = {
            "game.json": readable_json(view.game_json()),
            "settings.json": readable_json(replace(self._settings, camera=public_name(camera))),
            "log.txt": self.log.text().replace(camera, public_name(camera)).encode(errors="replace"),
        }
        if calibration := self._tray.calibration():
            others["calibration.json"] = readable_json(calibration)
        if last_picture:
            others["last.jpg"] = last_picture
        label = Label(
            format=FORMAT,
            version=metadata.version("zonk-table"),
            saved=datetime.now(UTC).isoformat(timespec="seconds"),
            seconds=round(now - play.checkpoint.t, 1),
            game=game.id if game else None,
            turns=turns_begun(game.state) if game else 0,
        )
        frames, pictures = ([shot for shot in shots if shot.t <= now] for shots in (frames, pictures))
        return Report(label, play, frames, pictures, others)
