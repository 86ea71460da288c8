"""The display's fixed-width bitmap font, which stays crisp on a one-bit screen. Pillow's own has Latin-1 only."""

import unicodedata
from functools import cache
from pathlib import Path

from PIL import Image

LETTER_PX, LINE_PX = 6, 10


@cache
def _glyphs() -> dict[str, bytes]:
    lines = Path(__file__).with_name("font-6x10.hex").read_text(encoding="ascii").splitlines()
    pairs = (line.split(":") for line in lines if not line.startswith("#"))
    return {chr(int(code, 16)): bytes.fromhex(rows) for code, rows in pairs}


def printable(words: str) -> str:
    """A letter that the font lacks loses its accents, or else becomes a question mark. Invisible marks are left out."""
    letters = []
    for letter in unicodedata.normalize("NFC", words):
        if unicodedata.category(letter) not in ("Mn", "Cf"):
            plain = unicodedata.normalize("NFKD", letter)[0]
            letters.append(next(choice for choice in (letter, plain, "?") if choice in _glyphs()))
    return "".join(letters)


def render(words: str) -> Image.Image:
    letters = printable(words)
    picture = Image.new("1", (LETTER_PX * len(letters), LINE_PX))
    for place, letter in enumerate(letters):
        picture.paste(Image.frombytes("1", (LETTER_PX, LINE_PX), _glyphs()[letter]), (place * LETTER_PX, 0))
    return picture
