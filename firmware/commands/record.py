"""`zonk record`: the table's own pictures, with their readings and corrections, as a folder for vision tests."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
from msgspec.structs import replace

from firmware.commands.options import PATH, data_folder_options
from vision.recordings.corrections import Correction, corrections_in
from vision.recordings.recording import USUAL_DIE_PX, PhotoLabel, Recording
from zonk_table.base.disk import explained
from zonk_table.base.errors import ZonkError
from zonk_table.game import events as e
from zonk_table.game.log import Step
from zonk_table.game.state import State
from zonk_table.storage.folder import DataFolder
from zonk_table.storage.history import GameHistory, LoggedGame
from zonk_table.storage.pictures import Pictures
from zonk_table.storage.rebuild import rebuild
from zonk_table.storage.store import Store


@click.command()
@click.argument("folder", type=PATH, required=False)
@data_folder_options
@click.option("--games", type=click.IntRange(1), default=20, show_default=True, help="How many games to go back.")
def record(folder: Path | None, data: Path, games: int) -> None:
    """Save the pictures of recent games for vision tests.

    Each goes into FOLDER (default: recordings, in the data folder) with its reading, and any values that a player
    typed or corrected.
    """
    recording, pictures = Recording(folder or data / "recordings"), Pictures(data / "pictures")
    logged = _recent_games(data, games)
    labels = recording.add(entry for game in logged for entry in _labelled(game, pictures, latest=game is logged[0]))
    if not labels:
        raise ZonkError(f"There are no camera pictures of finished turns in {data}; play first, then record.")
    corrected = sum(label.corrected is not None for label in labels)
    click.echo(f"Saved {len(labels)} pictures, {corrected} of them corrected by a player, in {recording.folder}")


def _recent_games(data: Path, count: int) -> list[LoggedGame]:
    """Newest first. They are read from a copy, since a table may be running."""
    with explained(f"read the games in {data}", data), TemporaryDirectory() as folder:
        rebuild(DataFolder(data), DataFolder(Path(folder)).database)
        with Store(Path(folder)) as store:
            history = GameHistory(store)
            return [history.game(game.id) for game in history.games(limit=count) if not game.damaged]


def _labelled(game: LoggedGame, pictures: Pictures, *, latest: bool) -> Iterator[tuple[str, bytes, PhotoLabel]]:
    corrections, disputed = corrections_in(game.steps), set(_disputed(game.steps))
    for step in game.steps:
        if latest and _is_secret(step, game.game.state):
            return
        if (reading := pictures.reading(step.id)) and (jpeg := pictures.get(step.id)):
            label = _label(reading, corrections.get(step.id), disputed=step.id in disputed)
            yield f"{game.started[:10]}-game-{game.game.id}-{step.id}.jpg", jpeg, label


def _label(reading: dict[str, Any], correction: Correction | None, *, disputed: bool) -> PhotoLabel:
    die_px, dice = reading["die_px"] or USUAL_DIE_PX, reading["dice"]
    if correction and reading.get("typed"):
        # A typed throw says nothing of the dice that were kept, which may lie in the picture too.
        label = PhotoLabel.of_reading(die_px, dice, reading["sure"], sorted(correction.dice))
        return label if len(dice) == len(correction.dice) else replace(label, partial=True)
    truth = None
    if correction and correction.read is not None and sorted(correction.read) != sorted(correction.dice):
        in_picture = Counter(value for *_, value in dice)
        truth = sorted((in_picture - Counter(correction.read) + Counter(correction.dice)).elements())
    return PhotoLabel.of_reading(die_px, dice, reading["sure"] and not disputed and not reading.get("typed"), truth)


def _is_secret(step: Step, state: State) -> bool:
    """A turn that can still be challenged must not be looked at."""
    throws = () if state.closed else (state.banked or state.turn).throws
    return bool(throws) and step.id >= (throws[0].thrown.picture or throws[0].thrown.id)


def _disputed(steps: list[Step]) -> Iterator[int]:
    """Pictures whose reading was asked about, undone or taken back, and so may be wrong."""
    for step in steps:
        for event in step.events:
            if isinstance(event, e.Asked | e.Undone | e.ThrowTakenBack) and event.picture:
                yield event.picture
