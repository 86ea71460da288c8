import weakref

import numpy as np

from firmware.cameras.pictures import MOST_HELD, RecentPictures
from vision.frame import Frame


def test_few_pictures_stay_in_memory_while_their_frames_wait_and_none_after():
    recent, frames, pictures = RecentPictures(), [], []
    for number in range(60):
        frames.append(recent.hold(Frame.of(number, picture := np.zeros((8, 8, 3), np.uint8))))
        pictures.append(weakref.ref(picture))
        assert 0 < sum(each() is not None for each in pictures) <= MOST_HELD
    recent.release_all()
    del picture, frames
    assert all(each() is None for each in pictures)
