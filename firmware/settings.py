"""The one optional settings file. hardware/settings.toml is a commented example."""

import re
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from msgspec import Meta

from firmware.cameras.names import STREAM_SCHEMES, CameraKind, kind_of
from firmware.host.system import is_pi
from firmware.panel.pins import DEFAULT_PINS, DISPLAY_PINS, USABLE, Pins
from zonk_table.base.errors import MalformedError
from zonk_table.base.parsing import parse, unknown_key
from zonk_table.base.textfiles import read_toml
from zonk_table.game.rules import PRESETS

VERSION = 1
SYSTEM_FILE = Path("/etc/zonk-table/settings.toml")

_HOST = r"\A([A-Za-z0-9_.-]{1,253}|[0-9A-Fa-f.]*:[0-9A-Fa-f.]*:[0-9A-Fa-f:.]*)\Z"
# In double quotes, TOML turns the \t of 'C:\table' into a tab, so a control character means a spoiled path.
_TEXT = r"\A(?!\s*\Z)[^\x00-\x1f]+\Z"
_CAMERAS = '"picamera", "none", a webcam from `zonk cameras`, an http:// or rtsp:// address, or the path of a video'
_RULES = f"one of {', '.join(PRESETS)}, or the path of a rules file"

Host = Annotated[str, Meta(pattern=_HOST, description='a name or address without a port, such as "0.0.0.0"')]


@dataclass(frozen=True, slots=True)
class Settings:
    """Every field but `source`, the file that was read, is a key of the file. `camera` can hold a password."""

    data: Annotated[Path, Meta(description="the path of a folder, in single quotes")] = field(
        default_factory=lambda: platformdirs.user_data_path("zonk-table", appauthor=False)
    )
    host: Host = "0.0.0.0"
    port: Annotated[int, Meta(ge=0, le=65535)] = 8080
    hosts: Annotated[tuple[Host, ...], Meta(description='a list such as ["zonk.lan"]')] = ()
    camera: str = field(default_factory=lambda: "picamera" if is_pi() else "usb:0", repr=False)
    mains_hz: Literal[50, 60] = 50
    calibration: Annotated[Path | None, Meta(description="the path of a file, in single quotes")] = None
    gpio: Literal["pi", "none"] = field(default_factory=lambda: "pi" if is_pi() else "none")
    rules: Annotated[str, Meta(pattern=_TEXT, description=_RULES)] = "zonk"
    display: bool = False
    display_chip: Literal["ssd1306", "ssd1309", "sh1106"] = "ssd1306"
    pins: Pins = field(default_factory=lambda: DEFAULT_PINS)
    source: Path | None = None
    dice_cup: bool = False

    @property
    def calibration_path(self) -> Path:
        return self.calibration or self.data / "calibration.json"


_KEYS = [each.name for each in fields(Settings) if each.name != "source"]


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
    """Relative paths start from `folder`."""
    version = values.pop("version", VERSION)
    if type(version) is not int or not 1 <= version <= VERSION:
        raise MalformedError(f"This Zonk Table reads settings of version {VERSION} only, not {version!r}.")
    for key in values:
        if key in DEFAULT_PINS:
            raise MalformedError(f"The setting {key} belongs under [pins].")
        if key not in _KEYS:
            raise unknown_key(key, _KEYS, "setting")
    if "camera" in values:
        values["camera"] = _camera(values["camera"], folder)
    if "pins" in values:
        values["pins"] = _pins(values["pins"])
    given = parse(values, Settings, convert=lambda _, text: _path(text, folder))
    if given.rules not in PRESETS:
        if not _looks_like_path(given.rules):
            raise MalformedError(f"rules must be {_RULES}, not {given.rules!r}.")
        given = replace(given, rules=str(_path(given.rules, folder)))
    settings = replace(settings, **{key: getattr(given, key) for key in values})
    for part, pin in settings.pins.items():
        if settings.display and pin in DISPLAY_PINS:
            raise MalformedError(f"GPIO {pin} is used twice, by {part} and the display.")
    return settings


def _path(text: str, folder: Path) -> Path:
    if not re.match(_TEXT, text):
        raise ValueError(text)  # `parse` words the error from the field's description
    try:
        return folder / Path(text).expanduser()
    except RuntimeError:
        raise MalformedError(f"The home folder in {text!r} does not exist.") from None


def _looks_like_path(text: str) -> bool:
    """A bare word, such as "picam" or "farkel", is a typing mistake and not the name of a file."""
    return bool(re.search(r"[./\\]", text))


def _camera(name: object, folder: Path) -> str:
    """The error does not repeat the value, because of the password that an address can hold."""
    if isinstance(name, str) and re.match(_TEXT, name):
        kind = kind_of(name := name.strip())
        if kind is CameraKind.VIDEO and _looks_like_path(name):
            return str(_path(name, folder))
        if kind not in (CameraKind.VIDEO, CameraKind.STREAM) or name.partition("://")[0].lower() in STREAM_SCHEMES:
            return name
    raise MalformedError(f"camera must be {_CAMERAS}.")


def _pins(section: object) -> Pins:
    if not isinstance(section, dict):
        raise MalformedError("pins must be a section that starts with the line [pins].")
    for part, pin in section.items():
        if part in _KEYS:
            raise MalformedError(f"The setting {part} belongs above [pins].")
        if part not in DEFAULT_PINS:
            raise unknown_key(part, DEFAULT_PINS, "pin")
        if pin is not False and (type(pin) is not int or pin not in USABLE):
            raise MalformedError(f"The pin {part} must be a GPIO number from 2 to 27, or false when it is not wired.")
    users: dict[int, str] = {}
    for part, pin in {**DEFAULT_PINS, **section}.items():
        if pin is not False and (first := users.setdefault(pin, part)) != part:
            unnamed = next((name for name in (first, part) if name not in section), None)
            advice = f"; move {unnamed} from its usual pin, or set it to false" if unnamed else ""
            raise MalformedError(f"GPIO {pin} is used twice, by {first} and {part}{advice}.")
    return {part: pin for pin, part in users.items()}
