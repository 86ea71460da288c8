"""The networks' inputs and outputs. Training prepares its pictures with these same functions."""

import threading
from importlib.resources import files
from importlib.resources.abc import Traversable

import cv2
import numpy as np

from vision.frame import Image
from vision.reader import rings
from zonk_table.base.errors import MalformedError

FINDER_DIE_PX = 9
FINDER_STRIDE = 2
CROP_PX = 40
CROP_DIE_PX = 24

# The classifier's outputs. Shift and tilt are in die widths; size is the log of the true over the assumed size.
CLASSES = slice(0, 7)
"""No die, then the values 1-6."""
UNCLEAR, LOGO, SIZE = 7, 8, 9
FLAGS = [UNCLEAR, LOGO]
SHIFT, TILT = slice(10, 12), slice(12, 14)
MEASURES = slice(SIZE, TILT.stop)
OUTPUTS = 14

_SIGNS = np.array([1, 1, 1, -1])


class Network:
    """One ONNX file, loaded on first use. A cv2.dnn net holds state, so threads take turns."""

    def __init__(self, file: Traversable) -> None:
        self.file = file
        self._net: cv2.dnn.Net | None = None
        self._lock = threading.Lock()

    def __call__(self, batch: Image) -> Image:
        """Takes pictures as (count, height, width, channels)."""
        with self._lock:
            if self._net is None:
                self._net = cv2.dnn.readNetFromONNX(np.frombuffer(self.file.read_bytes(), np.uint8))
            self._net.setInput(np.ascontiguousarray(batch.transpose(0, 3, 1, 2)))
            return np.array(self._net.forward())

    def one_by_one(self, crops: Image) -> Image:
        """For any number of crops. cv2.dnn plans its work anew for each new shape, so it always gets one."""
        return np.concatenate([self(crop[None]) for crop in crops])


class Networks:
    """The three networks whose weights lie in one folder."""

    def __init__(self, folder: Traversable) -> None:
        self.finder = Network(folder / "finder.onnx")
        self.classifier = Network(folder / "classifier.onnx")
        self.posture = Network(folder / "posture.onnx")

    def verify(self) -> None:
        """Raises MalformedError unless all load, and give what this version of the reader expects."""
        side = CROP_PX // (2 * FINDER_STRIDE)
        crop, unrolled = np.zeros((1, CROP_PX, CROP_PX, 3), np.float32), np.zeros((1, *rings.INPUT_SHAPE), np.float32)
        for network, given, shape in (
            (self.finder, crop, (1, 4, side, side)),
            (self.classifier, crop, (1, OUTPUTS)),
            (self.posture, unrolled, (1, *rings.OUTPUT_SHAPE)),
        ):
            try:
                outputs = network(given)
            except OSError as error:
                raise MalformedError(f"{network.file} cannot be read ({error.strerror}).") from error
            except cv2.error as error:
                raise MalformedError(f"{network.file} is damaged, or is not one of the reader's networks.") from error
            if outputs.shape != shape or not np.isfinite(outputs).all():
                raise MalformedError(f"{network.file} does not suit this version of the reader; train it again.")


SHIPPED = Networks(files("vision") / "weights")


def sigmoid(log_odds: Image) -> Image:
    """The chances, in a form that cannot overflow."""
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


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


def cut(picture: Image, x: float, y: float, axes: Image, size: tuple[int, int] = (CROP_PX, CROP_PX)) -> Image:
    """A crop about x, y. The columns of `axes` are one step right and one step down in it, in picture pixels."""
    (a, b), (c, d) = axes.tolist()
    across, down = (size[0] - 1) / 2, (size[1] - 1) / 2
    matrix = np.array([[a, b, x - a * across - b * down], [c, d, y - c * across - d * down]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def standardise(crops: Image) -> Image:
    """The classifier's input: contrast is set by the face, so red pips on a black die stand out on any background."""
    result, matrix = crops.astype(np.float32), np.eye(3, 4)
    margin = CROP_PX // 2 - 3 * CROP_DIE_PX // 8
    for crop, face in zip(result, crops[:, margin:-margin, margin:-margin], strict=True):
        matrix[:, 3:], spread = cv2.meanStdDev(face)
        crop[:] = cv2.transform(crop, matrix * _SIGNS / (cv2.norm(spread) * 0.58 + 3))
    return np.clip(result, -4, 4, out=result)
