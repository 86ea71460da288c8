"""Opens the Pi's real pins. Only lgpio serves a Pi 5, and naming it keeps gpiozero from falling back in silence."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from zonk_table.base.errors import ZonkError

# The header's chip has been number 0, 4 and 15 on a Pi 5, depending on the kernel. Its label has never changed.
HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2")
CHIP_NUMBERS = range(64)


class PanelError(ZonkError):
    """The GPIO pins cannot be used."""


def pi_factory() -> Any:
    """A gpiozero pin factory for the 40-pin header."""
    try:
        with _writable_working_folder():  # importing lgpio makes a pipe there
            import lgpio
            from gpiozero.pins.lgpio import LGPIOFactory, LGPIOPin

        class HeaderFactory(LGPIOFactory):  # type: ignore[misc]
            def __init__(self, chip: int) -> None:
                # LGPIOFactory's own __init__ is skipped, because in gpiozero 2.0.1 it ignores the chip it is given.
                super(LGPIOFactory, self).__init__()
                self._get_revision()  # fails here, and not at the first pin, on a computer that is no Pi
                self._handle, self._chip, self.pin_class = lgpio.gpiochip_open(chip), chip, LGPIOPin

        return HeaderFactory(_header_chip(lgpio))
    except ImportError as error:
        raise PanelError(
            "The software for the pins (lgpio) is missing; run the installer on a Pi, or else set gpio to none."
        ) from error
    except Exception as error:  # lgpio's own error type cannot be named without importing it
        raise PanelError(
            f"The GPIO pins cannot be opened ({error}); this needs a Pi, and a user in the group gpio."
        ) from error


def _header_chip(lgpio: Any) -> int:
    labels = []
    for number in CHIP_NUMBERS:
        with suppress(lgpio.error):
            handle = lgpio.gpiochip_open(number)
            try:
                *_, label = lgpio.gpio_get_chip_info(handle)
            finally:
                lgpio.gpiochip_close(handle)
            if label.startswith(HEADER_LABELS):
                return number
            labels.append(label)
    raise LookupError(f"the header is none of the chips {', '.join(labels)}" if labels else "no GPIO chip opens")


@contextmanager
def _writable_working_folder() -> Iterator[None]:
    if os.access(".", os.W_OK | os.X_OK):
        yield
        return
    before = Path.cwd()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        try:
            yield
        finally:
            try:
                os.chdir(before)
            except PermissionError:  # another user's home, after sudo: no relative path worked there either
                os.chdir("/")
