"""What a Table remembers besides its game. With the game's steps and the inputs that follow, play can be repeated."""

from dataclasses import dataclass

from zonk_table.buttons.gestures import Gestures
from zonk_table.buttons.presses import PressMemory
from zonk_table.table.session import SessionMemory
from zonk_table.table.tray_state import TrayMemory
from zonk_table.view.faults import Fault


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """As it stood at time `t`. The tray's part shows which dice were turned, so it is a secret."""

    t: float
    session: SessionMemory
    tray: TrayMemory
    gestures: Gestures
    presses: PressMemory
    faults: dict[Fault, str]
    offer_version: int
