"""Options that several commands share."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path)

config_option = click.option("--config", type=PATH, metavar="FILE", help="A settings file (TOML).")
data_option = click.option("--data", type=PATH, metavar="DIR", help="The folder of games, pictures and keys.")
calibration_option = click.option("--calibration", type=PATH, metavar="FILE", help="A calibration file (JSON).")
rules_option = click.option("--rules", default="zonk", metavar="R", help="zonk, farkle, zilch, or a rules file (TOML).")
