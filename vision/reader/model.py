"""The two networks' inputs and outputs. Training prepares its pictures with these same functions."""

import threading
from importlib.resources import files

import cv2
import numpy as np

from vision.frame import Image

FINDER_DIE_PX = 9
FINDER_STRIDE = 2
CROP_PX = 40
CROP_DIE_PX = 24

# The classifier's outputs. Shift and tilt are in die widths; size is the log of the true over the assumed size.
CLASSES = slice(0, 7)
"""No die, then the values 1-6."""
UNCLEAR, COCKED, SIZE = 7, 8, 9
SHIFT, TILT = slice(10, 12), slice(12, 14)
OUTPUTS = 14

_FACE = np.s_[:, 11:29, 11:29]
_SIGNS = np.array([1, 1, 1, -1])


class Network:
    """A shipped network, loaded on first use. A cv2.dnn net holds state, so threads take turns."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._net: cv2.dnn.Net | None = None
        self._lock = threading.Lock()

    def __call__(self, batch: Image) -> Image:
        """Takes pictures as (count, height, width, 3)."""
        with self._lock:
            if self._net is None:
                weights = (files("vision") / "weights" / f"{self._name}.onnx").read_bytes()
                self._net = cv2.dnn.readNetFromONNX(np.frombuffer(weights, np.uint8))
            self._net.setInput(np.ascontiguousarray(batch.transpose(0, 3, 1, 2)))
            return np.array(self._net.forward())


def halve(picture: Image) -> Image:
    height, width = picture.shape[0] // 2, picture.shape[1] // 2
    return cv2.resize(picture[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)


def even_out(picture: Image) -> Image:
    """The finder's input: local contrast, so that a dim die in a shadow counts as much as a bright one."""
    window = (2 * FINDER_DIE_PX + 1,) * 2
    detail = cv2.subtract(picture, cv2.blur(picture, window), dtype=cv2.CV_32F)
    strength = cv2.blur(cv2.cvtColor(cv2.convertScaleAbs(detail), cv2.COLOR_BGR2GRAY), window)
    gain = 1 / (strength.astype(np.float32) * 1.5 + 6)
    return cv2.multiply(detail, cv2.cvtColor(gain, cv2.COLOR_GRAY2BGR))


def unfold(outputs: Image) -> Image:
    """The finder's map. The network gives it as four planes, one for each corner of a square of four cells."""
    _, rows, columns = outputs.shape
    return outputs.reshape(2, 2, rows, columns).transpose(2, 0, 3, 1).reshape(2 * rows, 2 * columns)


def cut(picture: Image, x: float, y: float, axes: Image, side: int = CROP_PX) -> Image:
    """A square about x, y. The columns of `axes` are one step right and one step down in it, in picture pixels."""
    (a, b), (c, d) = axes.tolist()
    middle = (side - 1) / 2
    matrix = np.array([[a, b, x - (a + b) * middle], [c, d, y - (c + d) * middle]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, matrix, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def standardise(crops: Image) -> Image:
    """The classifier's input: contrast is set by the face, so red pips on a black die stand out on any ground."""
    result, matrix = crops.astype(np.float32), np.eye(3, 4)
    for crop, face in zip(result, crops[_FACE], strict=True):
        matrix[:, 3:], spread = cv2.meanStdDev(face)
        crop[:] = cv2.transform(crop, matrix * _SIGNS / (cv2.norm(spread) * 0.58 + 3))
    return np.clip(result, -4, 4, out=result)
