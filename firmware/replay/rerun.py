"""Gives a report's inputs to a new Table that stands where the real one stood."""

import traceback
from collections.abc import Sequence
from contextlib import ExitStack
from copy import deepcopy
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from firmware.reports.journal import decisions
from firmware.reports.play import HistoryEdited, Play
from zonk_table.base.errors import ZonkError
from zonk_table.game import log
from zonk_table.game.expectation import expectation
from zonk_table.game.log import Game, Step
from zonk_table.referee.referee import Referee
from zonk_table.storage.store import Store
from zonk_table.table.listener import Listener
from zonk_table.table.table import Options, Table
from zonk_table.view.encoding import Json
from zonk_table.view.table import View


@dataclass(frozen=True, slots=True)
class Rerun:
    """`failures` has a sentence for each input at which the program met an error, and went on as the real one does."""

    view: View
    as_recorded: bool
    failures: list[str]


class _Decisions(Listener):
    def __init__(self) -> None:
        self.made: list[Json] = []

    def stepped(self, step: Step, view: View) -> None:
        self.made += decisions(step)


def _games_of(play: Play) -> list[Game]:
    """The game after each of the steps that came before the report begins."""
    if not play.steps or play.game_id is None:
        return []
    try:
        return list(accumulate(play.steps[1:], log.advance, initial=log.begin(play.game_id, play.steps[0])))
    except (ValueError, LookupError) as error:
        raise ZonkError("The report is damaged: the log of its game cannot be played.") from error


def rerun(play: Play, listeners: Sequence[Listener]) -> Rerun:
    decided, failures = _Decisions(), []
    with ExitStack() as stack:
        store = stack.enter_context(Store(Path(stack.enter_context(TemporaryDirectory()))))
        table = _resumed(play, store, [*listeners, decided])
        for entry in play.entries:
            try:
                if isinstance(entry, HistoryEdited):
                    table.edit_history(lambda _: None)
                else:
                    table.take(entry)
            except OSError:  # the output has been closed, which is no fault of the table's
                raise
            except Exception as error:
                place = traceback.extract_tb(error.__traceback__)[-1]
                failures.append(
                    f"At {entry.t - play.checkpoint.t:.2f} s the table met an error: {error!r}, "
                    f"in {Path(place.filename).name}, line {place.lineno}."
                )
        return Rerun(table.view, decided.made == play.decided, failures)


def _resumed(play: Play, store: Store, listeners: Sequence[Listener]) -> Table:
    checkpoint, games = play.checkpoint, _games_of(play)
    referee = Referee(deepcopy(checkpoint.tray.referee))
    options = Options(lambda: play.button_rules, play.seat_buttons, play.dice_cup)
    try:
        store.write(checkpoint.session.version, passing=False, games=list(zip(games, play.steps, strict=True)))
        if play.memory_lost and games and (seen := checkpoint.tray.observation):
            referee.judge(seen, expectation(games[-1].state))  # the first that a referee sees is its baseline
        return Table(store, referee=referee, options=options, listeners=listeners, resume=checkpoint)
    except (ValueError, LookupError, ArithmeticError) as error:
        raise ZonkError("The report is damaged: the table cannot be set up as it stood.") from error
