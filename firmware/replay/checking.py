"""Reports as tests: each is played again, with its pictures read anew, and held against its written outcome."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from firmware.progress import complain, say, with_progress
from firmware.replay.outcome import call_text, load_outcome
from firmware.replay.rerun import rerun
from firmware.reports.archive import OpenReport, label_of, open_report
from vision.reader.reading import Die, Read
from vision.recordings.photos import files_in, load_photo
from zonk_table.base.errors import ZonkError
from zonk_table.game import events as e
from zonk_table.game.findings import Throw
from zonk_table.game.log import Source, Step
from zonk_table.game.scoring import Dice
from zonk_table.referee.observation import SeenDie
from zonk_table.table.inputs import CameraChanged, Input, Observed
from zonk_table.table.listener import Listener
from zonk_table.view.table import View

SAME_DIE_WIDTHS = 0.5


@dataclass(frozen=True, slots=True)
class ReportTotals:
    right: int
    wrong: int
    unreadable: int
    without_outcome: int

    @property
    def passed(self) -> bool:
        return not (self.wrong or self.unreadable)

    def lines(self) -> list[str]:
        reasons = {
            "that could not be read": self.unreadable,
            "with no outcome written down (for NAME.zip, write NAME.txt)": self.without_outcome,
        }
        left_out = [f"Left out: {n} report{'s' * (n > 1)} {reason}" for reason, n in reasons.items() if n]
        return [*left_out, f"{self.right} of {self.right + self.wrong} reports right, {self.wrong} wrong"]


class _CameraCalls(Listener):
    def __init__(self) -> None:
        self.calls: list[str] = []

    def stepped(self, step: Step, view: View) -> None:
        for event in step.events if step.source is Source.CAMERA else ():
            thrown = event.throw if isinstance(event, e.Queued) else event
            if isinstance(thrown, e.Thrown | Throw):
                self.calls.append("out" if thrown.out else call_text("throw", thrown.dice))
            elif isinstance(event, e.Asked):
                self.calls.append("question")

    def offered(self, dice: Dice) -> None:
        self.calls.append(call_text("offer", dice))


def find_reports(place: Path) -> list[Path]:
    """The reports in a folder, or the one that `place` is.

    An export often lies beside its own zip, so a zip with no outcome must show that it is a report.
    """
    try:
        zips = [place] if place.suffix.lower() == ".zip" and place.is_file() else files_in(place, {".zip"})
    except OSError:  # opening the folder's pictures fails too, and says why
        return []
    return [path for path in zips if _has_outcome(path) or label_of(path)]


def check_reports(reports: list[Path], read: Read) -> ReportTotals:
    """Names each wrong report as it goes."""
    tests = list(filter(_has_outcome, reports))
    right = wrong = unreadable = 0
    for path in with_progress(tests, "report"):
        try:
            mistake = _mistake(path, read)
        except ZonkError as error:
            unreadable += 1
            complain(str(error))
            continue
        right, wrong = right + (not mistake), wrong + bool(mistake)
        if mistake:
            say(f"{path}: {mistake}")
    return ReportTotals(right, wrong, unreadable, len(reports) - len(tests))


def _has_outcome(report: Path) -> bool:
    return os.path.lexists(report.with_suffix(".txt"))


def _mistake(path: Path, read: Read) -> str | None:
    (expected, until_s), camera = load_outcome(path.with_suffix(".txt")), _CameraCalls()
    with open_report(path) as report:
        ends = report.journal.setup.start.t + until_s
        inputs = list(_read_again([given for given in report.journal.inputs if given.t <= ends], report, read))
        _, failure = rerun(replace(report.journal, inputs=inputs), [camera])
    # An offer blocks nothing, so it is a mistake only in a test that is about offers.
    about_offers = any(call.startswith("offer") for call in expected)
    made = [call for call in camera.calls if about_offers or not call.startswith("offer")] or ["nothing"]
    return failure if made == expected else f"expected {', '.join(expected)}; got {', '.join(made)}"


def _read_again(inputs: list[Input], report: OpenReport, read: Read) -> Iterator[Input]:
    """The faces of which today's reader is sure take the place of the recorded ones. Places and times stay."""
    faces: dict[int, Die] = {}
    last_name = None
    for given in inputs:
        if isinstance(given, CameraChanged):
            faces.clear()  # a new watcher gives out the same ids again
        if not isinstance(given, Observed):
            yield given
            continue
        seen = given.observation
        if (name := report.picture_of(seen)) and name != last_name:
            last_name = name
            for die, face in product(seen.dice, read(load_photo(report.folder / name), seen.die_px).dice):
                near = math.hypot(face.x - die.x, face.y - die.y) < SAME_DIE_WIDTHS * seen.die_px
                if near and face.sure and not die.hidden:
                    faces[die.id] = face
        dice = tuple(_with_face(die, faces[die.id]) if die.id in faces else die for die in seen.dice)
        yield replace(given, observation=replace(seen, dice=dice))


def _with_face(die: SeenDie, face: Die) -> SeenDie:
    return replace(die, value=face.value, sure=face.sure, flat=face.flat, rivals=face.rivals, chances=face.chances)
