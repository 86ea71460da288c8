"""`zonk calibrate`: find the tray and the size of a die."""

import json
from pathlib import Path

import click

from firmware.commands.options import PATH, config_option, data_option
from firmware.runtime.tray import Tray
from firmware.runtime.tray_access import RunningTable, look
from firmware.settings import load_settings
from zonk_table.base.errors import ZonkError


@click.command()
@config_option
@data_option
@click.option(
    "--camera", metavar="picamera|usb:N|DEVICE|URL|VIDEO", help="Open this camera, and leave a running table alone."
)
@click.option("--calibration", type=PATH, metavar="FILE", help="Save here, and not where the table looks.")
@click.option("--dry-run", is_flag=True, help="Print the proposal as JSON, and save nothing.")
def calibrate(
    config: Path | None, data: Path | None, camera: str | None, calibration: Path | None, dry_run: bool
) -> None:
    """Find the tray's outline and the size of a die.

    First put all six dice in the tray, apart from each other, and take your hands away.
    """
    settings = load_settings(config, data=data, camera=camera, calibration=calibration)
    table = None if camera else RunningTable.find(settings.data)
    tray: RunningTable | Tray
    if table and not calibration:
        tray, place = table, f"at {table.url}"
    else:
        tray, place = Tray(settings.calibration_path), f"as {settings.calibration_path}"
        tray.show(look(settings, table))
    proposal = tray.propose()
    found, warnings = proposal["calibration"], {each["code"]: each["text"] for each in proposal["warnings"]}
    if failure := warnings.get("no_dice") or warnings.get("no_tray"):
        raise ZonkError(f"{failure.removesuffix('.')} (nothing was saved).")
    for text in warnings.values():
        click.echo(f"Warning: {text}", err=True)
    if dry_run:
        click.echo(json.dumps(found))
        return
    tray.save(found)
    across, down = (round((max(axis) - min(axis)) / found["die_px"]) for axis in zip(*found["tray"], strict=True))
    click.echo(f"Saved {place}: a die is {found['die_px']:.0f} pixels wide, and the tray {across} by {down} dice.")
    click.echo("To see the outline, or mark the hold corner, open the scoreboard on a paired phone.")
