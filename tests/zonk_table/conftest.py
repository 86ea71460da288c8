import pytest

from tests.zonk_table.story import Story


@pytest.fixture
def table(tmp_path):
    story = Story(tmp_path)
    yield story
    story.store.close()
