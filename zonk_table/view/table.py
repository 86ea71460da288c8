"""All that is public about the table. Lamps, display and phones are functions of this and nothing else."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from zonk_table.buttons.names import Button
from zonk_table.game.scoring import Dice
from zonk_table.game.timers import Timer
from zonk_table.referee.ruling import Mark
from zonk_table.view.faults import CameraFault, Fault
from zonk_table.view.game import GameView
from zonk_table.view.sounds import Cue


class StatusCode(StrEnum):
    LET_GO = "let_go"
    WAITING = "waiting"
    ROLLING = "rolling"
    HAND = "hand"
    PUT_DOWN = "put_down"
    NO_THROW = "no_throw"
    ALREADY_BANKED = "already_banked"
    SLOW_CAMERA = "slow_camera"
    SLOW_COMPUTER = "slow_computer"


@dataclass(frozen=True, slots=True)
class Status:
    """What the table sees now. `text` is in English, and the other fields let the page translate it."""

    code: StatusCode
    text: str
    count: int | None = None
    fps: int | None = None


@dataclass(frozen=True, slots=True)
class Refusal:
    """A press that was refused a moment ago. `id` rises with each."""

    id: int
    button: Button
    code: str | None
    text: str


@dataclass(frozen=True, slots=True)
class View:
    """`version` covers `game`, `timer`, `offer` and `faults`. The rest changes without raising it.

    `marks` are the dice in the open question's picture, and `lobby` the seats taken for the next game. `naming` is
    ZONK or CHEAT while it waits for a seat button. `ending` says that BANK was held, and ZONK would end the game,
    and `switching_off` that ZONK was held, and BANK would shut the computer down. `stuck` buttons are stuck down.
    """

    version: int = 0
    game: GameView | None = None
    timer: Timer | None = None
    offer: Dice | None = None
    faults: Mapping[Fault, str] = field(default_factory=dict)
    marks: tuple[Mark, ...] = ()
    lobby: tuple[int, ...] = ()
    naming: Button | None = None
    ending: bool = False
    switching_off: bool = False
    stuck: tuple[Button, ...] = ()
    status: Status | None = None
    refusal: Refusal | None = None
    cue: Cue | None = None

    def game_json(self) -> dict[str, Any] | None:
        """The game as the public API gives it."""
        if not self.game:
            return None
        return self.game.to_json() | {
            "version": self.version,
            "faults": self._faults_json(),
            "timer": {"kind": self.timer.kind, "deadline": self.timer.deadline} if self.timer else None,
            "offer": {"dice": sorted(self.offer)} if self.offer else None,
        }

    def to_json(self) -> dict[str, Any]:
        """All that the page shows."""
        return {
            "version": self.version,
            "game": self.game_json(),
            "faults": self._faults_json(),
            "marks": [asdict(mark) for mark in self.marks],
            "lobby": {"seats": list(self.lobby)} if self.lobby else None,
            "naming": self.naming,
            "ending": self.ending,
            "switching_off": self.switching_off,
            "stuck": list(self.stuck),
            "status": self.status and asdict(self.status),
            "refusal": self.refusal and asdict(self.refusal),
        }

    def _faults_json(self) -> list[dict[str, str]]:
        codes = {str(each): {"code": each.name.lower()} for each in CameraFault}
        return [{"name": fault, "text": text} | codes.get(text, {}) for fault, text in sorted(self.faults.items())]
