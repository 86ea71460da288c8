"""The one-page card of buttons and lamps, to keep on the table."""

import textwrap

from hardware.drawings.svg import A4, GREY, Sheet
from zonk_table.buttons.gestures import CHORD_S, HOLD_S
from zonk_table.buttons.names import Button

COLOURS = {"BANK": "#2e9e44", "ZONK": "#d01010", "UNDO": "#fff", "CHEAT": "#f2c14e", "seat": "#39a9e8"}
LINE = 4.5

SECTIONS = {
    "Start a game": {
        "Each presses a seat": "No seat buttons? Press ZONK once for two players, twice for three, and so on.",
        "BANK": "Starts. With no seats taken it is a rematch. Each rolls one die; the highest begins.",
    },
    "Press": {
        "BANK": "Banks the turn. With nothing to bank, counts dice that were put down, as by a cup.",
        "ZONK": "Calls a foul. Press a seat straight after to name someone other than the thrower.",
        "UNDO": "Takes back the last thing that happened, as often as needed.",
        "CHEAT": "Challenges this turn, or the one just banked. Press your own seat straight after.",
    },
    "Hold": {
        f"BANK and ZONK, {CHORD_S:g} s": "Pairs the phone that is asking.",
        f"UNDO, {HOLD_S[Button.UNDO]:g} s": "Pauses, or goes on.",
        f"Your seat, {HOLD_S[Button.SEAT1]:g} s": "Go away, come back, or join late.",
        f"BANK, {HOLD_S[Button.BANK]:g} s, then ZONK": "Ends the game. It stays in the history.",
        f"ZONK, {HOLD_S[Button.ZONK]:g} s": "Shuts the table down. Wait 20 s before you pull the plug.",
    },
    "Lamps": {
        "BANK winks": "Ready for a game.",
        "ZONK counts": "That many players have joined.",
        "A seat is lit": "That player's turn. Blinking: roll for who starts. Slowly: paused.",
        "A seat flutters": "Hot dice: all have scored, so throw them all again.",
        "BANK is lit": "You may bank.",
        "BANK blinks": "Dice lie in the tray uncounted. Press BANK if that was a throw.",
        "ZONK is lit": "The last turn was a Z.",
        "BANK and ZONK in turn": "A question. BANK: no foul, go on. ZONK: foul. Or throw the doubtful dice again.",
        "All seats flutter": "Press the seat of the one who fouled, or of the challenger.",
        "ZONK flutters": "Press ZONK to end the game, or wait to play on.",
        "BANK and a seat blink": "That player has won.",
        "Both flash together": "A phone asks to pair.",
        "Everything flutters": "The disk is full or read-only.",
    },
    "Sounds": {"Two low notes": "That press was refused. The phones and the display say why."},
}


def card() -> Sheet:
    sheet = Sheet("Zonk Table: buttons and lamps", A4)
    sheet.text((12, 23), "Throw into the tray. Set scoring dice aside. Then throw the rest, or press BANK.", 4)
    y = 27.0
    for heading, rows in SECTIONS.items():
        sheet.text((12, y := y + 10), heading, 5, font_weight="bold")
        sheet.line((12, y := y + 2), (198, y))
        for subject, meaning in rows.items():
            y += 6
            named = [name for name in COLOURS if name in subject.replace("Both", "BANK ZONK")]
            for place, name in enumerate(named):
                sheet.circle((14.2 + 3.4 * place, y - 1.2), 4.2, fill=COLOURS[name], stroke=GREY)
            sheet.text((22, y), subject, 3.5, font_weight="bold")
            for row, words in enumerate(textwrap.wrap(meaning, 66)):
                sheet.text((76, y := y + LINE * bool(row)), words, 3.5)
    return sheet
