"""`zonk run`: the table."""

import os
import sys
from contextlib import ExitStack, suppress
from functools import partial
from itertools import takewhile
from pathlib import Path

import click

from firmware import cameras
from firmware.commands.options import calibration_option, config_option, data_option
from firmware.commands.pair import print_invitation
from firmware.panel.display import open_display
from firmware.panel.gpio import pi_factory
from firmware.panel.pins import SEATS
from firmware.runtime import service
from firmware.runtime.program import BEAT_S, Program
from firmware.runtime.tray import Tray
from firmware.settings import Settings, load_settings
from vision.calibration.tray import Calibration
from vision.frame import Frame
from web.access.pairing import Pairing
from web.app import create_app
from web.server import Server
from zonk_table.errors import StorageError
from zonk_table.game.rules import load_rules
from zonk_table.storage.store import Store
from zonk_table.table import Table


@click.command()
@config_option
@data_option
@click.option("--host", metavar="H", help="The address to listen on.  [default: all]")
@click.option("--port", type=int, metavar="P", help="The port to listen on.  [default: 8080]")
@click.option("--camera", metavar="picamera|usb:N|VIDEO|none", help="[default: picamera on a Pi, else usb:0]")
@click.option("--gpio", metavar="pi|none", help="[default: pi on a Pi, else none]")
@calibration_option
def run(config: Path | None, calibration: Path | None, **flags: object) -> None:
    """Run the table: camera, buttons, lamps and scoreboard."""
    settings = load_settings(config, calibration=calibration, **flags)
    rules = load_rules(settings.rules)
    if calibration:
        Calibration.load(calibration)
    with ExitStack() as stack:
        stack.enter_context(service.claimed(settings.data))
        store = stack.enter_context(Store(settings.data))
        if store.notice:
            click.echo(store.notice, err=True)
        table = Table(store, rules=rules, seat_buttons=any(f"{seat}_button" in settings.pins for seat in SEATS))
        pairing, tray = Pairing(settings.data), Tray(settings.calibration_path)
        app = create_app(table, pairing, tray=None if settings.camera == "none" else tray, hosts=settings.hosts)
        server = Server(app, settings.host, settings.port)
        address = partial(service.address, settings.host, server.port)
        service.announce(settings.data, settings.host, server.port)

        with Program(table, pairing, tray) as program:
            table.when_shutdown = program.shut_down
            if settings.gpio == "pi":
                program.wire(settings.pins, pi_factory)
            if settings.camera != "none":
                program.beside(partial(_watch, program, table, tray, settings))
            if settings.display:
                program.beside(partial(program.keep_display, partial(open_display, settings.display_chip), address))
            program.beside(partial(program.keep_backups, store.database))
            program.run(server, lambda: _greet(address(), pairing))
        if store.database.is_small and table.view.game and not program.stuck:
            with suppress(StorageError):
                store.database.back_up()
    if program.stuck:
        # Everything is saved, and ending the interpreter under a driver's feet would crash it.
        sys.stdout.flush()
        os._exit(0)


def _greet(address: str, pairing: Pairing) -> None:
    click.echo(f"The table is at {address}")
    if "NOTIFY_SOCKET" not in os.environ:  # a service's output is a log, which must hold no key
        print_invitation(address, pairing)


def _watch(program: Program, table: Table, tray: Tray, settings: Settings) -> None:
    on_fault = partial(program.fault, "camera")
    frames = partial(cameras.frames, settings.camera, program.stop, on_fault, mains_hz=settings.mains_hz)
    if not cameras.is_video(settings.camera):
        program.watch(frames())
        return
    # A video would be over before anyone had started a game, so it waits, and plays once for each.
    tray.show(next(frames(), None))
    played = None

    def same_game(_: Frame) -> bool:
        return (table.view.game or {}).get("id") == played

    while not program.stop.wait(BEAT_S):
        game = table.view.game
        if game and game["phase"] != "over" and game["id"] != played:
            played = game["id"]
            program.watch(takewhile(same_game, frames()))
