"""How a command gets to see the tray: through the running table, which holds the camera, or by opening it."""

import json
import urllib.error
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from firmware.cameras.names import is_video
from firmware.panel.chip import PanelError, pi_factory
from firmware.runtime.service import running_url
from firmware.settings import Settings
from zonk_table.base.errors import ZonkError

if TYPE_CHECKING:
    from vision.frame import Frame

SAMPLE_S = 3.0
TIMEOUT_S = 60.0  # a Pi 4 searches for the dice's size for several seconds


class RunningTable:
    """Proposes and saves as `Tray` does, over HTTP."""

    def __init__(self, url: str, data: Path) -> None:
        self.url, self._data = url, data

    @classmethod
    def find(cls, data: Path) -> Self | None:
        return cls(url, data) if (url := running_url(data)) else None

    def state(self) -> Any:
        return json.loads(self._ask("GET", "/ui/state"))

    def photo(self) -> bytes:
        return self._ask("GET", "/ui/photo.jpg")

    def frame_rate(self) -> Any:
        with suppress(ZonkError):  # a table of an earlier version may still be running
            return json.loads(self._ask("GET", "/ui/table"))["frame_rate"]
        return None

    def calibration(self) -> Any:
        return json.loads(self._ask("GET", "/ui/calibration")) if self.state()["calibrated"] else None

    def propose(self) -> Any:
        return json.loads(self._ask("POST", "/ui/calibration/proposal", {}))

    def save(self, calibration: object) -> Any:
        return json.loads(self._ask("PUT", "/ui/calibration", calibration))

    def _ask(self, method: str, path: str, body: object = None) -> bytes:
        from web.access.pairing import Pairing

        headers = {"Authorization": f"Bearer {Pairing(self._data).script_token()}", "Content-Type": "application/json"}
        content = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, content, headers, method=method)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))  # the token is for no proxy to see
        try:
            with direct.open(request, timeout=TIMEOUT_S) as response:
                return bytes(response.read())
        except urllib.error.HTTPError as refusal:
            with refusal:
                is_ours = refusal.headers.get_content_type() == "application/json"
                raise ZonkError(json.load(refusal)["error"] if is_ours else f"{self.url} said: {refusal}.") from None
        except (OSError, HTTPException) as error:
            raise ZonkError(f"The table at {self.url} does not answer ({error}); restart it.") from error


@dataclass(frozen=True, slots=True)
class Sample:
    frame: "Frame"
    frame_rate: float | None


def look(settings: Settings, table: RunningTable | None) -> "Frame":
    return sample(settings, table).frame


def sample(settings: Settings, table: RunningTable | None) -> Sample:
    """One picture of the tray as it is in play: with the tray light on, and exposure and focus settled.

    OpenCV is imported only now, so that `zonk doctor` can start without it, and report that.
    """
    if table:
        return _sample_of_table(table)
    with _tray_light(settings):
        return _sample_of_camera(settings)


def _sample_of_table(table: RunningTable) -> Sample:
    import cv2
    import numpy as np

    from vision.frame import Frame

    if fault := next((fault["text"] for fault in table.state()["faults"] if fault["name"] == "camera"), None):
        raise ZonkError(fault)
    picture = cv2.imdecode(np.frombuffer(table.photo(), np.uint8), cv2.IMREAD_COLOR)
    if picture is None:
        raise ZonkError(f"The table at {table.url} sent no picture; restart it.")
    return Sample(Frame.of(0, picture), table.frame_rate())


def _sample_of_camera(settings: Settings) -> Sample:
    from firmware.cameras.camera import Adjustable
    from firmware.cameras.source import frame_rate, open_camera
    from firmware.cameras.video import video_frames

    with ExitStack() as stack:
        frames: Iterator[Frame]
        if is_video(settings.camera):
            frames = video_frames(settings.camera)  # on the video's own clock, so a busy computer drops none
        else:
            camera = stack.enter_context(closing(open_camera(settings.camera, mains_hz=settings.mains_hz)))
            if isinstance(camera, Adjustable):
                camera.refocus()
            frames = iter(camera.read, None)
        times = []
        for frame in frames:
            times.append(frame.t)
            if frame.t - times[0] >= SAMPLE_S:
                break
        # A stream begins with a burst of the frames that queued while it was opened, so the first third is left out.
        return Sample(frame, frame_rate([t for t in times if t - times[0] >= (frame.t - times[0]) / 3]))


@contextmanager
def _tray_light(settings: Settings) -> Iterator[None]:
    """Pins that cannot be opened are no reason not to look; `zonk doctor` has a line of its own for them."""
    with ExitStack() as stack:
        if settings.gpio == "pi" and "light" in settings.pins:
            from firmware.panel.gpio import Panel

            with suppress(PanelError):
                factory = stack.enter_context(closing(pi_factory()))
                stack.enter_context(Panel({"light": settings.pins["light"]}, lambda *_: None, pin_factory=factory))
        yield
