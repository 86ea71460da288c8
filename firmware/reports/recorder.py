"""Keeps the last moments of a running table, and makes a report of them."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace

from firmware.cameras.names import public_name
from firmware.reports.archive import FRAMES, JOURNAL, PICTURES, readable_json, shot_name
from firmware.reports.journal import Journal, PictureRef, Setup, decisions, encode_journal
from firmware.reports.log_tail import LogTail
from firmware.settings import Settings
from vision.frame import Frame, Image, to_jpeg
from web.routes.tray import TrayCamera
from zonk_table.game.events import Asked, Thrown
from zonk_table.game.log import Step
from zonk_table.storage.games import read_steps
from zonk_table.storage.rows import StepRow
from zonk_table.table.inputs import Input, Observed, Photo, Request
from zonk_table.table.listener import Listener, Lull
from zonk_table.table.table import Options, Table
from zonk_table.view.table import View

REPORT_S = 20.0
# Small frames are kept as they are, which costs up to 50 MB and no time. They are encoded only for a report.
FRAME_GAP_S, FRAME_QUALITY = 0.09, 50
# A large picture is 9 MB, so it is encoded at once, on a thread of its own.
MOST_PICTURES = 20
# A report also holds the looks since the last throw before it, so that a replay knows which dice were in a hand.
MOST_EARLIER_LOOKS = 60


@dataclass(frozen=True, slots=True)
class _Stretch:
    """A lull, with the game's log and the looks before it, and all that came before the next lull."""

    lull: Lull
    log: Sequence[StepRow]
    looks: tuple[Observed, ...]
    inputs: list[Input] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)


class Recorder(Listener):
    """Make it one of the table's listeners, `show` it each frame, and enter `log`. The `table` is built after it."""

    def __init__(self, table: Callable[[], Table], options: Options, settings: Settings, tray: TrayCamera) -> None:
        self._table, self._options, self._settings, self._tray = table, options, settings, tray
        self.log = LogTail()
        self._stretches: deque[_Stretch] = deque()
        self._frames: deque[tuple[float, Image]] = deque(maxlen=round(REPORT_S / FRAME_GAP_S))
        self._pictures: deque[tuple[float, Future[bytes]]] = deque(maxlen=MOST_PICTURES)
        self._looks: deque[Observed] = deque(maxlen=MOST_EARLIER_LOOKS)
        self._encoder = ThreadPoolExecutor(1, "recorder")

    def show(self, frame: Frame) -> None:
        now = self._table().now()
        if not self._frames or now - self._frames[-1][0] >= FRAME_GAP_S:
            self._frames.append((now, frame.small))

    def lulled(self, lull: Lull, log: Sequence[StepRow]) -> None:
        self._stretches.append(_Stretch(lull, log, tuple(self._looks)))

    def took(self, given: Input) -> None:
        if isinstance(given, Observed):
            if self._looks and self._looks[-1].baseline != given.baseline:
                self._looks.clear()
            self._looks.append(given := self._without_picture(given))
        elif isinstance(given, Request) and given.photo:
            given = replace(given, photo=Photo(b""))
        self._stretches[-1].inputs.append(given)
        while len(self._stretches) > 1 and self._stretches[1].lull.t <= given.t - REPORT_S:
            self._stretches.popleft()

    def stepped(self, step: Step, view: View) -> None:
        self._stretches[-1].steps.append(step)
        while len(self._looks) > 1 and any(isinstance(event, Thrown | Asked) for event in step.events):
            self._looks.popleft()

    def report(self) -> tuple[float, dict[str, bytes]]:
        """How many seconds the report covers, and its files by name."""
        table, camera = self._table(), self._settings.camera
        table.tick()  # a table that has taken no input has told of no lull
        journal, game = self._journal(), table.view.game_json()
        began = journal.setup.start.t
        seconds = table.now() - began
        files = {
            JOURNAL: encode_journal(journal),
            "game.json": readable_json(game),
            "settings.json": readable_json(replace(self._settings, camera=public_name(camera))),
            "log.txt": self.log.text().replace(camera, public_name(camera)).encode(errors="replace"),
        }
        if calibration := self._tray.calibration():
            files["calibration.json"] = readable_json(calibration)
        if photo := self._tray.photo():
            files["last.jpg"] = photo
        # All shots from before the start have one name, so the last of them stays, and shows the tray as it was then.
        files |= {shot_name(PICTURES, t - began): jpeg.result() for t, jpeg in self._pictures.copy()}
        for name, small in {shot_name(FRAMES, t - began): small for t, small in self._frames.copy()}.items():
            files[name] = to_jpeg(small, FRAME_QUALITY)
        return seconds, files

    def _journal(self) -> Journal:
        stretches, options = self._stretches.copy(), self._options
        first = stretches[0]
        setup = Setup(
            start=first.lull,
            game_id=first.log[0].game if first.log else None,
            button_rules=(options.chosen_rules() or options.rules).to_json(),
            rules_chosen=bool(options.chosen_rules()),
            seat_buttons=options.seat_buttons,
            dice_cup=options.dice_cup,
            looks=[look.observation for look in first.looks],
            baseline=first.looks[-1].baseline if first.looks else 0,
        )
        inputs = [given for stretch in stretches for given in stretch.inputs]
        decided = [notice for stretch in stretches for step in stretch.steps for notice in decisions(step)]
        return Journal(setup, read_steps(first.log, self._table().store.index), inputs, decided)

    def _without_picture(self, look: Observed) -> Observed:
        """A look that read no new die or face shares the picture of the look before it."""
        seen, last = look.observation, self._looks[-1].observation if self._looks else None
        if last and {(die.id, die.value) for die in seen.dice} <= {(die.id, die.value) for die in last.dice}:
            return replace(look, observation=replace(seen, picture=last.picture))
        self._pictures.append((look.t, self._encoder.submit(seen.picture)))
        return replace(look, observation=replace(seen, picture=PictureRef(look.t)))
