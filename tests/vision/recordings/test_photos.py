import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from tests.vision.drawn import throw
from vision import read_dice
from vision.recordings.photos import BACKDROP, load_photo, read_photo
from zonk_table.base.errors import ZonkError

PICTURE = throw((2, 5), size=(240, 160), die_px=36)[0]
PHOTO = Image.fromarray(PICTURE[..., ::-1])
GREY = cv2.cvtColor(PICTURE, cv2.COLOR_BGR2GRAY)


def difference(one, other):
    assert (one.shape, one.dtype) == (other.shape, np.uint8)
    return cv2.absdiff(one, other).mean()


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("blå terning.JPG", "RGB"),
        ("a.jpg", "CMYK"),
        ("a.webp", "RGB"),
        ("a.png", "RGBA"),
        ("a.tif", "CMYK"),
        ("a.bmp", "RGB"),
    ],
)
def test_formats_give_the_same_picture(tmp_path, name, mode):
    PHOTO.convert(mode).save(tmp_path / name, quality=95) if name != "a.tif" else PHOTO.convert(mode).save(
        tmp_path / name
    )
    assert difference(load_photo(tmp_path / name), PICTURE) < 3


@pytest.mark.parametrize(
    ("orientation", "stored"), [(3, "ROTATE_180"), (6, "ROTATE_90"), (8, "ROTATE_270"), (5, "TRANSPOSE")]
)
@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif"])
def test_photos_are_turned_upright(tmp_path, orientation, stored, name):
    exif = Image.Exif()
    exif[0x0112] = orientation
    PHOTO.transpose(Image.Transpose[stored]).save(tmp_path / name, exif=exif)
    assert difference(load_photo(tmp_path / name), PICTURE) < 4


@pytest.mark.parametrize("gain", [1, 16, 257])
def test_grey_of_any_depth_keeps_its_tones(tmp_path, gain):
    grey = cv2.convertScaleAbs(GREY, alpha=255 / GREY.max())
    cv2.imwrite(str(tmp_path / "a.png"), grey if gain == 1 else grey.astype(np.uint16) * gain)
    assert difference(load_photo(tmp_path / "a.png"), cv2.merge([grey] * 3)) < 1


def test_sixteen_bit_colour_keeps_its_tones(tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), PICTURE.astype(np.uint16) * 257)
    assert difference(load_photo(tmp_path / "a.png"), PICTURE) < 1


def test_what_is_transparent_is_not_read(tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), np.dstack([PICTURE, GREY * 0]))
    assert (load_photo(tmp_path / "a.png") == BACKDROP).all()


def png_header(width, height):
    chunks = (b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0), b"IDAT")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


def encoded(ending):
    return cv2.imencode(ending, PICTURE)[1].tobytes()


BAD = {
    "empty": (b"", "is empty"),
    "text": (b"Dear diary, today I threw six ones.", "not a JPEG"),
    "half a jpeg": (encoded(".jpg")[:2000], "cut off"),
    "a jpeg's start": (encoded(".jpg")[:30], "cut off"),
    "half a png": (encoded(".png")[:9000], "cut off"),
    "half a webp": (encoded(".webp")[:900], "cut off"),
    "heic": (b"\0\0\0\x18ftypheic\0\0\0\0", "export it as JPEG"),
    "101 megapixels": (png_header(10_100, 10_000), "more than 100 megapixels"),
    "2500 megapixels": (png_header(50_000, 50_000), "more than 100 megapixels"),
}


@pytest.mark.parametrize("kind", BAD)
def test_a_bad_file_is_named_with_its_cause(tmp_path, kind):
    content, cause = BAD[kind]
    (tmp_path / "bad.jpg").write_bytes(content)
    with pytest.raises(ZonkError, match=rf"bad\.jpg: .*{cause}"):
        load_photo(tmp_path / "bad.jpg")


@pytest.mark.parametrize(("name", "read_width"), [("a.jpg", 480), ("a.png", 960)])
@pytest.mark.parametrize("die_px", [96, None])
def test_a_huge_jpeg_is_read_halved_and_reported_in_its_own_pixels(tmp_path, monkeypatch, name, read_width, die_px):
    monkeypatch.setattr("vision.recordings.photos.HALVED_FROM_PIXELS", 500_000)
    picture, dice = throw(size=(960, 720), die_px=96)
    cv2.imwrite(str(tmp_path / name), picture)

    def read(image, die_px):
        assert image.shape[1] == read_width
        return read_dice(image, die_px)

    reading = read_photo(tmp_path / name, read, die_px)
    assert reading.die_px == pytest.approx(96, rel=0.1)
    found = sorted((die.value, die.x, die.y) for die in reading.dice)
    assert np.array(found) == pytest.approx(np.array([(value, x, y) for x, y, value in dice]), abs=5)
