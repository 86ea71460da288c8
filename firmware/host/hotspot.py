"""The Pi's own Wi-Fi, as hardware/zonk-hotspot.sh last described it."""

from dataclasses import dataclass, field
from pathlib import Path

from segno.helpers import make_wifi_data

STATUS_FILE = Path("/run/zonk-hotspot/status")
ADDRESS = "10.42.0.1"


@dataclass(frozen=True, slots=True)
class Hotspot:
    """`problem` says why it cannot start, and is otherwise empty."""

    name: str
    password: str = field(repr=False)
    is_up: bool
    problem: str

    @property
    def join_code(self) -> str:
        """The text of a QR code that makes a phone join."""
        return make_wifi_data(self.name, self.password, "WPA")


def read_hotspot() -> Hotspot | None:
    """None on a table that has no hotspot."""
    try:
        name, password, state, problem = STATUS_FILE.read_text("utf-8", "replace").split("\n")[:4]
    except OSError:
        return None
    return Hotspot(name, password, state == "activated", problem)
