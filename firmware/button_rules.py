"""The rules for games that are started from the buttons. A phone's choice is kept, and goes before the settings."""

import json
import threading

from firmware.settings import Settings
from zonk_table.base.disk import explained
from zonk_table.base.files import write_atomically
from zonk_table.base.textfiles import read_text
from zonk_table.game.rules import Rules, load_rules, parse_rules

FILE_NAME = "button-rules.json"


class ButtonRules:
    """A damaged file must not stop the table: `damage` then says so, and the settings' rules are used."""

    def __init__(self, settings: Settings) -> None:
        self.chosen: Rules | None = None
        self.damage: str | None = None
        self.from_settings = load_rules(settings.rules)
        self._path = settings.data / FILE_NAME
        self._saving = threading.Lock()
        try:
            if self._path.exists():
                self.chosen = parse_rules(json.loads(read_text(self._path)))
        except (OSError, ValueError, RecursionError) as error:
            self.damage = f"{self._path} cannot be used ({str(error).rstrip('.')}); choose the buttons' rules again."

    def current(self) -> Rules:
        return self.chosen or self.from_settings

    def choose(self, given: object) -> None:
        """`given` is a preset's name or an object of options. None goes back to the rules in the settings."""
        rules = None if given is None else parse_rules(given)
        with self._saving, explained("save the rules", self._path.parent):
            if rules:
                write_atomically(self._path, json.dumps(given, indent=2).encode())
            else:
                self._path.unlink(missing_ok=True)
            self.chosen, self.damage = rules, None
