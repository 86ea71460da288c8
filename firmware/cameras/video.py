"""A video file as a camera: at its own pace, or as fast as it can be decoded."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

import cv2

from firmware.cameras.camera import CameraError
from vision.frame import Frame

USUAL_FPS = 30.0
MAX_SKIPPED = 8  # in a row: a computer that cannot even decode in time still shows something
LONGEST_GAP_S = 1.0


def silence_opencv() -> None:
    """OpenCV and FFmpeg print pages about a file or device that they cannot open; we say it in a sentence."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ:
        getattr(cv2.utils, "logging", cv2).setLogLevel(0)


class _Clip:
    def __init__(self, path: Path) -> None:
        try:
            with path.open("rb"):
                pass
        except OSError as error:
            raise CameraError(f"The video {path} cannot be read ({error.strerror}).") from error
        silence_opencv()
        self._path = path
        # An absolute path, so that FFmpeg never takes a name with a colon for a network address.
        self._capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        self.step_s = 1 / (fps if 0.1 <= fps <= 500 else USUAL_FPS)
        self.t = 0.0
        is_text = self._capture.get(cv2.CAP_PROP_FOURCC) == int.from_bytes(b"ansi", "little")
        if is_text or not self._capture.grab():
            self.close()
            raise CameraError(f"{path} is not a video, or is damaged.")
        self._origin_s = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        self.ended = False

    def advance(self) -> None:
        self.ended = not self._capture.grab()
        # Phones vary their frame rate, so the stamps lead; some files have none, or lose the last few.
        stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 - self._origin_s
        self.t = stamp if stamp > self.t else self.t + self.step_s

    def frame(self, t: float) -> Frame:
        decoded, picture = self._capture.retrieve()
        if not decoded:
            raise CameraError(f"The video {self._path} is damaged at {self.t:.1f} s.")
        return Frame.of(t, picture)

    def close(self) -> None:
        self._capture.release()


def video_frames(path: Path | str) -> Iterator[Frame]:
    """Every frame, upright, timed in seconds from the first."""
    with closing(_Clip(Path(path))) as clip:
        while not clip.ended:
            yield clip.frame(clip.t)
            clip.advance()


class VideoCamera:
    """Plays once, like life: it waits for a quick reader and drops frames for a slow one."""

    def __init__(
        self, path: Path, *, clock: Callable[[], float] = time.monotonic, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._clip = _Clip(path)
        self._clock, self._sleep = clock, sleep
        self._start: float | None = None

    def read(self) -> Frame | None:
        clip = self._clip
        if self._start is None:
            self._start = self._clock()
        for _ in range(MAX_SKIPPED):
            if clip.ended or self._start + clip.t + clip.step_s > self._clock():
                break
            clip.advance()
        if clip.ended:
            return None
        early_s = self._start + clip.t - self._clock()
        if early_s > LONGEST_GAP_S:
            self._start -= early_s - LONGEST_GAP_S
        self._sleep(min(max(early_s, 0), LONGEST_GAP_S))
        frame = clip.frame(self._start + clip.t)
        clip.advance()
        return frame

    def close(self) -> None:
        self._clip.close()
