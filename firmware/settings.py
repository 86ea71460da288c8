"""The one optional settings file. hardware/settings.toml is a commented example."""

import difflib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import platformdirs

from firmware.panel.pins import DEFAULT_PINS, DISPLAY_PINS, USABLE, Pins
from firmware.runtime.system import is_pi
from zonk_table.errors import MalformedError
from zonk_table.game.rules import PRESETS
from zonk_table.textfiles import read_toml

VERSION = 1
SYSTEM_FILE = Path("/etc/zonk-table/settings.toml")
DISPLAY_CHIPS = ("ssd1306", "ssd1309", "sh1106")


@dataclass(frozen=True, slots=True)
class Settings:
    data: Path = field(default_factory=lambda: platformdirs.user_data_path("zonk-table", appauthor=False))
    host: str = "0.0.0.0"
    port: int = 8080
    hosts: tuple[str, ...] = ()
    camera: str = field(default_factory=lambda: "picamera" if is_pi() else "usb:0")
    mains_hz: int = 50
    calibration: Path | None = None
    gpio: str = field(default_factory=lambda: "pi" if is_pi() else "none")
    rules: str = "zonk"
    display: bool = False
    display_chip: str = "ssd1306"
    pins: Pins = field(default_factory=lambda: DEFAULT_PINS)
    source: Path | None = None
    dice_cup: bool = False

    @property
    def calibration_path(self) -> Path:
        return self.calibration or self.data / "calibration.json"


def load_settings(path: Path | None = None, **flags: object) -> Settings:
    """The defaults, overridden by the file, overridden by those command-line `flags` that are not None.

    Without a path, the user's own file is read if there is one, and else the installed service's.
    """
    if path is None:
        usual = (platformdirs.user_config_path("zonk-table", appauthor=False) / "settings.toml", SYSTEM_FILE)
        path = next(filter(_exists, usual), None)
    settings = Settings(source=path)
    if path is not None:
        values = read_toml(path)
        try:
            settings = _overridden(settings, values, path.absolute().parent)
        except MalformedError as error:
            raise MalformedError(f"{path}: {error}") from None
    given = {key: str(flag) if isinstance(flag, Path) else flag for key, flag in flags.items() if flag is not None}
    return _overridden(settings, given, Path())


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # someone else's home folder
        return False


def _overridden(settings: Settings, values: dict[str, Any], folder: Path) -> Settings:
    """Paths are taken from `folder`."""
    version = values.pop("version", VERSION)
    if type(version) is not int or not 1 <= version <= VERSION:
        raise MalformedError(f"This Zonk Table reads settings of version {VERSION} only, not {version!r}.")
    changes: dict[str, Any] = {}
    for key, value in values.items():
        if key not in _CHECKS:
            raise _unknown(key, _CHECKS, "belongs under [pins]" if key in DEFAULT_PINS else None)
        accepts, wanted = _CHECKS[key]
        if not accepts(value):
            raise MalformedError(f"The setting {key} must be {wanted}.")
        if key in ("data", "calibration"):
            value = _path(value, folder)
        elif (key == "rules" and value not in PRESETS) or (key == "camera" and not _is_device(value)):
            value = str(_path(value, folder))
        elif key == "hosts":
            value = tuple(value)
        elif key == "pins":
            value = _pins(value)
        changes[key] = value
    settings = replace(settings, **changes)
    for part, pin in settings.pins.items():
        if settings.display and pin in DISPLAY_PINS:
            raise MalformedError(f"GPIO {pin} is used twice, by {part} and the display.")
    return settings


def _path(text: str, folder: Path) -> Path:
    try:
        return folder / Path(text).expanduser()
    except RuntimeError:
        raise MalformedError(f"The home folder in {text!r} does not exist.") from None


def _pins(table: dict[str, Any]) -> Pins:
    for part, pin in table.items():
        if part not in DEFAULT_PINS:
            raise _unknown(part, DEFAULT_PINS, "belongs above [pins]" if part in _CHECKS else None)
        if pin is not False and (type(pin) is not int or pin not in USABLE):
            raise MalformedError(f"The pin {part} must be a GPIO number from 2 to 27, or false when it is not wired.")
    users: dict[int, str] = {}
    for part, pin in {**DEFAULT_PINS, **table}.items():
        if pin is not False and (first := users.setdefault(pin, part)) != part:
            unnamed = next((name for name in (first, part) if name not in table), None)
            advice = f"; move {unnamed} from its usual pin, or set it to false" if unnamed else ""
            raise MalformedError(f"GPIO {pin} is used twice, by {first} and {part}{advice}.")
    return {part: pin for pin, part in users.items()}


def _unknown(key: str, known: Iterable[str], misplaced: str | None) -> MalformedError:
    if misplaced:
        return MalformedError(f"The setting {key} {misplaced}.")
    meant = difflib.get_close_matches(key.lower(), list(known), 1, 0.55)
    return MalformedError(f"There is no setting {key!r}" + (f"; did you mean {meant[0]!r}?" if meant else "."))


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip()) and not re.search(r"[\x00-\x1f]", value)


def _is_host(value: object) -> bool:
    return isinstance(value, str) and bool(
        re.fullmatch(r"[A-Za-z0-9_.-]{1,253}|[0-9A-Fa-f.]*:[0-9A-Fa-f.]*:[0-9A-Fa-f:.]*", value)
    )


def _is_device(value: str) -> bool:
    return bool(re.fullmatch(r"picamera|none|usb:[0-9]{1,2}", value))


def _is_camera(value: Any) -> bool:
    """A bare word, such as "picam" or "usb0", is a slip and not the name of a video."""
    return _is_text(value) and (_is_device(value) or bool(re.search(r"[./\\]", value)))


def _is_rules(value: Any) -> bool:
    return _is_text(value) and (value in PRESETS or bool(re.search(r"[./\\]", value)))


_CHECKS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "data": (_is_text, "the path of a folder, in single quotes"),
    "host": (_is_host, 'an address without a port, such as "0.0.0.0"'),
    "port": (lambda value: type(value) is int and 0 <= value <= 65535, "a whole number up to 65535"),
    "hosts": (lambda value: isinstance(value, list) and all(map(_is_host, value)), 'a list such as ["zonk.lan"]'),
    "camera": (_is_camera, '"picamera", "usb:0" (or another number), "none" or the path of a video'),
    "mains_hz": (lambda value: type(value) is int and value in (50, 60), "50 or 60"),
    "calibration": (_is_text, "the path of a file, in single quotes"),
    "gpio": (lambda value: value in ("pi", "none"), '"pi" or "none"'),
    "rules": (_is_rules, f"one of {', '.join(PRESETS)}, or the path of a rules file"),
    "dice_cup": (lambda value: isinstance(value, bool), "true or false"),
    "display": (lambda value: isinstance(value, bool), "true or false"),
    "display_chip": (lambda value: value in DISPLAY_CHIPS, f"one of {', '.join(DISPLAY_CHIPS)}"),
    "pins": (lambda value: isinstance(value, dict), "a section that starts with the line [pins]"),
}
