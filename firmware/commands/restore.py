"""`zonk restore`: a backup's games and calibration, in place of the table's."""

from pathlib import Path

import click

from firmware.backup_zip import restore_backup
from firmware.commands.options import PATH, calibration_option, config_option, data_option
from firmware.host import service
from firmware.settings import load_settings
from zonk_table.base.errors import ZonkError


@click.command()
@click.argument("file", type=PATH, metavar="FILE.zip")
@config_option
@data_option
@calibration_option
def restore(file: Path, config: Path | None, data: Path | None, calibration: Path | None) -> None:
    """Put a backup's games and calibration back.

    Stop the table first. The backup is checked before anything changes, and what it replaces is kept. Instead of a
    zip, FILE may be one of the table's own backups, from the folder backups in its data.
    """
    settings = load_settings(config, data=data, calibration=calibration)
    if service.RunningTable.find(settings.data):
        raise ZonkError(f"A table is running on {settings.data}; stop it, and then restore.")
    with service.claimed(settings.data):
        games, had_calibration, replaced = restore_backup(file, settings.data, settings.calibration_path)
    also = " and the calibration" if had_calibration else ""
    click.echo(f"Restored {games} {'game' if games == 1 else 'games'}{also} to {settings.data}")
    if replaced:
        click.echo(f"What was there before is kept in {replaced}")
