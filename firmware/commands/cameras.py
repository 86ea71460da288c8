"""`zonk cameras`: which cameras there are, and what to call them."""

import click

from firmware.cameras.search import find_cameras
from firmware.cameras.usb import number_of

NONE_FOUND = (
    "No camera opens. Plug one in, and close whatever uses it, such as a running table. "
    "For a phone on the network, give --camera its http:// or rtsp:// address."
)


@click.command()
def cameras() -> None:
    """List the cameras that open.

    Each line starts with the value to give --camera. A camera that another program is using does not open.
    """
    found = False
    for camera in find_cameras():
        found = True
        also = f", just now also usb:{number_of(camera.name)}" if camera.name.startswith("/") else ""
        click.echo("{}  {}, {}x{}{}".format(camera.name, camera.model, *camera.size, also))
    if not found:
        click.echo(NONE_FOUND, err=True)
