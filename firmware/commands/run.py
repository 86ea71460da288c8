"""`zonk run`: the table."""

import logging
import os
import sys
from pathlib import Path

import click

from firmware.cameras.source import CameraSource
from firmware.commands.options import calibration_option, config_option, data_option
from firmware.commands.pair import print_invitation
from firmware.host import service, system
from firmware.panel.chip import pi_factory
from firmware.runtime import decision_log
from firmware.runtime.program import Program
from firmware.settings import load_settings
from vision.calibration.tray import Calibration
from web.access.pairing import Pairing
from zonk_table.game.rules import load_rules
from zonk_table.storage.store import Store


@click.command()
@config_option
@data_option
@click.option("--host", metavar="H", help="The address to listen on.  [default: all]")
@click.option("--port", type=int, metavar="P", help="The port to listen on.  [default: 8080]")
@click.option(
    "--camera", metavar="picamera|usb:N|DEVICE|URL|VIDEO|none", help="[default: picamera on a Pi, else usb:0]"
)
@click.option("--gpio", metavar="pi|none", help="[default: pi on a Pi, else none]")
@calibration_option
def run(config: Path | None, calibration: Path | None, **flags: object) -> None:
    """Run the table: camera, buttons, lamps and scoreboard."""
    settings = load_settings(config, calibration=calibration, **flags)
    # A file that the user has named is checked before anything is opened or made.
    load_rules(settings.rules)
    if calibration:
        Calibration.load(calibration)
    decision_log.log.setLevel(logging.INFO)
    camera = None
    if settings.camera != "none":
        camera = CameraSource(settings.camera, mains_hz=settings.mains_hz, data=settings.data)
    pin_factory = pi_factory if settings.gpio == "pi" else None
    with service.claimed(settings.data), Store(settings.data) as store:
        if store.notice:
            click.echo(store.notice, err=True)
        power_off = system.power_off if system.is_pi() or pin_factory else None
        with Program(settings, store, camera=camera, pin_factory=pin_factory, power_off=power_off) as program:
            program.run(program.create_app(), lambda address: _greet(address, program.pairing))
    if program.threads.any_running:
        # Everything is saved, and the interpreter would crash if it ended while a thread is inside a driver.
        sys.stdout.flush()
        os._exit(0)


def _greet(address: str, pairing: Pairing) -> None:
    click.echo(f"The table is at {address}")
    if "NOTIFY_SOCKET" not in os.environ:  # a service's output is a log, which must hold no key
        print_invitation(address, pairing)
