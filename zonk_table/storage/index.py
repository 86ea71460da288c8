"""What a file says about its games as a whole: which there are, and what their players are called now."""

import unicodedata
from typing import NamedTuple

from zonk_table.game.names import name_key
from zonk_table.storage.rows import DeletedRow, LookalikeRow, RenameRow, ShownRow


class Index(NamedTuple):
    """The log never changes, so `renames`, which are oldest first, are applied to its names as they are read."""

    shown: ShownRow = ShownRow()
    renames: tuple[RenameRow, ...] = ()
    lookalikes: frozenset[LookalikeRow] = frozenset()
    deleted: frozenset[DeletedRow] = frozenset()

    def has(self, game_id: int) -> bool:
        return 0 < game_id <= self.shown.last_game and (game_id,) not in self.deleted

    def game_ids(self) -> list[int]:
        return list(filter(self.has, range(1, self.shown.last_game + 1)))

    def person(self, name: str) -> str:
        """The same for all of one person's names. Lookalikes that have met in a game go by their spelling."""
        key = name_key(name)
        return unicodedata.normalize("NFC", name).casefold() if (key,) in self.lookalikes else key

    def present_name(self, name: str, game_id: int, written_at: int) -> str:
        for rename in self.renames:
            applies = written_at < rename.version and rename.game in (None, game_id)
            # Other spellings of the new name take it too, or the standings might go on showing one of them.
            if applies and self.person(name) in (self.person(rename.old), self.person(rename.new)):
                name = rename.new
        return name
