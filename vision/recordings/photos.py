"""Opens photographs as people have them, as upright 8-bit BGR."""

import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, ImageOps, UnidentifiedImageError
from PIL import Image as Pillow

from vision.frame import Image
from vision.reader.reading import LEAST_DIE_PX, Read, Reading
from zonk_table.base.errors import ZonkError

MOST_PIXELS = 100_000_000
HALVED_FROM_PIXELS = 26_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM")
# HEIC and AVIF are listed so that their owner is told why they are not read.
PHOTO_ENDINGS = {
    *(".jpg", ".jpeg", ".jfif", ".png", ".webp", ".tif", ".tiff", ".bmp", ".gif", ".ppm", ".pgm"),
    *(".heic", ".heif", ".avif"),
}
STRIP_ROWS = 256
HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1", b"avif")
SIGNATURES = (b"\xff\xd8", b"\x89PNG", b"RIFF", b"II*\0", b"MM\0*", b"GIF8")
BACKDROP = (128, 128, 128)
"""What shows through transparent pixels: both light and dark dice stand out from it."""


def load_photo(path: Path) -> Image:
    """Raises ZonkError, naming the file and the cause, for anything but a whole picture."""
    with _opened(path) as photo:
        return _upright_bgr(photo)


def read_photo(path: Path, read: Read, die_px: float | None) -> Reading:
    """A huge JPEG is decoded at half its size, to save memory. `die_px` and the reading are in the file's pixels."""
    with _opened(path) as photo:
        huge = photo.width * photo.height > HALVED_FROM_PIXELS
        scale = 2 if huge and photo.draft(None, (photo.width // 2, photo.height // 2)) else 1
        image = _upright_bgr(photo)
        photo.close()  # frees Pillow's copy
    reading = read(image, die_px and max(die_px / scale, LEAST_DIE_PX))
    return replace(
        reading,
        dice=tuple(replace(die, x=die.x * scale, y=die.y * scale) for die in reading.dice),
        die_px=reading.die_px and reading.die_px * scale,
        doubts=tuple((x * scale, y * scale) for x, y in reading.doubts),
    )


def upright_size(path: Path) -> tuple[int, int]:
    """Width and height, without decoding the picture."""
    with _opened(path) as photo:
        # Pillow itself turns a TIFF.
        sideways = photo.format != "TIFF" and photo.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        return (photo.height, photo.width) if sideways else photo.size


def is_animated_gif(path: Path) -> bool:
    with suppress(ZonkError), _opened(path) as photo:
        return photo.format == "GIF" and bool(getattr(photo, "is_animated", False))
    return False


def files_in(folder: Path, endings: Collection[str]) -> list[Path]:
    """At any depth, in order, and without hidden ones or those that a Mac adds to a zip."""
    return [
        file
        for file in sorted(folder.rglob("*"))
        if file.suffix.lower() in endings
        and not any(part.startswith((".", "__MACOSX")) for part in file.relative_to(folder).parts)
        and not file.is_dir()
    ]


@contextmanager
def _opened(path: Path) -> Iterator[Pillow.Image]:
    """Turns all that can go wrong, also while the picture is decoded, into a ZonkError."""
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
    try:
        with warnings.catch_warnings(action="ignore"), Pillow.open(path, formats=FORMATS) as photo:
            if photo.width * photo.height > MOST_PIXELS:
                raise too_large
            yield photo
    except MemoryError as error:
        raise ZonkError(f"{path}: there is not enough memory for this picture; scale it down.") from error
    except Pillow.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError, EOFError, IndexError) as error:
        if isinstance(error, UnidentifiedImageError) and not head.startswith(SIGNATURES):
            raise ZonkError(f"{path}: this is not a JPEG, PNG, WebP, TIFF, BMP or GIF picture.") from error
        raise ZonkError(f"{path}: the picture is cut off or damaged.") from error


def _upright_bgr(photo: Pillow.Image) -> Image:
    photo.load()
    ImageOps.exif_transpose(photo, in_place=True)
    if photo.mode.startswith(("I", "F")):
        # Pillow clips deep grey to 255 when it converts. Cameras fill 10, 12 or 16 of the bits, so scale by the peak.
        deep = np.nan_to_num(np.asarray(photo, np.float32), posinf=0, neginf=0)
        return cv2.cvtColor(cv2.convertScaleAbs(deep, alpha=255 / (float(deep.max()) or 1)), cv2.COLOR_GRAY2BGR)
    # Each conversion makes a copy, so it is done a strip at a time.
    image = np.empty((photo.height, photo.width, 3), np.uint8)
    for top in range(0, photo.height, STRIP_ROWS):
        strip = photo.crop((0, top, photo.width, min(top + STRIP_ROWS, photo.height)))
        if "A" in strip.getbands() or "transparency" in strip.info:
            strip = Pillow.alpha_composite(Pillow.new("RGBA", strip.size, BACKDROP), strip.convert("RGBA"))
        image[top : top + STRIP_ROWS] = cv2.cvtColor(np.asarray(strip.convert("RGB")), cv2.COLOR_RGB2BGR)
    return image
