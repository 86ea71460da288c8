import pytest

from firmware.cli import main
from tests.firmware.games import Game
from zonk_table.storage.store import Store


@pytest.fixture
def game(tmp_path):
    with Store(tmp_path) as store:
        yield Game(store)


@pytest.fixture
def zonk(capsys):
    """Runs a command in this process, and gives its status, output and errors."""

    def run(*arguments):
        with pytest.raises(SystemExit) as exit:
            main([str(argument) for argument in arguments])
        return (exit.value.code, *capsys.readouterr())

    return run
