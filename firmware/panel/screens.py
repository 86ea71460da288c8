"""What the display shows: a function of the view and the time. It is enough of the game to play without a phone."""

import math
import re
import textwrap
from collections.abc import Sequence

import segno
from PIL import Image, ImageDraw

from firmware.host.hotspot import Hotspot
from firmware.panel.font import LETTER_PX, LINE_PX, printable, render
from zonk_table.buttons.meanings import seat_name
from zonk_table.buttons.names import Button
from zonk_table.game.events import Reason
from zonk_table.game.questions import Option
from zonk_table.game.state import Phase
from zonk_table.game.timers import TimerKind
from zonk_table.view.faults import CameraFault, Fault
from zonk_table.view.game import GameView
from zonk_table.view.notices import Notice
from zonk_table.view.parts import PlayerView
from zonk_table.view.table import StatusCode, View

WIDTH, HEIGHT = 128, 64
COLUMNS, ROWS = WIDTH // LETTER_PX, HEIGHT // LINE_PX
DIE_PX = 19
PAGE_S = 3.0

# Which cells of a three by three grid hold a pip.
PIPS = {1: (4,), 2: (2, 6), 3: (2, 4, 6), 4: (0, 2, 6, 8), 5: (0, 2, 4, 6, 8), 6: (0, 2, 3, 5, 6, 8)}
ANSWERS = {Option.IN_HAND: "in the hand", Option.COUNT: "count it"}
REASONS = {Reason.NO_SCORE: "nothing scores"}
# One line each, for a screen that is in use for the game.
FAULT_LINES: dict[str, str] = {
    Fault.STORAGE: "Cannot save the game",
    Fault.CAMERA: "Check the camera",
    Fault.CALIBRATION: "Calibrate the tray",
    Fault.GPIO: "Check the buttons",
    Fault.BUTTON: "A button is stuck",
    Fault.DISPLAY: "Check the display",
    Fault.POWER: "Could not shut down",
    Fault.BACKUP_FAILED: "The backup failed",
    Fault.RESTORED: "Games were damaged",
    CameraFault.BLANK: "Uncover the camera",
    CameraFault.FROZEN: "Restart the camera",
    CameraFault.TORN: "Check camera's link",
    CameraFault.CHANGED: "Turn the camera back",
    CameraFault.TINY: "Picture is too small",
}


class _Screen:
    def __init__(self) -> None:
        self.image = Image.new("1", (WIDTH, HEIGHT))
        self.pen = ImageDraw.Draw(self.image)

    def text(self, x: int, y: int, words: str, scale: int = 1) -> None:
        if (letters := render(words)).width:
            letters = letters.resize((scale * letters.width, scale * LINE_PX), Image.Resampling.NEAREST)
            self.image.paste(letters, (x + 1, y), letters)

    def line(self, y: int, left: str, right: str = "") -> None:
        self.text(0, y, printable(left)[: COLUMNS - len(right) - bool(right)])
        self.text(WIDTH - 1 - LETTER_PX * len(right), y, right)

    def large(self, y: int, words: str) -> None:
        self.text(0, y, words, scale=2)

    def paragraph(self, y: int, words: str, rows: int, page: int = 0) -> None:
        lines = textwrap.wrap(printable(words), COLUMNS) or [""]
        first = page % math.ceil(len(lines) / rows) * rows
        for row, line in enumerate(lines[first : first + rows]):
            self.line(y + row * LINE_PX, line)

    def dice(self, y: int, values: Sequence[int], scoring: Sequence[bool]) -> None:
        """Scoring dice are lit, and the others outlined."""
        for place, (value, scores) in enumerate(zip(values, scoring, strict=True)):
            x = place * (DIE_PX + 2)
            self.pen.rounded_rectangle((x, y, x + DIE_PX - 1, y + DIE_PX - 1), 2, fill=int(scores), outline=1)
            for cell in PIPS[value]:
                left, top = x + 3 + 5 * (cell % 3), y + 3 + 5 * (cell // 3)
                self.pen.rectangle((left, top, left + 2, top + 2), fill=int(not scores))

    def qr_code(self, content: str, lines: Sequence[str]) -> None:
        """The code takes the left half, and leaves ten letters for each line."""
        modules = segno.make_qr(content, error="L").matrix
        dot = max(1, (HEIGHT - 4) // len(modules))
        edge = (HEIGHT - dot * len(modules)) // 2
        self.pen.rectangle((0, 0, HEIGHT - 1, HEIGHT - 1), fill=1)  # a scanner wants dark modules on a light background
        for row, darks in enumerate(modules):
            for x, y in ((edge + dot * column, edge + dot * row) for column, dark in enumerate(darks) if dark):
                self.pen.rectangle((x, y, x + dot - 1, y + dot - 1), fill=0)
        for row, line in enumerate(lines):
            self.text(HEIGHT + 3, 2 + row * LINE_PX, line)


def draw(view: View, address: str | None, now: float, hotspot: Hotspot | None = None) -> Image.Image:
    """`address` is the scoreboard's URL. Whatever does not fit at once is shown in turns, PAGE_S each."""
    screen, game, page = _Screen(), view.game, int(now / PAGE_S)
    if Fault.STORAGE in view.faults:
        screen.paragraph(0, view.faults[Fault.STORAGE], ROWS, page)
    elif hotspot and hotspot.is_up and page % 6 < 2:  # two pages each, as a phone needs time to scan
        password = re.findall(".{1,10}" if len(hotspot.password) > 12 else ".{1,6}", hotspot.password)
        screen.qr_code(hotspot.join_code, ["Join Wi-Fi", printable(hotspot.name), "Password:", *password])
    elif hotspot and hotspot.is_up and page % 6 < 4:
        _welcome(screen, address)
    elif hotspot and hotspot.problem and _is_offline(address) and page % 6 < 2:
        screen.paragraph(0, f"No hotspot. {hotspot.problem}", ROWS, page)
    elif view.status and view.status.code is StatusCode.LET_GO:
        screen.large(4, "Let go")
    elif view.ending:
        screen.large(4, "End game?")
        screen.paragraph(30, "Press ZONK to end it, or just play on.", 3)
    elif view.switching_off:
        screen.large(4, "Power off?")
        screen.paragraph(30, "Press BANK to switch off, or just play on.", 3)
    elif view.naming:
        screen.large(4, view.naming.upper())
        who = "the one who fouled" if view.naming is Button.ZONK else "the challenger"
        screen.paragraph(30, f"Press the seat button of {who}.", 3)
    elif game and (question := game.question):
        # The players have gone on, so the question is no longer about the dice that they see.
        earlier = f"Throws are waiting. {_name(game.players[question.player])}: " if question.queued else ""
        screen.paragraph(0, earlier + question.text, 4, page)
        screen.pen.line((0, 42, WIDTH, 42), fill=1)
        for y, button, option in ((44, "BANK", question.bank), (54, "ZONK", question.zonk)):
            screen.line(y, f"{button}: {ANSWERS.get(option, option.replace('_', ' '))}")
    elif view.refusal and view.refusal.code not in ("throw_first", "turn_ended"):  # those are plain from the game
        screen.line(1, f"{view.refusal.button.upper()}:")
        screen.paragraph(13, view.refusal.text, 5)
    elif view.lobby:
        count = len(view.lobby)
        screen.large(4, f"{count} player" + "s" * (count != 1))
        screen.line(32, "Seat or ZONK: join")
        screen.line(44, "BANK: start" if count >= 2 else "BANK: practise alone")
    elif game and view.offer and not game.turn.can_bank:
        _offer(screen, game, view.offer)
    elif game and game.phase is not Phase.OVER:
        _play(screen, game, _footer(view, page), page)
    elif game and game.winner is not None and (not game.closed or page % 3 == 2):
        _standings(screen, game)
        if view.timer and view.timer.kind is TimerKind.CLOSE and len(_listed(game)) < ROWS:
            screen.line(54, "Challenge within", f"{max(0, math.ceil(view.timer.deadline - now))} s")
    elif view.faults and page % 3 == 1:
        screen.paragraph(0, view.faults[min(view.faults)], ROWS, page // 3)
    else:
        _welcome(screen, address)
    return screen.image


def _is_offline(address: str | None) -> bool:
    return address is None or address.startswith("http://127.")


def _welcome(screen: _Screen, address: str | None) -> None:
    if not address or _is_offline(address):
        screen.large(4, "Zonk Table")
        screen.paragraph(30, "No network. Press ZONK to gather players.", 3)
        return
    host = address.partition("//")[2].partition("/")[0]
    lines = re.findall(r".{1,10}$|[^:]{1,10}(?=:)|.{1,9}\.|.{1,10}", host)  # broken at a dot or the colon
    screen.qr_code(address, ["Zonk Table", "", *lines])


def _offer(screen: _Screen, game: GameView, dice: Sequence[int]) -> None:
    player = game.players[game.current]
    screen.line(1, _name(player), str(player.score))
    screen.dice(13, sorted(dice), [False] * len(dice))
    screen.line(34, "Put down, not counted")
    screen.line(44, "BANK: count them")
    screen.line(54, "or throw as usual")


def _play(screen: _Screen, game: GameView, footer: str | None, page: int) -> None:
    """`footer` goes on the last line, in place of the latest event."""
    player, turn = game.players[game.current], game.turn
    if game.phase is Phase.ROLL_OFF:
        screen.line(1, _name(player))
        screen.large(12, "Paused" if game.paused else "Roll 1 die")
        rolls = [f"{_name(each)[:6]}={each.roll}" for each in game.players if each.roll]
        screen.paragraph(33, " ".join(rolls) or "The highest starts.", 2, page)
        screen.line(54, footer or "")
    elif not (footer or turn.points or (game.throw and game.throw.dice)) and page % 3 == 2:
        _standings(screen, game)
    else:
        screen.line(1, _name(player), str(player.score))
        if game.throw:
            screen.dice(13, game.throw.dice, game.throw.scoring)
        screen.large(33, "Paused" if game.paused else str(turn.points))
        if not game.paused:
            screen.line(38, "", f"throw {turn.dice_to_roll}")
        screen.line(54, footer or _latest_event(game, page))


def _footer(view: View, page: int) -> str | None:
    """The status line, in words that fit. What lasts for long takes turns with the latest event."""
    status = view.status
    if status and status.code is StatusCode.PUT_DOWN:
        return "Put down, not counted"
    if status and status.code not in (StatusCode.SLOW_CAMERA, StatusCode.SLOW_COMPUTER):
        return status.text
    faults = [fault for fault in sorted(view.faults) if not (view.stuck and fault is Fault.BUTTON)]
    lasting = [FAULT_LINES.get(view.faults[fault], FAULT_LINES[fault]) for fault in faults]
    lasting += [f"{button.upper()} is stuck down" for button in view.stuck]
    if status:
        lasting.append(f"Camera is slow: {status.fps} fps" if status.fps else "Computer is too slow")
    return lasting[page // 2 % len(lasting)] if lasting and page % 2 else None


def _latest_event(game: GameView, page: int) -> str:
    match game.last_event.notice:
        case Notice("zonk" | "foul", reason=Reason() as reason):
            return f"ZONK: {REASONS.get(reason, reason.replace('_', ' '))}"
        case Notice("bank", passed=True) if page % 2:
            return "Banked by passing"
        case Notice("bank", int(player), points=points):
            return f"{_name(game.players[player])[:8]} banked {points}"
        case Notice("verdict", guilty=guilty):
            return "Guilty!" if guilty else "Innocent."
        case Notice("turned"):
            return "A die was turned."
    if game.turn.hot_dice:
        return "Hot dice!"
    return "Bank, or throw on" if game.turn.can_bank else f"Target {game.target}"


def _listed(game: GameView) -> list[int]:
    """The players who get a line. Those who have left go first when there is no room."""
    staying_first = sorted(range(len(game.players)), key=lambda number: game.players[number].left)
    return sorted(staying_first[:ROWS])


def _standings(screen: _Screen, game: GameView) -> None:
    for row, number in enumerate(_listed(game)):
        player = game.players[number]
        mark = "" if game.phase is Phase.OVER else ">" if number == game.current else " "
        screen.line(1 + row * LINE_PX, mark + _name(player), "WINS " * (number == game.winner) + str(player.score))


def _name(player: PlayerView) -> str:
    name = printable(player.name)
    return name if name.strip("? ") else seat_name(player.seat)
