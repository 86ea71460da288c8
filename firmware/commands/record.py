"""`zonk record`: the table's own pictures, with their readings and corrections, as a folder for vision tests."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from firmware.commands.options import PATH, config_option, data_option
from firmware.settings import load_settings
from vision.recordings.recording import Label, Recording
from zonk_table.errors import ZonkError
from zonk_table.game import events as e
from zonk_table.game.log import Step
from zonk_table.storage.store import Store


@click.command()
@click.argument("folder", type=PATH, required=False)
@config_option
@data_option
@click.option("--games", type=click.IntRange(1), default=20, show_default=True, help="How many games to go back.")
def record(folder: Path | None, config: Path | None, data: Path | None, games: int) -> None:
    """Save the pictures of recent games for vision tests.

    Each goes into FOLDER (default: recordings, in the data folder) with its reading and any correction.
    """
    data = load_settings(config, data=data).data
    nothing = ZonkError(f"There are no camera pictures of finished turns in {data}; play first, then record.")
    if not (data / "games.db").exists():
        raise nothing
    recording, saved, corrected = Recording(folder or data / "recordings"), 0, 0
    with Store(data, repair=False) as store:
        for game in store.history(None, games, store.latest):
            steps = store.steps(game["id"])
            corrections, disputed = dict(_corrections(steps)), set(_disputed(steps))
            for step in steps:
                jpeg, reading = store.pictures.get(step.id), store.pictures.reading(step.id)
                if not (jpeg and reading) or _is_secret(step, store):
                    continue
                truth = None
                if change := corrections.get(step.id):
                    values = Counter(value for *_, value in reading["dice"]) - Counter(change[0]) + Counter(change[1])
                    truth = sorted(values.elements())
                name = f"{game['started'][:10]}-game-{game['id']}-{step.id}"
                sure = reading["sure"] and step.id not in disputed
                recording.add([(f"{name}.jpg", jpeg, Label.of_reading(reading["die_px"], reading["dice"], sure, truth))])
                saved, corrected = saved + 1, corrected + bool(truth)
    if not saved:
        raise nothing
    click.echo(f"Saved {saved} pictures, {corrected} of them corrected by a player, in {recording.folder}")


def _is_secret(step: Step, store: Store) -> bool:
    """A turn that can still be challenged must not be looked at."""
    if not store.latest or (state := store.latest.state).closed:
        return False
    throws = (state.banked or state.turn).throws
    return bool(throws) and step.id >= (throws[0].thrown.picture or throws[0].thrown.id)


def _corrections(steps: list[Step]) -> Iterator[tuple[int, tuple[tuple[int, ...], tuple[int, ...]]]]:
    """For a picture, its throw as first read and as a player corrected it. A correction of only some dice is none."""
    first: dict[int, e.Thrown] = {}
    for step in steps:
        for event in step.events:
            if isinstance(event, e.Thrown) and event.picture:
                read = first.setdefault(event.picture, event)
                if read is not event and len(event.dice) == event.count:
                    yield event.picture, (read.dice, event.dice)


def _disputed(steps: list[Step]) -> Iterator[int]:
    """Pictures whose reading was asked about, undone or taken back, and so may be wrong."""
    for step in steps:
        for event in step.events:
            if isinstance(event, e.Asked | e.Undone | e.ThrowTakenBack) and event.picture:
                yield event.picture
