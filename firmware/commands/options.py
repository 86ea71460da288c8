"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path

import click

from firmware.settings import load_settings
from zonk_table.base.errors import MalformedError

PATH = click.Path(path_type=Path)

config_option = click.option("--config", type=PATH, metavar="FILE", help="A settings file (TOML).")
data_option = click.option("--data", type=PATH, metavar="DIR", help="The folder of games, pictures and keys.")
calibration_option = click.option("--calibration", type=PATH, metavar="FILE", help="A calibration file (JSON).")
rules_option = click.option("--rules", default="zonk", metavar="R", help="zonk, farkle, zilch, or a rules file (TOML).")


def data_folder_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --config and --data, and gives the command only `data`: the folder that they come to."""

    @wraps(command)
    def with_folder(config: Path | None, data: Path | None, **others: object) -> None:
        command(data=load_settings(config, data=data).data, **others)

    return config_option(data_option(with_folder))


def require_zip(file: Path, kind: str) -> None:
    """For a file that will be written, since a slip could otherwise overwrite games.db itself."""
    if file.suffix.lower() != ".zip":
        raise MalformedError(f"A {kind}'s name must end in .zip, and {file} does not.")
