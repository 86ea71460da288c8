"""Whether a video file is whole. OpenCV just stops where a file ends, and its count of frames is often a guess."""

import os
from pathlib import Path
from typing import BinaryIO

_MP4_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free")
_MATROSKA, _MATROSKA_SEGMENT = bytes.fromhex("1a45dfa3"), bytes.fromhex("18538067")
_ASF, _ASF_PROPERTIES = bytes.fromhex("3026b2758e66cf11"), bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_TS_PACKET, _TS_SYNC = 188, b"G"


def is_cut_off(path: Path) -> bool:
    """True when the file is shorter than its own header says. A bare stream, such as .h264, has no way to say."""
    with path.open("rb") as file:
        size, head = os.fstat(file.fileno()).st_size, file.read(4096)
        if head[4:8] in _MP4_BOXES:
            return _mp4_end(file, size) > size
        if head.startswith(b"RIFF"):
            return size < 8 + int.from_bytes(head[4:8], "little") < 2**32
        if head.startswith(_MATROSKA) and (at := head.find(_MATROSKA_SEGMENT)) > 0:
            return _matroska_end(head, at + len(_MATROSKA_SEGMENT)) > size
        if head.startswith(_ASF) and (at := head.find(_ASF_PROPERTIES)) > 0:
            return int.from_bytes(head[at + 40 : at + 48], "little") > size
        if head.startswith(b"GIF8"):
            file.seek(max(0, size - 64))
            return b"\0;" not in file.read()
        return head[: 3 * _TS_PACKET : _TS_PACKET] == 3 * _TS_SYNC and size % _TS_PACKET != 0


def _mp4_end(file: BinaryIO, size: int) -> int:
    """Follows the top boxes, each of which starts with its length. Phones may append data of their own."""
    at = 0
    while at < size:
        file.seek(at)
        box = file.read(16)
        length = int.from_bytes(box[:4]) if box[:4] != b"\0\0\0\1" else int.from_bytes(box[8:])
        if length < 8 or (at + length > size and box[4:8] not in (*_MP4_BOXES, b"moof")):
            return size
        at += length
    return at


def _matroska_end(head: bytes, at: int) -> int:
    """A length's first set bit tells its width. All ones mean that a live recorder did not know it."""
    width = 9 - int.from_bytes(head[at : at + 1]).bit_length()
    unknown = 2 ** (7 * width) - 1
    length = int.from_bytes(head[at : at + width]) & unknown
    return 0 if length == unknown else at + width + length
