"""The optional 128x64 OLED: enough of the game to play without a phone."""

import re
import textwrap
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import segno
from PIL import Image, ImageDraw, ImageFont

from zonk_table.errors import ZonkError
from zonk_table.view.game import View

Game = Mapping[str, Any]

WIDTH, HEIGHT = 128, 64
LETTER_PX, LINE_PX = 6, 10
COLUMNS = WIDTH // LETTER_PX
DIE_PX = 19
PAGE_S = 3.0

# Which cells of a three by three grid hold a pip.
PIPS = {1: (4,), 2: (2, 6), 3: (2, 4, 6), 4: (0, 2, 6, 8), 5: (0, 2, 4, 6, 8), 6: (0, 2, 3, 5, 6, 8)}
ANSWERS = {"in_hand": "in the hand", "count": "count it", "bank_and_pass": "bank and pass"}
REASONS = {"no_score": "nothing scores", "wrong_challenge": "wrong challenge"}

# Pillow's fixed-width bitmap font stays crisp on a one-bit screen. It was renamed in Pillow 10.4.
_FONT = getattr(ImageFont, "load_default_imagefont", ImageFont.load_default)()


class Display:
    """Draws on any luma device of 128x64 dots."""

    def __init__(self, device: Any) -> None:
        self._device = device
        self._shown: bytes | None = None
        self._asked: tuple[View, str | None, int] | None = None

    def show(self, view: View, address: str | None, now: float = 0.0) -> None:
        """`address` is the scoreboard's URL. A changed picture takes about 0.1 s to cross the I2C bus."""
        asked = view, address, int(now / PAGE_S)
        if asked == self._asked:
            return
        picture = draw(*asked)
        if picture.tobytes() != self._shown:
            try:
                self._device.display(picture.convert(self._device.mode))
            except Exception as error:  # OSError, or luma's own, which cannot be named where luma is absent
                raise ZonkError(f"The display does not answer ({error}); check its four wires.") from error
        self._asked, self._shown = asked, picture.tobytes()

    def close(self) -> None:
        with suppress(Exception):  # one that has come loose cannot be blanked
            self._device.cleanup()


def open_display(chip: str = "ssd1306") -> Display:
    try:
        from luma.core.error import Error as LumaError
        from luma.core.interface.serial import i2c
        from luma.oled import device
    except ImportError as error:
        raise ZonkError("The display needs luma.oled; on a Pi run hardware/install.sh --display.") from error
    try:
        bus = i2c(port=1, address=0x3C)
    except (LumaError, OSError) as error:
        raise ZonkError(f"The display's bus cannot be opened ({error}); run hardware/install.sh --display.") from error
    try:
        return Display(getattr(device, chip)(bus, width=WIDTH, height=HEIGHT))
    except (LumaError, OSError) as error:
        bus.cleanup()
        raise ZonkError(f"The display does not answer ({error}); check its four wires.") from error


class _Screen:
    def __init__(self) -> None:
        self.image = Image.new("1", (WIDTH, HEIGHT))
        self.pen = ImageDraw.Draw(self.image)

    def text(self, x: int, y: int, words: str) -> None:
        self.pen.text((x + 1, y - 1), _printable(words), fill=1, font=_FONT)

    def line(self, y: int, left: str, right: str = "") -> None:
        self.text(0, y, _printable(left)[: COLUMNS - len(right) - bool(right)])
        self.text(WIDTH - 1 - LETTER_PX * len(right), y, right)

    def large(self, y: int, words: str) -> None:
        small = _Screen()
        small.text(0, 0, words)
        doubled = small.image.crop((0, 0, WIDTH // 2, LINE_PX)).resize((WIDTH, 2 * LINE_PX), Image.Resampling.NEAREST)
        self.image.paste(doubled, (0, y), doubled)

    def paragraph(self, y: int, words: str, rows: int, page: int) -> None:
        lines = textwrap.wrap(_printable(words), COLUMNS) or [""]
        first = page % -(-len(lines) // rows) * rows
        for row, line in enumerate(lines[first : first + rows]):
            self.line(y + row * LINE_PX, line)

    def dice(self, y: int, throw: Mapping[str, Any]) -> None:
        """Scoring dice are lit, and the others outlined."""
        for place, (value, scoring) in enumerate(zip(throw["dice"], throw["scoring"], strict=True)):
            x = place * (DIE_PX + 2)
            self.pen.rounded_rectangle((x, y, x + DIE_PX - 1, y + DIE_PX - 1), 2, fill=int(scoring), outline=1)
            for cell in PIPS[value]:
                left, top = x + 3 + 5 * (cell % 3), y + 3 + 5 * (cell // 3)
                self.pen.rectangle((left, top, left + 2, top + 2), fill=int(not scoring))


def draw(view: View, address: str | None, page: int = 0) -> Image.Image:
    """`page` counts up with time, and turns whatever does not fit at once."""
    screen, game = _Screen(), view.game
    faults = {fault["name"]: fault["text"] for fault in view.faults}
    if "storage" in faults:
        screen.paragraph(0, faults["storage"], 6, page)
    elif game and view.naming:
        screen.large(4, view.naming.upper())
        who = "the one who fouled" if view.naming == "zonk" else "the challenger"
        screen.paragraph(30, f"Press the seat button of {who}.", 3, 0)
    elif game and (question := game["question"]):
        screen.paragraph(0, question["text"], 4, page)
        screen.pen.line((0, 42, WIDTH, 42), fill=1)
        for y, button in ((44, "bank"), (54, "zonk")):
            screen.line(y, f"{button.upper()}: {ANSWERS.get(question[button], question[button].replace('_', ' '))}")
    elif view.lobby is not None:
        count = len(view.lobby["seats"])
        screen.large(4, f"{count} player" + "s" * (count != 1))
        screen.line(32, "Seat or ZONK: join")
        screen.line(44, "BANK: start" if count >= 2 else "")
    elif game and game["phase"] != "over":
        _play(screen, game, page, next(iter(faults), None))
    elif game and game["winner"] is not None and (not game["closed"] or page % 3 == 2):
        _standings(screen, game)
    elif faults and page % 3 == 1:
        screen.paragraph(0, next(iter(faults.values())), 6, page // 3)
    else:
        _welcome(screen, address)
    return screen.image


def _welcome(screen: _Screen, address: str | None) -> None:
    if address is None or address.startswith("http://127."):
        screen.large(4, "Zonk Table")
        screen.paragraph(30, "No network. Press ZONK to gather players.", 3, 0)
        return
    modules = segno.make_qr(address, error="L").matrix
    dot = max(1, (HEIGHT - 4) // len(modules))
    edge = (HEIGHT - dot * len(modules)) // 2
    screen.pen.rectangle((0, 0, HEIGHT - 1, HEIGHT - 1), fill=1)  # a scanner wants dark modules on a light ground
    for row, darks in enumerate(modules):
        for x, y in ((edge + dot * column, edge + dot * row) for column, dark in enumerate(darks) if dark):
            screen.pen.rectangle((x, y, x + dot - 1, y + dot - 1), fill=0)
    host = address.partition("//")[2].partition("/")[0]
    lines = re.findall(r".{1,10}$|[^:]{1,10}(?=:)|.{1,9}\.|.{1,10}", host)  # broken at a dot or the colon
    screen.text(HEIGHT + 3, 4, "Zonk Table")
    for row, line in enumerate(lines[:4]):
        screen.text(HEIGHT + 3, 22 + row * LINE_PX, line)


def _play(screen: _Screen, game: Game, page: int, fault: str | None) -> None:
    player, turn = game["players"][game["current"]], game["turn"]
    if game["phase"] == "roll_off":
        screen.line(1, _name(player))
        screen.large(14, "Roll 1 die")
        rolls = [f"{_name(each)[:6]}={each['roll']}" for each in game["players"] if each["roll"]]
        screen.paragraph(42, " ".join(rolls) or "The highest starts.", 2, page)
    elif not (game["throw"] or {}).get("dice") and not turn["points"] and page % 3 == 2:
        _standings(screen, game)
    else:
        screen.line(1, _name(player), str(player["score"]))
        if game["throw"]:
            screen.dice(13, game["throw"])
        screen.large(33, "Paused" if game["paused"] else str(turn["points"]))
        if not game["paused"]:
            screen.line(38, "", f"throw {turn['dice_to_roll']}")
        screen.line(54, f"Check the {fault}" if fault and page % 2 else _news(game))


def _news(game: Game) -> str:
    event = game["last_event"]
    if event["type"] in ("zonk", "foul"):
        return f"ZONK: {REASONS.get(event['reason'], event['reason'].replace('_', ' '))}"
    if event["type"] == "bank":
        return f"{_name(game['players'][event['player']])[:8]} banked {event['points']}"
    if event["type"] == "verdict":
        return "Guilty!" if event["guilty"] else "Innocent."
    if event["type"] == "turned":
        return "A die was turned."
    if game["turn"]["hot_dice"]:
        return "Hot dice!"
    return "Bank, or throw on" if game["turn"]["can_bank"] else f"Target {game['target']}"


def _standings(screen: _Screen, game: Game) -> None:
    for number, player in enumerate(game["players"]):
        mark = "" if game["phase"] == "over" else ">" if number == game["current"] else " "
        screen.line(
            1 + number * LINE_PX, mark + _name(player), "WINS " * (number == game["winner"]) + str(player["score"])
        )


def _name(player: Mapping[str, Any]) -> str:
    name = _printable(player["name"])
    return name if name.strip("? ") else f"Seat {player['seat'] + 1}"


def _printable(words: str) -> str:
    """The font has Latin-1 only: other letters lose their accents, or become question marks."""
    plain = (letter if letter <= "\xff" else unicodedata.normalize("NFKD", letter)[0] for letter in words)
    return "".join(plain).encode("latin-1", "replace").decode("latin-1")
