"""Gives a report's inputs to a new Table that stands where the real one stood."""

import traceback
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from firmware.reports.journal import Journal
from zonk_table.base.errors import ZonkError
from zonk_table.game import log
from zonk_table.game.expectation import expectation
from zonk_table.game.rules import parse_rules
from zonk_table.referee.observation import Observation
from zonk_table.referee.referee import Referee
from zonk_table.storage.store import Store
from zonk_table.table.inputs import CameraChanged, Observed
from zonk_table.table.listener import Listener
from zonk_table.table.table import Options, Table
from zonk_table.view.table import View


def rerun(journal: Journal, listeners: Sequence[Listener]) -> tuple[View, str | None]:
    """The last view, and a sentence on the first error that the program met. It goes on, as the real one does."""
    setup, referee, failure = journal.setup, Referee(), None
    with TemporaryDirectory() as folder, Store(Path(folder)) as store:
        table = _resumed(journal, store, referee, listeners)
        recorded, ours = setup.baseline, table.baseline
        for given in (*setup.looks, *journal.inputs):
            try:
                if isinstance(given, Observation):
                    if store.latest:  # only the referee is shown these, since the game has what they led to
                        referee.judge(given, expectation(store.latest.state))
                elif isinstance(given, Observed):
                    # Where the real watcher began anew, this table must too, even if it saw no reason to.
                    if given.baseline != recorded and table.baseline == ours:
                        table.take(CameraChanged(given.t))
                    recorded, ours = given.baseline, table.baseline
                    table.take(replace(given, baseline=ours))
                else:
                    table.take(given)
            except Exception as error:
                place = traceback.extract_tb(error.__traceback__)[-1]
                where = f"{error!r}, in {Path(place.filename).name}, line {place.lineno}"
                failure = failure or f"At {max(0, given.t - setup.start.t):.2f} s the table met an error: {where}."
        return table.view, failure


def _resumed(journal: Journal, store: Store, referee: Referee, listeners: Sequence[Listener]) -> Table:
    setup = journal.setup
    try:
        written: list[tuple[log.Game, log.Step]] = []
        for step in journal.steps:
            game = log.advance(written[-1][0], step) if written else log.begin(setup.game_id or 1, step)
            written.append((game, step))
            if any(getattr(event, "player", 0) not in range(len(game.state.players)) for event in step.events):
                raise ValueError("the game has no such player")
        store.write(setup.start.version, shows_unsaved=False, games=written)
        rules = parse_rules(setup.button_rules)
        options = Options(rules, setup.seat_buttons, setup.dice_cup, lambda: rules if setup.rules_chosen else None)
        return Table(store, referee=referee, options=options, listeners=listeners, resume=setup.start)
    except Exception as error:  # the rules trust their log, so a damaged one can fail in any way
        raise ZonkError("The report is damaged: the table cannot be set up as it stood.") from error
