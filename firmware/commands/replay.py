"""`zonk replay`: a game played from footage, on the footage's clock."""

import json
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from firmware.cameras.video import require_whole, video_frames
from firmware.commands.options import PATH, calibration_option, rules_option
from firmware.replay.presses_file import load_presses
from firmware.runtime.playback import Playback
from vision.calibration.tray import Calibration
from vision.watcher import Watcher
from zonk_table.game.actions import parse_start
from zonk_table.game.log import Source, Step
from zonk_table.game.rules import load_rules
from zonk_table.game.scoring import Dice
from zonk_table.inputs import Input
from zonk_table.listener import Listener
from zonk_table.storage.store import Store
from zonk_table.table import Options
from zonk_table.view import notices
from zonk_table.view.encoding import Json, to_json
from zonk_table.view.table import View


class _Printer(Listener):
    """Prints each event of the game, with the footage's time."""

    def __init__(self, in_words: Callable[[Json], str]) -> None:
        self._in_words = in_words
        self._t = 0.0

    def took(self, given: Input) -> None:
        self._t = max(self._t, given.t)

    def stepped(self, step: Step, view: View) -> None:
        for notice in notices.notices_of(step):
            if isinstance(notice, notices.Question) and view.game and view.game.question:
                self.print(to_json(notice) | to_json(view.game.question))
            elif not (isinstance(notice, notices.Start) and step.source is Source.PHONE):  # the command's own start
                self.print(to_json(notice))

    def offered(self, dice: Dice) -> None:
        self.print({"type": "offer", "dice": sorted(dice)})

    def print(self, event: Json) -> None:
        click.echo(self._in_words({"t": round(self._t, 3)} | event))


@click.command()
@click.argument("video", type=PATH)
@click.option("--players", required=True, metavar="A,B", help="Names in order of play.")
@click.option("--first", type=int, metavar="N", help="Who starts, from 0; skips the roll for it.")
@click.option("--dice", type=int, metavar="5|6", help="How many dice the game has.")
@rules_option
@calibration_option
@click.option("--presses", type=PATH, metavar="FILE", help="Button presses, as lines such as `12.5 bank`.")
@click.option("--answer", type=click.Choice(["likely"]), help="Give each question its likely answer at once.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON line an event, and last the game.")
def replay(
    video: Path,
    players: str,
    first: int | None,
    dice: int | None,
    rules: str,
    calibration: Path | None,
    presses: Path | None,
    answer: str | None,
    as_json: bool,
) -> None:
    """Play a game from footage, as fast as it can be read."""
    options = load_rules(rules, **({} if dice is None else {"dice": dice})).to_json()
    start = parse_start({"players": players.split(","), "first": first, "rules": options})
    pressed = load_presses(presses) if presses else []
    tray = Calibration.load(calibration) if calibration else None
    frames = video_frames(video)
    opening = next(frames)
    printer = _Printer(json.dumps if as_json else lambda event: _in_words(event, start.names))
    with TemporaryDirectory() as folder, Store(Path(folder)) as store:
        playback = Playback(
            store,
            Watcher(tray and tray.fitted(opening.size)),
            options=Options(seat_buttons=any(button.seat is not None for _, button in pressed)),
            listeners=[printer],
            answer_likely=bool(answer),
        )
        playback.table.start(start)
        playback.play(chain([opening], frames), pressed)
        footage_s = playback.t
        playback.finish()
        printer.print({"type": "game", "game": playback.table.view.game_json()})
    require_whole(video, footage_s)


def _in_words(notice: Json, names: Sequence[str]) -> str:
    if game := notice.get("game"):
        lines = [
            f"{p['name']}: {p['score']} ({' '.join(map(str, p['rounds'])) or 'no turns'})" for p in game["players"]
        ]
        if game["winner"] is not None:
            lines.append(f"{names[game['winner']]} has won.")
        elif game["turn"]["points"]:
            lines.append(f"{names[game['current']]} has {game['turn']['points']} in this turn.")
        return "\n".join(lines)
    who = names[notice["player"]] if "player" in notice else None
    dice = " ".join(map(str, notice.get("dice", ())))
    parts = (who, notice["type"], *map(notice.get, ("text", "points", "reason", "option")), dice)
    return f"{notice['t']:7.2f} s  " + " ".join(str(part) for part in parts if part)
