"""Takes the camera out of the picture: its wobble, its exposure and the flicker of the lamps."""

import cv2
import numpy as np

from vision.frame import Image

GRID = 6
LEAST_CORNERS = 4
CORNER_STRENGTH = 4e-4
AGREEMENT_PX = 0.5
NEGLIGIBLE_PX = 0.15
EDGE_GREYS = 60
# Few corners may all be dice, pushed together, so only many can vouch for a long move.
FEW_CORNERS, FEW_CORNERS_REACH_PX = 10, 1.5
# Levels are 100 ln(1 + grey / DARK): a change of light is then one step everywhere, and noise in the dark is tamed.
DARK = 24
_GREYS = np.arange(256, dtype=np.float32)
_GREY_OF_LEVEL = DARK * np.expm1(_GREYS / 100)


class Steady:
    """`offset` is how far the camera's picture has moved from the steady one."""

    def __init__(self, grey: Image) -> None:
        self.offset = np.zeros(2, np.float32)
        self.anchor(grey)

    def anchor(self, grey: Image) -> None:
        """Measures from this picture on, by the strongest corner in each cell of a grid."""
        strength = cv2.cornerMinEigenVal(grey, 5)
        rows, columns = (np.linspace(4, length - 4, GRID + 1).astype(int).tolist() for length in grey.shape)
        corners = []
        for row in range(GRID):
            for column in range(GRID):
                cell = strength[rows[row] : rows[row + 1], columns[column] : columns[column + 1]]
                if cell.size and (best := cv2.minMaxLoc(cell))[1] > CORNER_STRENGTH:
                    corners.append((best[3][0] + columns[column], best[3][1] + rows[row]))
        self._grey, self._base, self._brightness = grey, self.offset, cv2.mean(grey)[0] + 1
        self._corners = np.array(corners, np.float32).reshape(-1, 2)
        self._on_edges = np.flatnonzero(cv2.Canny(grey, EDGE_GREYS, EDGE_GREYS))[::7]
        self._edges_followed = grey.take(self._on_edges)

    def levels(self, grey: Image, background: Image | None) -> Image:
        """The picture in levels, in the place and the light of `background`."""
        gain = 1.0
        if background is not None:
            now, before = grey[4::9, 4::9], _GREY_OF_LEVEL.take(background[4::9, 4::9])
            # The power lets the gain creep back to 1 as the background learns the new light.
            gain = float(np.clip(middle((before + 2) / (now + np.float32(2))), 0.2, 5)) ** 0.97
        # Following the corners is slow, so it is done only when the picture's edges have changed.
        edges = grey.take(self._on_edges)
        if len(self._corners) >= LEAST_CORNERS and edges.size and middle(cv2.absdiff(edges, self._edges_followed)) > 1:
            self._edges_followed = edges
            like_anchor = cv2.convertScaleAbs(grey, alpha=self._brightness / (cv2.mean(grey)[0] + 1))
            # Most wobble is within a pixel, and needs no pyramid.
            if not self._follow(like_anchor, 0):
                self._follow(like_anchor, 2)
        if np.abs(self.offset).max() > NEGLIGIBLE_PX:
            height, width = grey.shape
            dx, dy = self.offset.tolist()
            grey = cv2.getRectSubPix(grey, (width, height), ((width - 1) / 2 + dx, (height - 1) / 2 + dy))
        return cv2.LUT(grey, np.minimum(100 * np.log1p(_GREYS * gain / DARK) + 0.5, 255).astype(np.uint8))

    def _follow(self, grey: Image, pyramid: int) -> bool:
        expected = self._corners + (self.offset - self._base)
        found, seen, _ = cv2.calcOpticalFlowPyrLK(
            self._grey,
            grey,
            self._corners,
            expected,
            winSize=(8, 8),
            maxLevel=pyramid,
            criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 6, 0.05),
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        moves = (found.reshape(-1, 2) - self._corners)[seen.ravel() > 0]
        if len(moves) < LEAST_CORNERS:
            return False
        move = np.array([middle(moves[:, 0]), middle(moves[:, 1])], np.float32)
        agreeing = int((np.abs(moves - move).max(axis=1) < AGREEMENT_PX).sum())
        near = np.abs(self._base + move - self.offset).max() < FEW_CORNERS_REACH_PX
        if agreeing >= max(LEAST_CORNERS, 0.4 * len(self._corners)) and (near or agreeing >= FEW_CORNERS):
            self.offset = self._base + move
            return True
        return False


def middle(values: Image) -> float:
    """A median at a fifth of NumPy's cost."""
    return float(np.partition(values.ravel(), values.size // 2)[values.size // 2])
