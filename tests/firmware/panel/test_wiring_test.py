"""A phone's lamp and button test, on gpiozero's mock pins."""

from contextlib import closing
from types import SimpleNamespace

import pytest
from gpiozero.pins.mock import MockFactory, MockPWMPin

from firmware.panel.gpio import Panel
from firmware.panel.pins import DEFAULT_PINS
from firmware.panel.wiring_test import TIMEOUT_S, WiringTest
from zonk_table.base.errors import MalformedError


@pytest.fixture
def rig():
    rig = SimpleNamespace(now=0.0, played=[])
    rig.test = WiringTest(DEFAULT_PINS, lambda: rig.now)

    def play(button, down, _):
        rig.played.append((button, down))

    with (
        closing(MockFactory(pin_class=MockPWMPin)) as board,
        Panel(DEFAULT_PINS, play, pin_factory=board, wiring_test=rig.test) as rig.panel,
    ):
        rig.pins = {part: board.pin(gpio) for part, gpio in DEFAULT_PINS.items()}
        yield rig


def outputs(rig):
    """What is on after the game has asked for its BANK lamp and silence."""
    rig.panel.light({"bank"})
    rig.panel.sound(None)
    return {part for part, pin in rig.pins.items() if pin.state and not part.endswith(("button", "light"))}


def test_the_test_has_the_lamps_and_buzzer_until_its_phone_falls_silent(rig):
    rig.test.renew("seat3_lamp")
    assert outputs(rig) == {"seat3_lamp"}
    rig.test.renew("buzzer")
    assert outputs(rig) == {"buzzer"}
    rig.now += TIMEOUT_S - 1
    assert outputs(rig) == set()
    rig.now += 1
    assert outputs(rig) == {"bank_lamp"}


def test_presses_are_counted_and_do_not_play(rig):
    rig.test.renew()
    rig.pins["zonk_button"].drive_low()
    rig.pins["zonk_button"].drive_high()
    assert {part.name: part.presses for part in rig.test.renew() if part.presses} == {"zonk_button": 1}
    assert rig.played == []
    rig.test.end()
    assert not any(part.presses for part in rig.test.renew())


def test_a_press_that_spans_the_start_or_the_end_stays_whole(rig):
    rig.pins["zonk_button"].drive_low()
    rig.test.renew()
    rig.pins["zonk_button"].drive_high()
    rig.pins["bank_button"].drive_low()
    rig.test.end()
    rig.pins["bank_button"].drive_high()
    assert rig.played == [("zonk", True), ("zonk", False)]


@pytest.mark.parametrize("part", ["bank_button", "light", "seat9_lamp"])
def test_only_lamps_and_the_buzzer_can_be_switched_on(rig, part):
    with pytest.raises(MalformedError, match="Only a lamp"):
        rig.test.renew(part)
    assert not rig.test.running
