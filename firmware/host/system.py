"""The computer that the table runs on: what it is, its address, systemd and the power switch."""

import ctypes
import ipaddress
import logging
import os
import platform
import socket
import subprocess
from pathlib import Path

import ifaddr

from zonk_table.base.errors import ZonkError

MODEL_FILE = Path("/proc/device-tree/model")
WIFI = ("wl", "wi-fi")
WIRED = ("en", "eth")
M_ARENA_MAX = -8  # from glibc's malloc.h

log = logging.getLogger(__name__)


def is_pi() -> bool:
    try:
        return MODEL_FILE.read_bytes().startswith(b"Raspberry Pi")
    except OSError:
        return False


def notify(state: str) -> None:
    """Tell systemd READY=1, WATCHDOG=1 or STOPPING=1. Does nothing outside a service."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        try:
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
                channel.setblocking(False)
                channel.sendto(state.encode(), "\0" + address[1:] if address.startswith("@") else address)
        except OSError as error:
            log.warning("systemd could not be told %s: %s", state, error)


def use_one_heap() -> None:
    """Call this before starting threads. Otherwise glibc gives each a heap, which keeps the room of freed pictures."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def power_off() -> None:
    """Ask logind to shut down. The installer's polkit rule lets the service do this, and nothing more."""
    command = ["systemctl", "--no-ask-password", "poweroff"]
    try:
        result = subprocess.run(command, capture_output=True, text=True, timeout=10, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ZonkError(f"The computer could not be shut down ({error}).") from error
    if result.returncode:
        cause = result.stderr.strip().partition("\n")[0].rstrip(".") or f"status {result.returncode}"
        raise ZonkError(f"The computer could not be shut down ({cause}).")


def lan_address() -> str | None:
    """The IPv4 address that phones are likeliest to reach, or None without a network.

    It is read from the interfaces and not from a route, which a lone hotspot does not have.
    """
    found = []
    for adapter in ifaddr.get_adapters():
        for ip in adapter.ips:
            if isinstance(ip.ip, str):
                address, name = ipaddress.IPv4Address(ip.ip), ip.nice_name.lower()
                if not (address.is_loopback or address.is_link_local):
                    found.append(((not name.startswith(WIFI), not name.startswith(WIRED)), ip.ip))
    return min(found, key=lambda ranked: ranked[0])[1] if found else None
