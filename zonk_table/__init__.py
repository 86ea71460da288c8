"""The game: rules, turns, referee, odds and storage."""

from zonk_table.game.scoring import score

__all__ = ["score"]
