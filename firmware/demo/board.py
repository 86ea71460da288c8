"""Mock pins, on which buttons can be pressed and lamps read."""

from gpiozero.pins.mock import MockFactory, MockPWMPin

from firmware.panel.pins import DEFAULT_PINS, LAMPS


class Board:
    def __init__(self) -> None:
        self.factory = MockFactory(pin_class=MockPWMPin)

    def down(self, button: str) -> None:
        self.factory.pin(DEFAULT_PINS[f"{button}_button"]).drive_low()

    def up(self, button: str) -> None:
        self.factory.pin(DEFAULT_PINS[f"{button}_button"]).drive_high()

    def lit(self) -> list[str]:
        pins = {lamp: self.factory.pin(DEFAULT_PINS[f"{lamp}_lamp"]) for lamp in LAMPS}
        for pin in pins.values():
            pin.clear_states()  # a mock pin remembers every change, and these blink for hours
        return [lamp for lamp, pin in pins.items() if pin.state]
