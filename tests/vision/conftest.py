import cv2
import pytest

from tests.vision.marks import PUBLIC_PHOTOS
from vision.recordings import Recording


@pytest.fixture(autouse=True, scope="session")
def _one_thread():
    cv2.setNumThreads(1)


@pytest.fixture(scope="session")
def public_photos():
    if not PUBLIC_PHOTOS.is_dir():
        pytest.skip(f"the real photographs are not in {PUBLIC_PHOTOS}")
    return Recording(PUBLIC_PHOTOS).photos()
