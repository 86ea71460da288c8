"""The one-page card of scoring, buttons and lamps, to keep on the table."""

import textwrap

from hardware.drawings.svg import A4, GREY, INK, Point, Sheet
from zonk_table.buttons.gestures import CHORD_S, HOLD_S
from zonk_table.buttons.names import Button
from zonk_table.game.rules import PRESETS
from zonk_table.game.scoring import FACES, score

COLOURS = {"BANK": "#2e9e44", "ZONK": "#d01010", "UNDO": "#fff", "CHEAT": "#f2c14e", "seat": "#39a9e8"}
LINE, TYPE_SIZE = 4.0, 3.3
LEFT, RULES_LEFT, RIGHT = 12, 104, 198
RULES = PRESETS["zonk"]

OFTEN_BROKEN = {
    "Keep every scoring die": "Set all of them aside before you throw again. You may not pick and choose.",
    "Throw on after hot dice": "When all six have scored, you must throw all six again. You may not bank yet.",
    f"Land on exactly {RULES.target:,}": f"Bank to exactly that, and you win. If anyone banks past it, the first to "
    f"{RULES.second_target:,} or more wins.",
}

SECTIONS = {
    "Start a game": {
        "One seat button each": "All six are on the panel. Number yourselves counter-clockwise, and press your "
        "number. No seat buttons? Press ZONK once for two players, twice for three.",
        "BANK": "Starts. With no seats taken, a rematch. Each rolls a die; the highest begins.",
    },
    "Press": {
        "BANK": "Banks the turn. Or just pass all the dice on: the next throw banks for you. "
        "With nothing to bank, BANK counts dice that were put down, as by a cup.",
        "ZONK": "Calls a foul on the thrower. Press a seat straight after to name someone else. "
        "After a Z, ZONK alone does nothing until someone has thrown.",
        "UNDO": "Takes back the last thing that happened, as often as needed.",
        "CHEAT": "Challenges this turn, or the one just banked. Then press your own seat.",
    },
    "Hold": {
        f"BANK and ZONK, {CHORD_S:g} s": "Pairs the phone that is asking.",
        f"UNDO, {HOLD_S[Button.UNDO]:g} s": "Pauses, or goes on.",
        f"Your seat, {HOLD_S[Button.SEAT1]:g} s": "Go away, come back, or join late.",
        f"BANK, {HOLD_S[Button.BANK]:g} s, then ZONK": "Ends the game. It stays in the history.",
        f"ZONK, {HOLD_S[Button.ZONK]:g} s": "Shuts the table down; in a game, press BANK to confirm. "
        "Wait 20 s before you pull the plug.",
    },
    "Lamps": {
        "BANK winks": "Ready for a game.",
        "ZONK counts": "That many players have joined.",
        "A seat is lit": "That player's turn. Blinking: roll for who starts. Slowly: paused.",
        "A seat flutters": "Hot dice: all have scored, so throw them all again.",
        "BANK is lit": "You may bank.",
        "BANK blinks": "Dice lie in the tray uncounted. Press BANK if that was a throw.",
        "ZONK is lit": "The last turn was a Z.",
        "BANK and ZONK in turn": "A question. BANK: no foul. ZONK: foul. Or throw the doubtful dice again.",
        "All seats flutter": "Press the seat of the one who fouled, or of the challenger.",
        "ZONK flutters": "Press ZONK to end the game, or wait to play on.",
        "BANK flutters": "Press BANK to shut the table down, or wait to play on.",
        "BANK and a seat blink": "That player has won.",
        "Both flash together": "A phone asks to pair.",
        "Everything flutters": "The disk is full or read-only.",
    },
    "Sounds": {"Two low notes": "That press was refused. The phones and the display say why."},
}


def card() -> Sheet:
    sheet = Sheet("Zonk Table", A4)
    sheet.text((LEFT, 22), "Throw into the tray, and set the scoring dice aside. Then throw the rest, or bank.", 4)
    sheet.text(
        (LEFT, 27), "A throw that scores nothing, or a die out of the tray, is a Z: the turn's points are lost.", 4
    )
    _scoring(sheet, 36)
    _often_broken(sheet, 36)
    _buttons_and_lamps(sheet, 85)
    return sheet


def _heading(sheet: Sheet, at: Point, right: float, words: str) -> None:
    sheet.text(at, words, 4.4, font_weight="bold")
    sheet.line((at[0], at[1] + 1.6), (right, at[1] + 1.6))


def _scoring(sheet: Sheet, top: float) -> None:
    _heading(sheet, (LEFT, top), RULES_LEFT - 8, "Points, for dice alike in one throw")
    rights = {count: LEFT + 6 + 13 * count for count in range(1, RULES.dice + 1)}
    for count, right in rights.items():
        sheet.text((right, top + 6.5), f"{count} {'dice' if count > 1 else 'die'}", TYPE_SIZE, "end", fill=GREY)
    for face in FACES:
        y = top + 6.5 + 6 * face
        _die(sheet, (LEFT + 2.6, y - 1.3), face)
        for count, right in rights.items():
            if points := score([face] * count):
                sheet.text((right, y), f"{points:,}", 3.8, "end", font_weight="bold")
    sheet.text((LEFT, top + 48.5), "Nothing else scores: no straight, and no three pairs.", TYPE_SIZE)


def _die(sheet: Sheet, centre: Point, face: int) -> None:
    x, y = centre
    sheet.box((x - 2.6, y - 2.6), (5.2, 5.2), rx=0.8)
    pairs = [(1, 1), (1, -1), (1, 0)][: face // 2]
    for across, down in [*pairs, *((-across, -down) for across, down in pairs), *[(0, 0)] * (face % 2)]:
        sheet.circle((x + 1.4 * across, y + 1.4 * down), 1.1, fill=INK, stroke="none")


def _often_broken(sheet: Sheet, top: float) -> None:
    _heading(sheet, (RULES_LEFT, top), RIGHT, "Three rules that newcomers break")
    y = top + 1
    for number, (rule, meaning) in enumerate(OFTEN_BROKEN.items(), 1):
        sheet.text((RULES_LEFT, y := y + 6.5), f"{number}. {rule}", 4, font_weight="bold")
        for words in textwrap.wrap(meaning, 54):
            sheet.text((RULES_LEFT + 4.4, y := y + 4.4), words, 3.5)


def _buttons_and_lamps(sheet: Sheet, y: float) -> None:
    for heading, rows in SECTIONS.items():
        _heading(sheet, (LEFT, y := y + 8), RIGHT, heading)
        y += 1.4
        for subject, meaning in rows.items():
            y += 5.1
            named = [name for name in COLOURS if name in subject.replace("Both", "BANK ZONK")]
            for place, name in enumerate(named):
                sheet.circle((LEFT + 2 + 3.2 * place, y - 1.2), 3.9, fill=COLOURS[name], stroke=GREY)
            sheet.text((22, y), subject, TYPE_SIZE, font_weight="bold")
            for row, words in enumerate(textwrap.wrap(meaning, 84)):
                sheet.text((70, y := y + LINE * bool(row)), words, TYPE_SIZE)
