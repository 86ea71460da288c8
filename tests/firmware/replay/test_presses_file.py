from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from firmware.replay.presses_file import parse_presses
from zonk_table.base.errors import MalformedError

WORDS = st.sampled_from(["1", "2.5", "-1", "nan", "1e999", "bank", "ZONK", "seat1", "seat9", "#", "²"]) | st.text()


@given(st.lists(st.lists(WORDS, max_size=3).map(" ".join), max_size=3).map("\n".join))
def test_any_text_gives_presses_in_order_or_is_refused(text):
    with suppress(MalformedError):
        times = [t for t, _ in parse_presses(text, "presses.txt")]
        assert times == sorted(times)
        assert all(0 <= t < float("inf") for t in times)
