"""`zonk score`: the points of one throw."""

import click

from firmware.commands.options import rules_option
from zonk_table.game.rules import load_rules
from zonk_table.game.scoring import FACES, best_keep, checked_dice


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("dice", metavar="DIE...", nargs=-1, required=True)
@rules_option
def score(dice: tuple[str, ...], rules: str) -> None:
    """Print the points of one throw."""
    in_force, faces = load_rules(rules), {str(face): face for face in FACES}
    click.echo(best_keep(checked_dice([faces.get(die, die) for die in dice], in_force.dice), in_force).points)
