"""How a command gets to see the tray: through the running table, which holds the camera, or by opening it."""

import json
import urllib.error
import urllib.request
from contextlib import closing
from http.client import HTTPException
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from firmware.runtime.service import running_url
from firmware.settings import Settings
from zonk_table.errors import ZonkError

if TYPE_CHECKING:
    from vision.frame import Frame

WARM_UP_S = 3.0
PATIENCE_S = 60.0  # a Pi 4 searches for the dice's size for several seconds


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
            with direct.open(request, timeout=PATIENCE_S) as response:
                return bytes(response.read())
        except urllib.error.HTTPError as refusal:
            with refusal:
                is_ours = refusal.headers.get_content_type() == "application/json"
                raise ZonkError(json.load(refusal)["error"] if is_ours else f"{self.url} said: {refusal}.") from None
        except (OSError, HTTPException) as error:
            raise ZonkError(f"The table at {self.url} does not answer ({error}); restart it.") from error


def look(settings: Settings, table: RunningTable | None) -> "Frame":
    """One picture of the tray, once exposure and focus have settled."""
    import cv2
    import numpy as np

    from firmware.cameras import CameraError, open_camera
    from vision.frame import Frame

    if table:
        if fault := next((fault["text"] for fault in table.state()["faults"] if fault["name"] == "camera"), None):
            raise CameraError(fault)
        picture = cv2.imdecode(np.frombuffer(table.photo(), np.uint8), cv2.IMREAD_COLOR)
        if picture is None:
            raise CameraError(f"The table at {table.url} sent no picture; restart it.")
        return Frame.of(0, picture)
    if settings.camera == "none":
        raise CameraError("The settings say that there is no camera; name one with --camera.")
    with closing(open_camera(settings.camera, mains_hz=settings.mains_hz)) as camera:
        if (frame := camera.read()) is None:
            raise CameraError(f"The video {settings.camera} has no pictures.")
        settled_at = frame.t + WARM_UP_S
        while frame.t < settled_at and (newer := camera.read()):
            frame = newer
        return frame
