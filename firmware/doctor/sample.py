"""One picture of the tray as it is in play, for when no table is running."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress

from firmware.cameras.camera import Adjustable
from firmware.cameras.names import is_video
from firmware.cameras.source import open_camera
from firmware.cameras.video import video_frames
from firmware.panel.chip import PanelError, pi_factory
from firmware.settings import Settings
from vision.frame import Frame

SAMPLE_S = 3.0


def sample(settings: Settings) -> tuple[Frame, float | None]:
    """A frame with the tray light on, and with exposure and focus settled; and the camera's frame rate."""
    with ExitStack() as stack:
        if settings.gpio == "pi" and "light" in settings.pins:
            from firmware.panel.gpio import Panel

            with suppress(PanelError):  # no reason not to look, and the self-test has a line of its own for the pins
                factory = stack.enter_context(closing(pi_factory()))
                stack.enter_context(Panel({"light": settings.pins["light"]}, lambda *_: None, pin_factory=factory))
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
        frame.full()  # taken while the camera is still open
        # A stream begins with a burst of the frames that queued while it was opened, so the first third is left out.
        later = [t for t in times if t - times[0] >= (frame.t - times[0]) / 3]
        return frame, (len(later) - 1) / (frame.t - later[0]) if frame.t > later[0] else None
