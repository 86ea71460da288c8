"""Folders in the YOLO format, as Roboflow, CVAT and LabelImg export them: a text file of boxes for each picture."""

import math
import re
import statistics
from pathlib import Path

import yaml

from vision.recordings.photos import upright_size
from vision.recordings.recording import LabelledPhoto
from zonk_table.base.errors import MalformedError
from zonk_table.base.textfiles import read_text

NAME_FILES = ("data.yaml", "data.yml", "dataset.yaml", "obj.names", "classes.txt", "_darknet.labels")
BOX_IN_DIE_WIDTHS = 1.3
"""A box round a whole die is wider than its edge, as the die is turned and shows its sides."""
_WORDS = {word: value for value, word in enumerate(("zero", "one", "two", "three", "four", "five", "six"))}


def boxes_file(picture: Path) -> Path | None:
    """It lies beside the picture, or in the same place under `labels` as the picture has under `images`."""
    beside = picture.absolute().with_suffix(".txt")
    parts = beside.parts
    twins = [Path(*parts[:at], "labels", *parts[at + 1 :]) for at, part in enumerate(parts) if part.lower() == "images"]
    return next((path for path in (*reversed(twins), beside) if path.is_file()), None)


def names_file(folder: Path, boxes: Path) -> Path:
    """The list of the classes' names that is nearest to a file of boxes."""
    # The folder may be one part of an export, such as test/images, with the names two levels up.
    top = folder.absolute()
    for parent in boxes.parents:
        if parent.is_relative_to(top) or parent in top.parents[:2] or parent == boxes.parent:
            for name in NAME_FILES:
                if (parent / name).is_file():
                    return parent / name
    raise MalformedError(
        f"{folder} has YOLO boxes, but no data.yaml, obj.names or classes.txt that names their classes. "
        "Add a classes.txt with one name a line, such as 1 to 6."
    )


def boxed_photo(picture: Path, boxes: Path, values: dict[int, int | None]) -> LabelledPhoto:
    width, height = upright_size(picture)
    dice, sides = [], []
    for number, line in enumerate(read_text(boxes).splitlines(), 1):
        if line.strip():
            kind, x, y, across, down = _box(line, f"{boxes}, line {number}")
            if kind not in values:
                raise MalformedError(f"{boxes}, line {number}: class {kind} is not in the list of names.")
            if value := values[kind]:
                dice.append((x * width, y * height, value))
                sides.append(math.sqrt(across * width * down * height))
    die_px = statistics.median(sides) / BOX_IN_DIE_WIDTHS if sides else None
    return LabelledPhoto(picture, die_px, tuple(dice), boxed=True)


def _box(line: str, where: str) -> tuple[int, float, float, float, float]:
    """Class, centre and size. A line may end in a confidence, or give the corners of an outline in place of a box."""
    try:
        kind, *numbers = map(float, line.split())
    except ValueError:
        kind, numbers = math.nan, []
    if not kind.is_integer() or len(numbers) < 4 or not all(-0.5 <= number <= 1.5 for number in numbers):
        raise MalformedError(
            f"{where}: expected a class, then x, y, width and height as shares of the picture, "
            f"such as '2 0.5 0.5 0.1 0.1', not {line.strip()[:60]!r}."
        )
    x, y, across, down = numbers[:4]
    if len(numbers) > 5:
        xs, ys = numbers[:-1:2], numbers[1::2]
        x, y, across, down = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2, max(xs) - min(xs), max(ys) - min(ys)
    if min(across, down) <= 0:
        raise MalformedError(f"{where}: the box has no width or no height.")
    return int(kind), x, y, across, down


def class_values(path: Path) -> dict[int, int | None]:
    """None is not a die. A name gives its value by a digit or an English word; six without any are 1 to 6 in order."""
    names = _names(path)
    numbers = {kind: _number_in(name) for kind, name in names.items()}
    if set(numbers.values()) - {None} == set(range(6)):
        return {kind: None if number is None else number + 1 for kind, number in numbers.items()}
    values = {kind: number if number in range(1, 7) else None for kind, number in numbers.items()}
    if any(values.values()):
        return values
    if len(names) == 6:
        return {kind: value for value, kind in enumerate(sorted(names), 1)}
    raise MalformedError(f"{path} must name each class by a die's value, such as 3, dice_3 or three.")


def _names(path: Path) -> dict[int, str]:
    text = read_text(path)
    if path.suffix not in (".yaml", ".yml"):
        return dict(enumerate(line for line in text.splitlines() if line.strip()))
    try:
        names = yaml.safe_load(text)["names"]
        pairs = enumerate(names) if isinstance(names, list) else names.items()
        return {int(kind): str(name) for kind, name in pairs}
    except (yaml.YAMLError, RecursionError) as error:
        raise MalformedError(f"{path} is not valid YAML: {error}") from error
    except (TypeError, KeyError, AttributeError, ValueError) as error:
        raise MalformedError(f"{path} must have `names`, a list of the classes' names.") from error


def _number_in(name: str) -> int | None:
    """The last one, so that d6_4 is a 4. A bare d6 is a kind of die, and no value."""
    words = re.findall(r"[a-z]+|[0-9]{1,3}", re.sub(r"(?<![a-z])d6", "", name.lower()))
    numbers = [int(word) if word.isdigit() else _WORDS[word] for word in words if word.isdigit() or word in _WORDS]
    return numbers[-1] if numbers else None
