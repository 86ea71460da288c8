import pytest

from vision.recordings.recording import Recording


@pytest.fixture(scope="session")
def public_photos(public_dice):
    return Recording(public_dice / "check").photos()
