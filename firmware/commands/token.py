"""`zonk token`: the key for scripts."""

from pathlib import Path

import click

from firmware.commands.options import data_folder_options
from web.access.pairing import Pairing


@click.command()
@data_folder_options
def token(data: Path) -> None:
    """Print the bearer token for scripts."""
    click.echo(Pairing(data).script_token())
