import json
import shutil

import cv2
import pytest
from click.testing import CliRunner
from PIL import Image

from firmware.commands.check import check
from firmware.commands.read import read
from tests.vision.drawn import cloth, throw
from tests.vision.test_recorded import RENDERED
from zonk_table.base.errors import MalformedError, ZonkError

PICTURE, DICE = throw((1, 5, 6))
WORDS = ["one", "two", "three", "four", "five", "six"]
ALL_RIGHT = "1 of 1 pictures right (100.0%), 0 wrong, 0 unsure, 0 sure but wrong; 3 of 3 dice right\n"


def run(command, *arguments):
    return CliRunner().invoke(command, [str(argument) for argument in arguments], catch_exceptions=False)


def boxes(classes):
    return "".join(f"{classes[value - 1]} {x / 480} {y / 360} {64 / 480} {64 / 360}\n" for x, y, value in DICE)


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            (folder / name).write_text(content, encoding="utf-8")
        else:
            cv2.imwrite(str(folder / name), content)


IN_ORDER, ALPHABETICAL = boxes(range(6)), boxes([sorted(WORDS).index(word) for word in WORDS])
OUTLINES = "".join(
    f"{value - 1} "
    + " ".join(f"{(x + dx) / 480} {(y + dy) / 360}" for dx, dy in [(-32, 0), (0, -32), (32, 0), (0, 32)])
    + "\n"
    for x, y, value in DICE
)
EXPORTS = {
    "Roboflow": {
        "data.yaml": f"names: {sorted(WORDS)}",
        "test/images/a.rf.1.jpg": PICTURE,
        "test/labels/a.rf.1.txt": ALPHABETICAL,
    },
    "outlines": {
        "data.yaml": "names: [d6_1, d6_2, d6_3, d6_4, d6_5, d6_6]",
        "images/a.jpg": PICTURE,
        "labels/a.txt": OUTLINES,
    },
    "CVAT": {
        "obj.names": "1\n2\n3\n4\n5\n6\n",
        "train.txt": "data/obj/a.png",
        "obj/a.png": PICTURE,
        "obj/a.txt": IN_ORDER,
    },
    "CVAT for Ultralytics": {
        "data.yaml": "names:\n" + "".join(f"  {n}: {n}\n" for n in range(6)),
        "images/train/a.jpg": PICTURE,
        "labels/train/a.txt": IN_ORDER,
    },
    "LabelImg": {
        "classes.txt": "\ufeffdog\r\nhand\r\nSix\r\nFive\r\nOne\r\n",
        "a.JPG": PICTURE,
        "a.txt": boxes([4, 0, 0, 0, 3, 2]) + "1 0.5 0.9 0.3 0.1\r\n\r\n",
    },
    "names without values": {
        "labels/classes.txt": "a\nb\nc\nd\ne\nf",
        "images/a.jpg": PICTURE,
        "labels/a.txt": IN_ORDER,
    },
}


@pytest.mark.parametrize("export", EXPORTS)
def test_yolo_exports_are_checked(tmp_path, export):
    write(tmp_path, EXPORTS[export])
    result = run(check, tmp_path)
    assert (result.exit_code, result.stdout) == (0, ALL_RIGHT)


def test_one_part_of_an_export_is_checked_with_the_names_of_the_whole(tmp_path):
    write(tmp_path, EXPORTS["Roboflow"])
    assert run(check, tmp_path / "test").stdout == run(check, tmp_path / "test" / "images").stdout == ALL_RIGHT


def test_boxes_are_in_the_upright_picture(tmp_path):
    write(tmp_path, {"classes.txt": "\n".join(WORDS), "a.txt": IN_ORDER})
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(PICTURE[..., ::-1]).transpose(Image.Transpose.ROTATE_90).save(tmp_path / "a.jpg", exif=exif)
    assert run(check, tmp_path).stdout == ALL_RIGHT


def test_a_bad_picture_or_label_is_named_and_the_others_are_checked(tmp_path):
    write(tmp_path, EXPORTS["CVAT"] | {"b.jpg": "text", "b.txt": "", "c.jpg": PICTURE, "c.txt": "0 120 90 64 64"})
    write(
        tmp_path, {"d.jpg": PICTURE, "empty.jpg": cloth(), "empty.txt": "", "e.jpg": PICTURE, "e.txt": "9 .5 .5 .1 .1"}
    )
    result = run(check, tmp_path)
    assert result.exit_code == 1
    assert all(cause in result.stderr for cause in ("b.jpg: this is not", "c.txt, line 1: expected", "class 9 is not"))
    assert result.stdout.startswith("Left out: 3 that could not be read\nLeft out: 1 with no label\n2 of 2 pictures")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "has no labels.*--labels"),
        ({"a.txt": IN_ORDER}, "Add a classes.txt"),
        ({"a.txt": IN_ORDER, "data.yaml": "names: [d6]"}, "must name each class by a die's value"),
        ({"a.txt": IN_ORDER, "data.yaml": "nc: 6"}, "must have `names`"),
        ({"a.txt": IN_ORDER, "data.yaml": "names: ["}, "not valid YAML"),
    ],
)
def test_a_folder_that_cannot_be_checked_says_why(tmp_path, files, cause):
    write(tmp_path, {"a.jpg": PICTURE} | files)
    with pytest.raises(MalformedError, match=cause):
        run(check, tmp_path)


def test_only_wrong_pictures_are_named_and_the_sheet_shows_them_first(tmp_path):
    folder = shutil.copytree(RENDERED, tmp_path / "<b>")
    labels = json.loads((folder / "labels.json").read_text())
    dice = labels["rendered-4.jpg"]["dice"]
    read_values = " ".join(sorted(str(value) for *_, value in dice))
    dice[:] = dice[:1]
    (folder / "labels.json").write_text(json.dumps(labels))
    result = run(check, folder, "--html", tmp_path / "sheet.html")
    wrong, drafts, totals = result.stdout.splitlines()
    assert (result.exit_code, wrong) == (1, f"{folder / 'rendered-4.jpg'}: expected {dice[0][2]}, read {read_values}")
    assert drafts.startswith("5 of 6 labels are the reader's own") and totals.startswith("5 of 6 pictures right")
    sheet = (tmp_path / "sheet.html").read_text()
    assert sheet.count("<img") == 6 and sheet.index("rendered-4") < sheet.index("rendered-1") and "&lt;b&gt;" in sheet


def test_drafted_labels_are_never_overwritten(tmp_path):
    write(tmp_path, {"første/a.jpg": PICTURE, "empty.png": cloth()})
    assert "Drafted" in run(read, tmp_path, "--labels").stderr
    drafted = (tmp_path / "labels.json").read_bytes()
    with pytest.raises(ZonkError, match="never overwritten"):
        run(read, tmp_path, "--labels")
    assert (tmp_path / "labels.json").read_bytes() == drafted
    assert run(read, tmp_path / "empty.png", "--labels").exit_code == 2


def test_a_draft_gives_no_accuracy_until_somebody_has_checked_it(tmp_path):
    write(tmp_path, {"a.jpg": PICTURE})
    run(read, tmp_path, "--labels")
    draft = (tmp_path / "labels.json").read_text()
    as_released = draft.replace(', "checked": false', "")
    assert as_released != draft
    for labels in (draft, as_released):
        write(tmp_path, {"labels.json": labels})
        result = run(check, tmp_path)
        assert result.exit_code == 0 and "nobody has corrected" in result.stdout and "%" not in result.stdout
    write(tmp_path, {"labels.json": draft.replace('"checked": false', '"checked": true')})
    assert run(check, tmp_path).stdout == ALL_RIGHT


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jpg", "a.jpg 6 1 5"),
        ("throw 2 (1).JPG", "\ufeff# Mine\r\n\r\n throw 2 (1).JPG\t1  5 6 # dim \r\n"),
        ("#1, a.png.jpg", '"#1, a.png.jpg",1,5,6\n,,,\n'),
        ("ga\u030ar/a.jpg", ".\\g\u00e5r\\a.jpg: 1 5 6\n"),
    ],
)
def test_typed_labels_are_checked_ahead_of_a_draft(tmp_path, name, text):
    write(tmp_path, {name: PICTURE, "labels.txt": text, "labels.json": "{}"})
    result = run(check, tmp_path)
    assert (result.exit_code, result.stdout) == (0, ALL_RIGHT)


def test_typed_labels_name_what_is_wrong_missing_unlisted_or_mistyped(tmp_path):
    write(tmp_path, {f"{name}.jpg": PICTURE for name in "abcd"} | {"empty.jpg": PICTURE * 0 + 90})
    write(tmp_path, {"labels.txt": "a.jpg 1 5\nempty.jpg\nb.jpg 1 5 7\ngone.jpg 1\na.jpg 2\nc.jpg 156\n1 5 6\n"})
    result = run(check, tmp_path)
    assert result.exit_code == 1
    assert result.stdout.splitlines() == [
        f"{tmp_path / 'a.jpg'}: expected 1 5, read 1 5 6",
        "Left out: 5 that could not be read",
        "Left out: 1 with no label",
        "1 of 2 pictures right (50.0%), 1 wrong, 0 unsure, 1 sure but wrong; 2 of 2 dice right",
    ]
    causes = ["3: expected", "4: gone.jpg is not in", "5: a.jpg is listed twice", "6: expected", "7: expected"]
    assert all(f"line {cause}" in result.stderr for cause in causes) and "d.jpg has no label" in result.stderr


def test_a_yolo_export_may_have_a_labels_txt_of_its_own(tmp_path):
    write(tmp_path, EXPORTS["CVAT"] | {"labels.txt": "\n".join(WORDS)})
    assert run(check, tmp_path).stdout == ALL_RIGHT
