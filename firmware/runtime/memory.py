"""Keeps the process small."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
LARGE_BYTES = 2_000_000


def share_one_heap() -> None:
    """glibc gives each thread a heap that keeps its freed frames, which doubles our memory in an evening.

    Full pictures are kept out of the heap, since they leave holes in it that smaller things cannot fill.
    """
    if platform.libc_ver()[0] == "glibc":
        for option, value in (
            (_M_ARENA_MAX, 1),
            (_M_MMAP_THRESHOLD, LARGE_BYTES),
            (_M_TRIM_THRESHOLD, 2 * LARGE_BYTES),
        ):
            ctypes.CDLL(None).mallopt(option, value)
