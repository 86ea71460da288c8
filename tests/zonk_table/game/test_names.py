import pytest

from zonk_table.base.errors import MalformedError
from zonk_table.game.names import checked_name, name_key


@pytest.mark.parametrize(
    "spellings",
    [
        ["Mary Ann", "mary  ann", "Mary\u00a0Ann", "MaryAnn", "Mary\u3000Ann"],
        ["O'Neil", "O\u2019Neil", "O\u2018Neil", "O`Neil", "O\u00b4Neil", "O\u02bcNeil"],
        ["Kari", "Ka\u200bri", "\u200eKari", "Kari\ufe0f", "Ka\u00adri", "\ufeffKari\u2060", "Kari\u3164"],
        ["Åse", "A\u030ase", "A\u200b\u030ase", "ÅSE"],
    ],
)
def test_spellings_of_one_name_are_one_person(spellings):
    assert len({name_key(checked_name(name)) for name in spellings}) == 1


def test_different_names_are_different_people():
    names = ["Åse", "Ase", "O'Neil", "ONeil", "Seat 1", "Seat 2", "Ярослав", "🎲", "🎯"]
    assert len(set(map(name_key, names))) == len(names)


@pytest.mark.parametrize("name", ["\u200b", "\u3164", "\u2800 \u2800", "\u200d\ufe0f", "\u202e", "\u0301", " \u00a0"])
def test_an_invisible_name_is_refused(name):
    with pytest.raises(MalformedError) as caught:
        checked_name(name)
    assert caught.value.code == "bad_name"


def test_a_name_is_kept_as_it_was_typed():
    assert checked_name(" 👩\u200d🚀 O\u2019Neil ") == "👩\u200d🚀 O\u2019Neil"
