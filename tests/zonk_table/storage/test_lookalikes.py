"""Release 0.1.0 let names such as "Mary Ann" and "MaryAnn" sit in one game. They are two people, and stay so.

That release made lookalikes-format-1.db, and 0.2.0, which took them for one person, upgraded it to format 2. The
winner is named first: Mary Ann and Bo; MaryAnn and Mary Ann; maryann and Bo. In the open game are two O'Neils.
"""

import shutil
from pathlib import Path

import pytest

from tests.zonk_table.storage.damage import win
from tests.zonk_table.story import Story
from zonk_table.base.errors import RefusedError
from zonk_table.storage.history import GameHistory

PLAIN, CURLY = "O'Neil", "O\N{RIGHT SINGLE QUOTATION MARK}Neil"


@pytest.fixture(params=[1, 2], ids="format {}".format)
def table(request, tmp_path):
    shutil.copy(Path(__file__).with_name(f"lookalikes-format-{request.param}.db"), tmp_path / "games.db")
    story = Story(tmp_path)
    assert story.store.notice is None
    yield story
    story.store.close()


def standings(table):
    """Each player's games and wins."""
    return {row.name: (row.games, row.wins) for row in GameHistory(table.store).standings()}


def rename(table, old, new):
    table.table.edit_history(lambda version: GameHistory(table.store).rename(old, new, None, version))


def test_each_has_their_own_standing_in_old_games_and_new(table):
    assert standings(table) == {"Mary Ann": (2, 1), "maryann": (2, 2), "Bo": (2, 0)}
    win(table, "MaryAnn", "B o")
    assert standings(table) == {"Mary Ann": (2, 1), "MaryAnn": (3, 3), "B o": (3, 0), PLAIN: (1, 0), CURLY: (1, 0)}


def test_a_rename_changes_only_one_of_them(table):
    rename(table, "MaryAnn", "Maja")
    rename(table, CURLY, "Neil")
    for _ in range(2):
        history = GameHistory(table.store)
        listed = [[player.name for player in game.players] for game in history.games()]
        assert listed == [[PLAIN, "Neil"], ["Maja", "Bo"], ["Maja", "Mary Ann"], ["Mary Ann", "Bo"]]
        assert [player.name for player in history.game(2).game.state.players] == ["Maja", "Mary Ann"]
        assert standings(table) == {"Mary Ann": (2, 1), "Maja": (2, 2), "Bo": (2, 0)}
        table.store.repair()
        table.restart()


def test_they_cannot_be_merged(table):
    with pytest.raises(RefusedError, match="same game"):
        rename(table, "MaryAnn", "Mary Ann")
