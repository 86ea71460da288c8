import cv2
import pytest
from click.testing import CliRunner
from PIL import Image

from firmware.cameras.containers import is_cut_off
from firmware.commands.read import read
from tests.vision.drawn import cloth, throw

CODECS = {".mp4": "mp4v", ".3gp": "mp4v", ".avi": "MJPG", ".mkv": "MJPG", ".wmv": "WMV2", ".ts": "mpg2", ".gif": None}
SIZE = (352, 288)


def film(path):
    """Three dice slide in from the left, and then rest."""
    dice = throw((2, 5, 6), size=SIZE, die_px=40)[0]
    frames = [cloth(SIZE)] * 5
    for shift in range(-300, 1, 60):
        frames += [frames[0].copy()]
        frames[-1][:, : SIZE[0] + shift] = dice[:, -shift:]
    frames += [dice] * 50
    if path.suffix == ".gif":
        pictures = [Image.fromarray(frame[..., ::-1]) for frame in frames[:25]]
        for number, picture in enumerate(pictures):  # Pillow would merge frames that are the same
            picture.putpixel((number, 0), (255, 255, 255))
        pictures[0].save(path, save_all=True, append_images=pictures[1:], duration=70)
        return path
    writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*CODECS[path.suffix]), 25, SIZE)
    for frame in frames:
        writer.write(frame)
    writer.release()
    return path


@pytest.mark.parametrize("ending", CODECS)
def test_each_container_is_read_as_a_video_and_its_cut_is_noticed(tmp_path, ending):
    path = film(tmp_path / f"throw{ending}")
    result = CliRunner().invoke(read, [str(tmp_path), "--die-px", "40"], catch_exceptions=False)
    assert (result.exit_code, result.stdout.rpartition(" s: ")[2]) == (0, "2 5 6\n")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 4 // 5 | 1])
    assert is_cut_off(path)


def test_a_cut_off_video_gives_its_rests_names_the_cut_and_fails(tmp_path):
    path = film(tmp_path / "throw.avi")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 4 // 5])
    result = CliRunner().invoke(read, [str(path), "--die-px", "40"], catch_exceptions=False)
    assert result.exit_code == 1 and result.stdout.endswith(": 2 5 6\n")
    assert "throw.avi is cut off at " in result.stderr


def test_what_a_phone_appends_to_a_video_is_no_cut(tmp_path):
    path = film(tmp_path / "throw.mp4")
    path.write_bytes(path.read_bytes() + b"a trailer of the maker's own")
    assert not is_cut_off(path)
