"""Which stored names are one person, and what that person is called now."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from zonk_table.game.names import name_key
from zonk_table.storage.rows import LookalikeRow, RenameRow

_name_key = lru_cache(maxsize=4096)(name_key)


@dataclass(frozen=True, slots=True)
class Renames:
    """The log never changes, so `rows`, which are oldest first, are applied to its names as they are read."""

    rows: tuple[RenameRow, ...] = ()
    lookalikes: frozenset[LookalikeRow] = frozenset()

    def person(self, name: str) -> str:
        """The same for all of one person's names. Lookalikes that have met in a game go by their spelling."""
        key = _name_key(name)
        return unicodedata.normalize("NFC", name).casefold() if (key,) in self.lookalikes else key

    def present_name(self, name: str, game_id: int, written_at: int) -> str:
        for rename in self.rows:
            applies = written_at < rename.version and rename.game in (None, game_id)
            # Other spellings of the new name take it too, or the standings might go on showing one of them.
            if applies and self.person(name) in (self.person(rename.old), self.person(rename.new)):
                name = rename.new
        return name


NO_RENAMES = Renames()
