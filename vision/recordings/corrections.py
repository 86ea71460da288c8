"""What players said about the table's pictures: by typing a throw, correcting one, or agreeing with a guess."""

from collections.abc import Iterable
from dataclasses import dataclass

from zonk_table.game import events as e
from zonk_table.game.log import Source, Step
from zonk_table.game.scoring import Dice


@dataclass(frozen=True, slots=True)
class Correction:
    """The throw in a picture was `dice`. The table had taken it for `read`, which is None if it had not counted it."""

    dice: Dice
    read: Dice | None = None


def corrections_in(steps: Iterable[Step]) -> dict[int, Correction]:
    """By picture. What was undone is left out, and so is a correction that gives only some of a throw's dice."""
    read: dict[int, Dice] = {}
    corrections: dict[int, Correction] = {}
    for step in _not_undone(steps):
        for event in step.events:
            if isinstance(event, e.Asked) and event.picture:
                read.setdefault(event.picture, event.dice + event.guessed)
            elif isinstance(event, e.Thrown) and event.picture:
                if step.source in (Source.CAMERA, Source.TIMER):
                    read.setdefault(event.picture, event.dice)
                elif len(event.dice) == event.count:
                    corrections[event.picture] = Correction(event.dice, read.get(event.picture))
    return corrections


def _not_undone(steps: Iterable[Step]) -> list[Step]:
    kept: list[Step] = []
    for step in steps:
        if isinstance(step.events[0], e.Undone):
            del kept[-1:]
        elif not step.hidden:
            kept.append(step)
    return kept
