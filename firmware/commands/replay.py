"""`zonk replay`: a game played from footage, on the footage's clock."""

import json
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from firmware.cameras.video import video_frames
from firmware.commands.options import PATH, calibration_option, rules_option
from firmware.replay.presses_file import load_presses
from firmware.runtime.camera_feed import CameraFeed
from vision.calibration.tray import Calibration
from vision.frame import Frame
from zonk_table.buttons.gestures import SEAT_BUTTONS
from zonk_table.game.actions import parse_start
from zonk_table.game.log import Step
from zonk_table.game.rules import load_rules
from zonk_table.storage.store import Store
from zonk_table.table import Table
from zonk_table.view.notices import Json, notices

AFTER_FOOTAGE_TICK_S = 0.1


@dataclass
class _Clock:
    t: float = 0.0

    def __call__(self) -> float:
        return self.t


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
    start = {"players": players.split(","), "first": first, "rules": options}
    names = parse_start(start).names
    pressed = load_presses(presses) if presses else []
    tray = Calibration.load(calibration) if calibration else None
    frames = video_frames(video)
    opening = next(frames)
    tray = tray and tray.fitted(opening.size)
    clock = _Clock()

    def say(notice: Json) -> None:
        notice = {"t": round(clock.t, 3)} | notice
        click.echo(json.dumps(notice) if as_json else _in_words(notice, names))

    def report(step: Step) -> None:
        for notice in notices(step):
            say(notice | ((table.view.game or {})["question"] if notice["type"] == "question" else {}))

    with TemporaryDirectory() as folder, Store(Path(folder)) as store:
        table = Table(store, clock, seat_buttons=any(button in SEAT_BUTTONS for _, button in pressed))
        table.start(start)
        table.when_stepped = report
        for _ in _moments(table, CameraFeed(table, tray), chain([opening], frames), deque(pressed), clock):
            table.tick()
            if answer and (question := (table.view.game or {})["question"]):
                table.act({"type": "answer", "question": question["id"], "option": question["likely"]})
        say({"type": "game", "game": table.view.game})


def _moments(
    table: Table, eyes: CameraFeed, frames: Iterable[Frame], presses: deque[tuple[float, str]], clock: _Clock
) -> Iterator[None]:
    """Gives the table each frame and press in order, with the clock set to its time, and pauses after each."""

    def press_until(t: float) -> Iterator[None]:
        while presses and presses[0][0] <= t:
            clock.t, button = presses.popleft()
            table.edge(button, True, clock.t)
            table.edge(button, False, clock.t)
            yield

    for frame in frames:
        yield from press_until(frame.t)
        clock.t = frame.t
        eyes.see(frame)
        yield
    eyes.finish()
    yield
    while presses or table.press_waits:
        t = clock.t + AFTER_FOOTAGE_TICK_S if table.press_waits else presses[0][0]
        yield from press_until(t)
        clock.t = t
        yield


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
