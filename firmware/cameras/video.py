"""A video file as a camera: at its own pace, or as fast as it can be decoded."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path

import cv2

from firmware.cameras.camera import CameraError
from firmware.cameras.containers import is_cut_off
from firmware.cameras.pictures import RecentPictures
from vision.frame import Frame

VIDEO_ENDINGS = {
    *(".mp4", ".m4v", ".mov", ".3gp", ".3g2", ".mkv", ".webm", ".avi", ".wmv", ".asf", ".flv", ".ogv"),
    *(".ts", ".mts", ".m2ts", ".mpg", ".mpeg", ".mjpeg", ".mjpg", ".h264", ".h265"),
}
USUAL_FPS = 30.0
MOST_DAMAGED = 60  # frames in a row that cannot be decoded, after which the video has ended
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
            cut_off = is_cut_off(path)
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
            cause = "is cut off, and none of it can be shown" if cut_off else "is not a video, or is damaged"
            raise CameraError(f"{path} {cause}.")
        self._origin_s = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        self.ended = False

    def advance(self) -> None:
        self.ended = not any(self._capture.grab() for _ in range(MOST_DAMAGED))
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
    """Every frame, upright, timed in seconds from the first. Follow it with `require_whole`."""
    with closing(_Clip(Path(path))) as clip:
        while not clip.ended:
            yield clip.frame(clip.t)
            clip.advance()


def require_whole(path: Path, seen_s: float) -> None:
    """Raises CameraError if the video, whose last frame was at `seen_s`, has lost its end."""
    with suppress(OSError):
        if is_cut_off(path):
            raise CameraError(f"{path} is cut off at {seen_s:.1f} s; the rest of the video is missing.")


class VideoCamera:
    """Plays once, like life: it waits for a quick reader and drops frames for a slow one."""

    def __init__(
        self, path: Path, *, clock: Callable[[], float] = time.monotonic, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._clip = _Clip(path)
        self._clock, self._sleep = clock, sleep
        self._pictures = RecentPictures()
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
        return self._pictures.hold(frame)

    def close(self) -> None:
        self._clip.close()
