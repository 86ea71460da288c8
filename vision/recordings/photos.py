"""Opens photographs as people have them, as upright 8-bit BGR."""

import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageOps, UnidentifiedImageError

from vision.frame import Image
from zonk_table.errors import ZonkError

MOST_PIXELS = 100_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM")
HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1", b"avif")
SIGNATURES = (b"\xff\xd8", b"\x89PNG", b"RIFF", b"II*\0", b"MM\0*", b"GIF8")
BACKDROP = (128, 128, 128)
"""What shows through transparent pixels: both light and dark dice stand out from it."""


def load_photo(path: Path) -> Image:
    """Raises ZonkError, naming the file and the cause, for anything but a whole picture of at most 100 megapixels."""
    try:
        with path.open("rb") as file:
            head = file.read(12)
    except OSError as error:
        raise ZonkError(f"{path}: cannot be opened ({error.strerror}).") from error
    if not head:
        raise ZonkError(f"{path}: the file is empty.")
    if head[4:8] == b"ftyp" and head[8:] in HEIC_BRANDS:
        raise ZonkError(
            f"{path}: HEIC and AVIF pictures cannot be read; export it as JPEG, "
            "or on an iPhone choose Settings > Camera > Formats > Most Compatible."
        )
    too_large = ZonkError(f"{path}: the picture has more than {MOST_PIXELS // 10**6} megapixels; scale it down.")
    damaged = ZonkError(f"{path}: the picture is cut off or damaged.")
    try:
        with warnings.catch_warnings(action="ignore"), Pillow.open(path, formats=FORMATS) as photo:
            if photo.width * photo.height > MOST_PIXELS:
                raise too_large
            photo.load()
            ImageOps.exif_transpose(photo, in_place=True)
            return _to_bgr(photo)
    except Pillow.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        if head.startswith(SIGNATURES):
            raise damaged from error
        raise ZonkError(f"{path}: this is not a JPEG, PNG, WebP, TIFF, BMP or GIF picture.") from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise damaged from error


def _to_bgr(photo: Pillow.Image) -> Image:
    if photo.mode.startswith(("I", "F")):
        # Pillow clips deep grey to 255 when it converts. Cameras fill 10, 12 or 16 of the bits, so scale by the peak.
        deep = np.nan_to_num(np.asarray(photo, np.float32), posinf=0, neginf=0)
        return cv2.cvtColor(cv2.convertScaleAbs(deep, alpha=255 / (float(deep.max()) or 1)), cv2.COLOR_GRAY2BGR)
    if "A" in photo.getbands() or "transparency" in photo.info:
        layer = photo.convert("RGBA")
        photo = Pillow.new("RGB", photo.size, BACKDROP)
        photo.paste(layer, mask=layer)
    return cv2.cvtColor(np.asarray(photo if photo.mode == "RGB" else photo.convert("RGB")), cv2.COLOR_RGB2BGR)
