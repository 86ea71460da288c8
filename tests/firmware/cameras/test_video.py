from contextlib import closing

import cv2
import numpy as np
import pytest

from firmware.cameras.camera import CameraError
from firmware.cameras.video import VideoCamera, video_frames


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """Two seconds at ten frames a second; frame n has brightness 10 n."""
    path = tmp_path_factory.mktemp("clips") / "fade.avi"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, (800, 600))
    for number in range(20):
        writer.write(np.full((600, 800, 3), 10 * number, np.uint8))
    writer.release()
    return path


def number_of(frame):
    return round(frame.full().mean() / 10)


class Clock:
    now = 100.0

    def __call__(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


def test_a_video_gives_every_frame_on_its_own_clock_and_each_stays_valid(clip):
    frames = list(video_frames(clip))
    assert [frame.t for frame in frames] == pytest.approx([number / 10 for number in range(20)])
    assert [number_of(frame) for frame in frames] == list(range(20))
    assert (frames[0].size, frames[0].small.shape) == ((800, 600), (480, 640))


@pytest.mark.parametrize(("read_s", "numbers"), [(0, list(range(20))), (0.52, [0, 5, 10, 15])])
def test_a_video_camera_waits_for_a_quick_reader_and_drops_frames_for_a_slow_one(clip, read_s, numbers):
    clock, seen = Clock(), []
    with closing(VideoCamera(clip, clock=clock, sleep=clock.sleep)) as camera:
        while frame := camera.read():
            assert -1e-9 <= clock.now - frame.t < 0.1
            seen.append(number_of(frame))
            clock.sleep(read_s)
    assert seen == numbers


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.mp4", None, "No such file"),
        ("empty.mp4", b"", "not a video"),
        ("torn.mp4", b"\0\0\0\x18ftypmp42" + bytes(500), "not a video"),
        ("notes.txt", b"FFmpeg would play this as a film.\n" * 200, "not a video"),
    ],
)
def test_what_is_no_video_is_refused_in_one_sentence(tmp_path, capfd, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(CameraError, match=cause):
        next(video_frames(tmp_path / name))
    assert "OpenCV" not in capfd.readouterr().err
