"""`zonk token`: the key for scripts."""

from pathlib import Path

import click

from firmware.commands.options import config_option, data_option
from firmware.settings import load_settings
from web.access.pairing import Pairing


@click.command()
@config_option
@data_option
def token(config: Path | None, data: Path | None) -> None:
    """Print the bearer token for scripts."""
    click.echo(Pairing(load_settings(config, data=data).data).script_token())
