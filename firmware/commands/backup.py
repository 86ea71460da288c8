"""`zonk backup`: the games and the calibration, as one zip."""

from pathlib import Path

import click

from firmware.backup_zip import write_backup
from firmware.commands.options import PATH, calibration_option, config_option, data_option, require_zip
from firmware.settings import load_settings


@click.command()
@click.argument("file", type=PATH, metavar="FILE.zip")
@config_option
@data_option
@calibration_option
def backup(file: Path, config: Path | None, data: Path | None, calibration: Path | None) -> None:
    """Save the games and the calibration as one zip.

    The table may be running. The zip holds no token and no paired phones.
    """
    require_zip(file, "backup")
    settings = load_settings(config, data=data, calibration=calibration)
    games, losses = write_backup(settings.data, settings.calibration_path, file)
    if losses:
        click.echo(f"Warning: the games in {settings.data} are damaged. {losses}", err=True)
    also = " and the calibration" if settings.calibration_path.exists() else ""
    click.echo(f"Saved {games} {'game' if games == 1 else 'games'}{also} in {file}")
