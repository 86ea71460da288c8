"""The colour of the steadied picture, whatever its brightness, and where that has changed."""

import cv2
import numpy as np

from vision.frame import Image
from vision.watcher.masks import above
from vision.watcher.steady import DARK, middle

CHANGE = 10
"""In levels, which are about per cent."""
NARROWEST = 0.6
"""In die widths. A narrower change is the fringe of an edge."""

_LEVELS = np.rint(100 * np.log1p(np.arange(256) / DARK)).astype(np.uint8)


class Tint:
    """Two planes of `shape`: blue and red, each against green. The whole view is `across` of their pixels wide."""

    def __init__(self, thumb: Image, shape: tuple[int, ...], across: float, die: float) -> None:
        self._size, self._scale = shape[::-1], across / thumb.shape[1]
        self._narrowest = np.ones((round(NARROWEST * die),) * 2, np.uint8)
        self.see(thumb, np.zeros(2))
        self.ground = self.now.copy()

    def see(self, thumb: Image, offset: Image) -> None:
        self._thumb, self._offset = thumb, offset
        self._now: Image | None = None

    @property
    def now(self) -> Image:
        """Worked out when first needed, since most frames show nothing new, and at half size, since colour is soft."""
        if self._now is None:
            half = (self._size[0] + 1) // 2, (self._size[1] + 1) // 2
            dx, dy = ((self._scale / 2 - 1 - self._offset) / 2).tolist()
            matrix = np.array([[self._scale, 0, dx], [0, self._scale, dy]])
            steady = cv2.warpAffine(cv2.pyrDown(self._thumb), matrix, half, borderMode=cv2.BORDER_REPLICATE)
            blue, green, red = cv2.split(cv2.LUT(steady, _LEVELS))
            planes = [cv2.addWeighted(plane, 1, green, -1, 128) for plane in (blue, red)]
            self._now = cv2.merge([cv2.resize(plane, self._size) for plane in planes])
        return self._now

    def changed(self) -> Image:
        """A change of white balance moves everything alike, and does not count."""
        shifts = cv2.split(cv2.addWeighted(self.now, 1, self.ground, -1, 128))
        blue, red = (cv2.convertScaleAbs(shift, beta=-middle(shift[::5, ::5])) for shift in shifts)
        return cv2.morphologyEx(above(cv2.max(blue, red), CHANGE), cv2.MORPH_OPEN, self._narrowest)
