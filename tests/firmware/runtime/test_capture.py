"""Capture on its own thread, and the watchdog."""

import threading
import time
from itertools import count, takewhile
from unittest.mock import Mock

import numpy as np
import pytest

from firmware.host import system
from firmware.runtime import capture
from firmware.runtime.capture import CameraFailed, Capture, FootageEnded
from firmware.runtime.program import REOPEN_EVERY_S, WATCHDOG_S, Program
from firmware.settings import Settings
from vision.frame import Frame
from zonk_table.game.actions import Start
from zonk_table.game.rules import parse_rules
from zonk_table.storage.store import Store
from zonk_table.view.faults import CameraFault, Fault

PATIENCE_S = 60
PICTURE = np.kron(np.eye(4, dtype=np.uint8)[..., None], np.full((60, 80, 3), 200, np.uint8))


def taken_after(seconds):
    """What a watcher gets that takes nothing for this long, with frames by their numbers."""
    queue = Capture(lambda: 0.0)
    queue.report_failure("Unplugged.")
    queue.fill(Frame(number / 30, (2304, 1296), None, None, None) for number in range(round(30 * seconds)))
    failure, *frames = takewhile(lambda item: item != FootageEnded(), queue.drain(threading.Event()))
    assert failure == CameraFailed("Unplugged.")
    return [round(30 * frame.t) for frame in frames]


def test_a_read_loses_no_frame_and_a_long_wait_leaves_ten_a_second():
    assert taken_after(0.3) == list(range(9))
    late = taken_after(2)
    assert late[:17] == list(range(0, 51, 3)) and late[-9:] == list(range(51, 60))


def test_a_watcher_that_takes_nothing_holds_up_no_frame_and_fills_no_memory():
    taken = taken_after(100)
    assert taken[-1] == 2999 and taken[0] >= 2999 - 30 * capture.LONGEST_QUEUE_S


def test_frames_that_nobody_takes_mean_a_hung_watcher():
    now = [0.0]
    queue = Capture(lambda: now[0])
    queue.fill([Frame(0, (640, 480), None, None, None)])
    now[0] = capture.HUNG_WATCHER_S + 1
    assert queue.hung
    next(queue.drain(threading.Event()))
    assert not queue.hung


class SteppedCamera:
    """Its thread does one thing for each `step`, and is stuck in between."""

    def __init__(self):
        self._go, self._done, self._failure = threading.Semaphore(0), threading.Semaphore(0), None

        self._times = count()

    def refocus(self):
        return False

    def open_first(self):
        self.opened_on = threading.current_thread()

    def frames(self, stop, on_fault):
        while self._go.acquire() and not stop.is_set():
            if self._failure:
                on_fault(self._failure)
            else:
                yield Frame.of(next(self._times), PICTURE)
            self._done.release()

    def step(self, failure=None):
        self._failure = failure
        self._go.release()
        assert self._done.acquire(timeout=PATIENCE_S)

    def end(self):
        self._go.release()


class Service:
    def __init__(self, store, folder):
        self.now, self.camera, self.told = 0.0, SteppedCamera(), []
        settings = Settings(data=folder, camera="usb:0")
        self.program = Program(settings, store, camera=self.camera, clock=lambda: self.now)

    def feeds_watchdog_after(self, seconds):
        self.now += seconds
        self.told.clear()
        self.program.tick()
        return self.told == ["WATCHDOG=1"]

    def wait_for_fault(self, text):
        table, deadline = self.program.table, time.monotonic() + PATIENCE_S
        while (view := table.view).faults.get(Fault.CAMERA) != text:
            assert time.monotonic() < deadline
            table.wait(view, 1)


@pytest.fixture
def service(tmp_path, monkeypatch):
    with Store(tmp_path) as store:
        service = Service(store, tmp_path)
        monkeypatch.setattr(system, "notify", service.told.append)
        with service.program:
            service.program.start_camera()
            yield service
            service.program.threads.stop.set()
            service.camera.end()


def test_a_hung_camera_is_a_fault_and_starves_the_watchdog_until_it_answers(service):
    assert service.camera.opened_on is threading.main_thread()
    service.camera.step()
    assert service.feeds_watchdog_after(WATCHDOG_S)
    assert not service.feeds_watchdog_after(capture.HUNG_AFTER_FRAME_S)
    assert "stopped answering" in service.program.table.view.faults[Fault.CAMERA]
    service.camera.step()
    service.wait_for_fault(None)
    assert service.feeds_watchdog_after(WATCHDOG_S)


def test_a_stream_that_stays_misshapen_is_opened_again_now_and_then(service):
    service.camera.reopen_stream = reopen = Mock()
    service.program.table.fault(Fault.CAMERA, CameraFault.CHANGED)
    for _ in range(round(2 * REOPEN_EVERY_S)):
        service.feeds_watchdog_after(1)
    assert reopen.call_count == 2


def test_a_missing_camera_is_no_reason_to_restart(service):
    for number in range(5):
        service.camera.step(failure=f"Try {number} failed.")
        service.wait_for_fault(f"Try {number} failed.")
        assert service.feeds_watchdog_after(20)


def test_timers_run_on_the_monotonic_clock_which_never_jumps(tmp_path):
    with Store(tmp_path) as store, Program(Settings(data=tmp_path), store) as program:
        before = time.monotonic()
        view = program.table.start(Start(("Ada", "Bo"), (0, 1), parse_rules({"turn_seconds": 30}), first=0))
        assert before + 30 <= view.timer.deadline <= time.monotonic() + 30
