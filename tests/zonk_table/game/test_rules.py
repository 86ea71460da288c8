import pytest

from zonk_table.base.errors import MalformedError
from zonk_table.game.rules import PRESETS, load_rules, parse_rules


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_survives_being_written_out(name):
    assert parse_rules(PRESETS[name].to_json()).preset == name


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"strait": 1500}, "did you mean straight"),
        ({"preset": "yatzy"}, "yatzy"),
        ({"dice": 7}, "dice"),
        ({"dice": True}, "dice"),
        ({"straight": 1510}, "straight"),
        ({"keeping": "some"}, "keeping"),
        ({"odds": "no"}, "odds"),
        ({"wrong_challenges": "many"}, "wrong_challenges"),
        ({"dice": 5, "three_pairs": 1500}, "three_pairs needs dice"),
        ({"dice": 5, "two_triples": 1500}, "two_triples needs dice"),
        ({"four_and_pair": True}, "four_and_pair"),
        ({"alike": "fixed"}, "alike_points"),
        ({"alike_points": [1000, 2000, 3000]}, "alike_points"),
        ({"target": 20_000}, "second_target"),
        ({"target": 500, "on_board": 1000}, "on_board"),
        ({"target": 500, "least_bank": 1000}, "least_bank"),
    ],
)
def test_a_bad_option_is_refused_by_name(options, named):
    with pytest.raises(MalformedError, match=named):
        parse_rules(options)


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"straight": 1510}, "rule.straight"),
        ({"alike": "fixed", "alike_points": [1000, 0, 3000]}, "rule.alike_points"),
        ({"alike": "fixed", "alike_points": [1000]}, "rule.alike_points"),
        ({"target": 20_000}, "rule.second_target"),
    ],
)
def test_an_error_tells_the_page_which_option_is_at_fault(options, code):
    with pytest.raises(MalformedError) as caught:
        parse_rules(options)
    assert caught.value.code == code


def test_a_preset_gives_way_to_the_options_laid_over_it():
    rules = parse_rules({"preset": "farkle", "dice": 5, "alike": "double"})
    assert (rules.three_pairs, rules.four_and_pair, rules.alike_points, rules.on_board) == (0, False, (), 500)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_rules_file_as_windows_saves_it(tmp_path, encoding):
    path = tmp_path / "hus regler.toml"
    path.write_bytes('# blåbær\r\npreset = "zilch"\r\ntarget = 5_000\r\n'.encode(encoding))
    assert load_rules(str(path)) == parse_rules({"preset": "zilch", "target": 5000})


def test_a_bad_rules_file_is_named(tmp_path):
    (path := tmp_path / "house.toml").write_text("dice = ")
    with pytest.raises(MalformedError, match=r"house\.toml is not valid TOML"):
        load_rules(str(path))


def test_a_request_never_names_a_file(tmp_path):
    (path := tmp_path / "house.toml").write_text("dice = 5")
    with pytest.raises(MalformedError, match="no preset"):
        parse_rules(str(path))
