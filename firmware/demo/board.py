"""The far side of the mock pins: fingers on the buttons, and eyes on the lamps."""

from gpiozero.pins.mock import MockFactory, MockPWMPin

from firmware.panel.pins import DEFAULT_PINS, LAMPS


class Board:
    def __init__(self) -> None:
        self.factory = MockFactory(pin_class=MockPWMPin)

    def press(self, button: str) -> None:
        pin = self.factory.pin(DEFAULT_PINS[f"{button}_button"])
        pin.drive_low()
        pin.drive_high()

    def lit(self) -> list[str]:
        pins = {lamp: self.factory.pin(DEFAULT_PINS[f"{lamp}_lamp"]) for lamp in LAMPS}
        for pin in pins.values():
            pin.clear_states()  # a mock pin remembers every change, and these blink for hours
        return [lamp for lamp, pin in pins.items() if pin.state]
