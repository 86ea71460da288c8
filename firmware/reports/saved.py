"""The reports in the data folder: saving one, keeping them within their cap, and handing them over."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path

from firmware.reports.archive import FORMAT, ReportLabel, label_of, write_report
from zonk_table.base.disk import explained, require_room
from zonk_table.base.errors import RefusedError
from zonk_table.base.files import remove_drafts, replacing
from zonk_table.game.log import Game
from zonk_table.game.rules import Cheating
from zonk_table.game.state import State

FOLDER = "reports"
MOST_REPORTS, MOST_BYTES = 20, 100_000_000
# The games need the last of a disk more than a report does.
SPARE_BYTES = 10_000_000


@dataclass(frozen=True, slots=True)
class SavedReport:
    id: str
    saved: str
    bytes: int
    ready: bool


class SavedReports:
    """They go by number, because a Pi's wall clock jumps. `game` gives the newest game."""

    def __init__(
        self, data: Path, make: Callable[[], tuple[float, dict[str, bytes]]], game: Callable[[], Game | None]
    ) -> None:
        self._folder, self._make, self._game = data / FOLDER, make, game
        self._saving = threading.Lock()

    def save(self) -> SavedReport:
        with self._saving, explained("save the report", self._folder):
            seconds, files = self._make()
            game = self._game()  # read last, so that the report shows no turn which the label does not count
            turns = len(game.state.sheet) + bool(game.state.turn.throws) if game else 0
            version, now = metadata.version("zonk-table"), datetime.now(UTC).isoformat(timespec="seconds")
            label = ReportLabel(FORMAT, version, now, round(seconds, 1), game.id if game else None, turns)
            self._folder.mkdir(exist_ok=True)
            remove_drafts(self._folder, "report-*.zip")
            require_room(self._folder, SPARE_BYTES + sum(map(len, files.values())))
            number = max(self._numbers(), default=0) + 1
            with replacing(self._path(number)) as draft:
                write_report(label, files, draft)
            self._remove_oldest()
            return self._listed(number, label)

    def listed(self) -> list[SavedReport]:
        """Newest first."""
        return [saved for number in self._numbers() if (saved := self._find(number))]

    def file(self, number: int) -> Path | None:
        """Raises RefusedError while the report is held back."""
        if (saved := self._find(number)) and not saved.ready:
            raise RefusedError("The report shows a turn that can still be challenged.", "report_not_ready")
        return self._path(number) if saved else None

    def _find(self, number: int) -> SavedReport | None:
        with suppress(FileNotFoundError):  # a newer report may push this one out at any moment
            if label := label_of(self._path(number)):
                return self._listed(number, label)
        return None

    def _listed(self, number: int, label: ReportLabel) -> SavedReport:
        game = self._game()
        held_back = game is not None and game.id == label.game and _shows_open_turn(label.turns, game.state)
        return SavedReport(str(number), label.saved, self._path(number).stat().st_size, ready=not held_back)

    def _remove_oldest(self) -> None:
        total = 0
        for newer, path in enumerate(map(self._path, self._numbers())):
            total += path.stat().st_size
            if newer and (newer >= MOST_REPORTS or total > MOST_BYTES):
                path.unlink()

    def _numbers(self) -> list[int]:
        paths = self._folder.glob(f"report-{'[0-9]' * 6}.zip")
        return sorted((int(path.stem.removeprefix("report-")) for path in paths), reverse=True)

    def _path(self, number: int) -> Path:
        return self._folder / f"report-{number:06}.zip"


def _shows_open_turn(turns_shown: int, state: State) -> bool:
    """Whether one of the game's first `turns_shown` turns can be challenged, now or after its next throw.

    This does not look at whether anyone has cheated, or being held back would itself give the cheat away.
    """
    if state.closed or state.rules.cheating is not Cheating.WITNESS:
        return False
    if any(turn and not turn.judged and (turn.entry or 0) < turns_shown for turn in (*state.passed, state.banked)):
        return True
    return bool(state.turn.throws) and len(state.sheet) < turns_shown
