import pytest

from tests.firmware.running import Running


@pytest.fixture
def table(tmp_path):
    with Running(tmp_path / "data") as running:
        yield running


@pytest.fixture(scope="session")
def filmed(tmp_path_factory):
    """A report that begins in mid-turn, after a throw of 1 2 3 3 5 6 and its hold, and the game as it then stood.

    In it, Ada throws 1 2 4 6 and banks with the button, and Bo throws a Z.
    """
    folder = tmp_path_factory.mktemp("filmed")
    with Running(folder / "data") as table:
        scene = table.scene
        table.start()
        table.film(scene.wait(0.3), scene.throw((1, 2, 3, 3, 5, 6)), scene.wait(0.7), scene.keep((1, 5)), scene.wait(2))
        table.wait(22)
        table.film(scene.wait(0.2), scene.throw((1, 2, 4, 6)), scene.wait(1))
        table.press("bank")
        table.film(scene.gather(), scene.throw((2, 2, 3, 3, 4, 6)), scene.wait(1))
        assert [player["rounds"] for player in table.game["players"]] == [[250], ["Z"]]
        return table.report(folder / "report.zip"), table.game
