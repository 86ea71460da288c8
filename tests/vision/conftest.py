import pytest

from vision.recordings import Recording


@pytest.fixture(scope="session")
def public_photos(public_dice):
    return Recording(public_dice / "check").photos()
