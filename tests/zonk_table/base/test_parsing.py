from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

import pytest
from msgspec import Meta, Struct

from zonk_table.base.errors import MalformedError
from zonk_table.base.parsing import parse


class Lamp(Struct, forbid_unknown_fields=True):
    pin: Annotated[int, Meta(ge=2, le=27)]
    colour: Annotated[str, Meta(pattern="^[a-z]+$", description="a colour's name")] = "red"


@dataclass
class Panel:
    size: tuple[int, int] = (1, 1)
    lamps: Annotated[list[Lamp], Meta(max_length=2)] = field(default_factory=list)
    mode: Literal["off", "on"] | None = None
    gain: Annotated[float, Meta(gt=0)] = 1.0
    folder: Path = Path()

    def __post_init__(self):
        if self.mode == "on" and not self.lamps:
            raise MalformedError("mode needs a lamp.", "no_lamp")


def panel(data):
    return parse(data, Panel, subject="The panel", convert=lambda kind, text: kind(text))


def test_good_data_becomes_the_type():
    given = {"size": [3, 4], "lamps": [{"pin": 5}], "gain": 2, "folder": "games"}
    assert panel(given) == Panel((3, 4), [Lamp(5)], gain=2.0, folder=Path("games"))


@pytest.mark.parametrize(
    ("data", "sentence"),
    [
        ([], "The panel must be an object, not []."),
        ({"lamps": [{"pni": 5}]}, "There is no field 'pni'; did you mean pin?"),
        ({"lamps": [{"zzz": 1}]}, "There is no field 'zzz'; choose from pin, colour."),
        ({"lamps": [{"pin": 5}, {"pin": True}]}, "lamps[1].pin must be a whole number from 2 to 27, not True."),
        ({"lamps": [{}]}, "lamps[0].pin is missing; it must be a whole number from 2 to 27."),
        ({"lamps": [{"pin": 5, "colour": "7"}]}, "lamps[0].colour must be a colour's name, not '7'."),
        ({"lamps": 3}, "lamps must be a list of at most 2 values, not 3."),
        ({"size": [1]}, "size must be a list of 2 values, not [1]."),
        ({"mode": "dim"}, "mode must be one of off, on, not 'dim'."),
        ({"mode": "\ud800"}, "The panel has a character that cannot be read."),
        ({"gain": float("nan")}, "gain must be a number above 0, not nan."),
        ({"folder": 3}, "folder must be text, not 3."),
        ({"mode": "on"}, "mode needs a lamp."),
    ],
)
def test_an_error_names_the_field_and_what_it_takes(data, sentence):
    with pytest.raises(MalformedError) as caught:
        panel(data)
    assert str(caught.value) == sentence


def test_an_error_says_which_field_is_at_fault():
    with pytest.raises(MalformedError) as caught:
        panel({"lamps": [{"pin": 40}]})
    assert (caught.value.code, caught.value.field) == ("bad_field", "lamps.pin")


def test_unknown_keys_are_passed_over():
    assert panel({"note": "mine"}) == Panel()
