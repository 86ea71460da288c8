"""What the watcher saw in a film, kept with the film's truth, so that the table can be scored without the video.

A file holds any number of films, as lines of JSON packed with xz. Observations are stored by field name: a field that
is added later takes its default, and one that is removed is passed over.
"""

import json
import lzma
import time
from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from vision.watcher import Watcher
from zonk_table.buttons.names import Button
from zonk_table.referee.observation import Activity, Observation

# A table that is this far behind its camera takes only a frame in each CATCH_UP_S.
BEHIND_S, CATCH_UP_S = 0.3, 0.1


class Moment(NamedTuple):
    """What the watcher made of one frame. `t` is when it had done so."""

    t: float
    activity: Activity
    seen: Observation | None


class Film(msgspec.Struct):
    """Each of `frames` has the milliseconds since the one before, the activity, and the observation or None."""

    name: str
    truth: dict
    presses: list[tuple[float, Button]]
    frames: list[tuple[int, Activity, dict | None]]

    def moments(self):
        ms = 0
        for passed_ms, activity, seen in self.frames:
            ms += passed_ms
            yield Moment(ms / 1000, activity, seen and msgspec.convert(seen, Observation))


def watch(frames, calibration, slow=0.0):
    """A Film's `frames`. With `slow`, the watcher takes that many times as long as it does here, and frames queue."""
    watcher, kept, done_s, taken_s = Watcher(calibration), [], 0.0, -1.0

    def keep(look, at_s):
        began = time.thread_time()
        seen = look()
        end_s = max(done_s, at_s) + (time.thread_time() - began) * slow
        kept.append((round(end_s * 1000) - round(done_s * 1000), watcher.activity, _plain(seen)))
        return end_s

    for frame in frames:
        if done_s - frame.t <= BEHIND_S or frame.t - taken_s >= CATCH_UP_S - 1e-3:
            done_s, taken_s = keep(lambda frame=frame: watcher.see(frame), frame.t), frame.t
    keep(watcher.finish, done_s)
    return kept


def _plain(value):
    """As JSON would have it, with numbers rounded, and without the function that gives the picture."""
    if is_dataclass(value):
        named = ((field.name, getattr(value, field.name)) for field in fields(value))
        return {name: _plain(part) for name, part in named if not callable(part)}
    if isinstance(value, tuple | list | frozenset):
        return [_plain(part) for part in value]
    if isinstance(value, np.generic):
        return _plain(value.item())
    if isinstance(value, float):
        return float(f"{value:.2g}") if abs(value) < 0.01 else round(value, 3)
    return value


def save(path: Path, films: Iterable[Film]):
    lines = "".join(json.dumps(msgspec.structs.asdict(film), separators=(",", ":")) + "\n" for film in films)
    path.write_bytes(lzma.compress(lines.encode()))


def load(path: Path) -> list[Film]:
    return [msgspec.convert(json.loads(line), Film) for line in lzma.decompress(path.read_bytes()).splitlines()]


class StoredWatcher:
    """Stands in for the watcher, and is given Moments for frames."""

    needs_calibration = False
    activity = Activity.STILL

    def see(self, moment):
        self.activity = moment.activity
        return moment.seen

    def reset(self):
        pass

    def finish(self):
        pass
