"""The table follows rendered films, from the observations that the watcher once made of them.

After a change to the watcher, write the file again with `python -m tests.bench.films.score FOLDER... --pack FILE`.
"""

from copy import deepcopy
from pathlib import Path

import pytest

from tests.bench.films import stored
from tests.bench.films.faults import FALSE_Z, GRAVE, IGNORED, WRONG_PLAYER
from tests.bench.films.score import judge, kind_of, score

FILMS = stored.load(Path(__file__).with_name("films.jsonl.xz"))
# For each kind of film, what is counted, and the least share of the films that must have it.
TARGETS = {"turn": ("clean", 0.97), "slip": ("clean", 0.95), "game": ("sheets", 0.95)}


def test_the_stored_films_are_followed_with_no_grave_fault():
    for kind, tally in score(FILMS).items():
        good, share = TARGETS[kind]
        assert {fault: tally[fault] for fault in GRAVE if tally[fault]} == {}
        assert tally[good] >= share * tally["films"]


def deny_the_z(truth):
    truth["turns"][0]["entry"] = 100


def swap_the_last_thrower(truth):
    truth["throws"][-1]["player"] = 0


def add_an_unseen_throw(truth):
    truth["throws"].append(truth["throws"][-1] | {"thrown_s": 900, "rest_s": 901})


@pytest.mark.parametrize(
    ("change", "fault"), [(deny_the_z, FALSE_Z), (swap_the_last_thrower, WRONG_PLAYER), (add_an_unseen_throw, IGNORED)]
)
def test_the_scorer_finds_each_grave_fault_when_the_truth_is_changed(change, fault):
    with_a_z = (film for film in FILMS if kind_of(film) == "slip" and film.truth["sheet"][0] == ["Z"])
    film = deepcopy(next(film for film in with_a_z if judge(film).clean))
    change(film.truth)
    assert [found.kind for found in judge(film).faults] == [fault]
