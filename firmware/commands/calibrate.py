"""`zonk calibrate`: find the tray and the size of a die."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from firmware.commands.options import PATH, config_option, data_option
from firmware.doctor.sample import sample
from firmware.host.service import RunningTable
from firmware.runtime.viewfinder import Viewfinder
from firmware.settings import load_settings
from vision.frame import Frame, from_jpeg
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
    save: Callable[[object], object]
    if table and not calibration:
        proposal = json.loads(table.ask("POST", "/ui/calibration/proposal", {}))
        save, place = partial(table.ask, "PUT", "/ui/calibration"), f"at {table.url}"
    else:
        viewfinder = Viewfinder(settings.calibration_path)
        viewfinder.show(Frame.of(0, from_jpeg(table.ask("GET", "/ui/photo.jpg"))) if table else sample(settings)[0])
        proposal = viewfinder.propose()
        save, place = viewfinder.save, f"as {settings.calibration_path}"
    found, warnings = proposal["calibration"], {each["code"]: each["text"] for each in proposal["warnings"]}
    if failure := warnings.get("no_dice") or warnings.get("no_tray"):
        raise ZonkError(f"{failure.removesuffix('.')} (nothing was saved).")
    for text in warnings.values():
        click.echo(f"Warning: {text}", err=True)
    if dry_run:
        click.echo(json.dumps(found))
        return
    save(found)
    across, down = (round((max(axis) - min(axis)) / found["die_px"]) for axis in zip(*found["tray"], strict=True))
    click.echo(f"Saved {place}: a die is {found['die_px']:.0f} pixels wide, and the tray {across} by {down} dice.")
    click.echo("To see the outline, or mark the hold corner, open the scoreboard on a paired phone.")
