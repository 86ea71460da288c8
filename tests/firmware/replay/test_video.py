import json

import cv2

from tests.vision.footage import Scene


def test_a_cut_off_video_gives_its_offer_explained_and_then_names_the_cut(zonk, tmp_path):
    scene, path = Scene(1, (960, 600), small=True), tmp_path / "cup.avi"
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 15, (960, 600))
    for move in (scene.wait(0.3), scene.cup([1, 2, 2, 4, 5, 6]), scene.wait(2)):
        for frame in move:
            video.write(frame.full())
    video.release()
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 9 // 10])
    scene.calibration.save(tray := tmp_path / "tray.json")
    status, out, errors = zonk(
        "replay", path, "--players", "A,B", "--first", 0, "--calibration", tray, "--json", "--explain"
    )
    events = list(map(json.loads, out.splitlines()))
    types = [event["type"] for event in events]
    rest, offer = events[types.index("offer") - 1 :][:2]
    assert (rest["type"], len(rest["explanations"]), offer["dice"]) == ("rest", 2, [1, 2, 2, 4, 5, 6])
    assert (status, types[-1]) == (1, "game") and "is cut off at" in errors
