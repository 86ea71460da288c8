"""`zonk replay`: a game played from footage, on the footage's clock, or a report played again."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import is_zipfile

import click
from click.core import ParameterSource

from firmware.cameras.video import require_whole, video_frames
from firmware.commands.options import PATH, calibration_option, rules_option
from firmware.progress import complain
from firmware.replay.presses_file import load_presses
from firmware.replay.printer import ExplainingPrinter, Printer
from firmware.replay.rerun import rerun
from firmware.reports.archive import open_report
from firmware.runtime.playback import Playback
from vision.calibration.tray import Calibration
from vision.frame import Frame
from vision.reader.reading import read_dice
from vision.reader.table_reader import TableReader
from vision.soundness import Soundness
from vision.watcher import Watcher
from zonk_table.base.errors import MalformedError, ZonkError
from zonk_table.game.actions import parse_start
from zonk_table.game.rules import load_rules
from zonk_table.storage.store import Store
from zonk_table.table.table import Options


@click.command()
@click.argument("path", metavar="VIDEO|REPORT.zip", type=PATH)
@click.option("--players", metavar="A,B", help="Names in order of play; a video needs them.")
@click.option("--first", type=int, metavar="N", help="Who starts, from 0; skips the roll for it.")
@click.option("--dice", type=int, metavar="5|6", help="How many dice the game has.")
@rules_option
@calibration_option
@click.option("--presses", type=PATH, metavar="FILE", help="Button presses, as lines such as `12.5 bank`.")
@click.option("--answer", type=click.Choice(["likely"]), help="Give each question its likely answer at once.")
@click.option("--data", type=PATH, metavar="DIR", help="Read with the weights and logos in this data folder.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON line an event, and last the game.")
@click.option("--explain", is_flag=True, help="Print what was seen at each rest, and the two best explanations.")
@click.pass_context
def replay(context: click.Context, /, path: Path, as_json: bool, explain: bool, **for_video: Any) -> None:
    """Play a game from footage, or play a report again.

    A report brings its own players, rules, calibration and presses.
    """
    # A report that came by mail may have lost its name, and a damaged one is known only by its name.
    if not (path.suffix.lower() == ".zip" or is_zipfile(path)):
        _replay_video(path, as_json=as_json, explain=explain, **for_video)
        return
    for name in for_video:
        if context.get_parameter_source(name) is not ParameterSource.DEFAULT:
            raise MalformedError(f"--{name} is for a video; a report brings its own players, rules and presses.")
    _replay_report(path, as_json=as_json, explain=explain)


def _replay_video(
    video: Path,
    *,
    players: str | None,
    first: int | None,
    dice: int | None,
    rules: str,
    calibration: Path | None,
    presses: Path | None,
    answer: str | None,
    data: Path | None,
    as_json: bool,
    explain: bool,
) -> None:
    if players is None:
        raise MalformedError("Missing option '--players', which a video needs.")
    options = load_rules(rules, **({} if dice is None else {"dice": dice})).to_json()
    start = parse_start({"players": players.split(","), "first": first, "rules": options})
    pressed = load_presses(presses) if presses else []
    tray = Calibration.load(calibration) if calibration else None
    frames = video_frames(video)
    opening = next(frames)
    printer = (ExplainingPrinter if explain else Printer)(as_json=as_json)
    with TemporaryDirectory() as folder, Store(Path(folder)) as store:
        playback = Playback(
            store,
            Watcher(tray and tray.fitted(opening.size), read=TableReader(data).read if data else read_dice),
            soundness=Soundness(tray),
            options=Options(seat_buttons=any(button.seat is not None for _, button in pressed)),
            listeners=[printer],
            answer_likely=bool(answer),
        )
        playback.table.start(start)
        printer.unprinted.clear()  # starting the game was this command's own doing
        playback.play(_printing(chain([opening], frames), printer), pressed)
        footage_s = playback.t
        playback.finish()
        printer.print_game(playback.table.view)
    require_whole(video, footage_s)


def _printing(frames: Iterable[Frame], printer: Printer) -> Iterator[Frame]:
    for frame in frames:
        yield frame
        printer.flush()


def _replay_report(path: Path, *, as_json: bool, explain: bool) -> None:
    with open_report(path) as report:
        began = report.journal.setup.start.t
        if explain:
            printer: Printer = ExplainingPrinter(as_json=as_json, began=began, picture_of=report.picture_of)
        else:
            printer = Printer(as_json=as_json, began=began)
        view, failure = rerun(report.journal, [printer])
    printer.print_game(view)
    if failure:
        raise ZonkError(failure)
    if printer.decided != report.journal.decided:
        complain(f"These are not the decisions of the table that made the report, which had version {report.version}.")
