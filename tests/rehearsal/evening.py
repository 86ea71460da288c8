"""Runs as root in the virtual machine, and spends an evening at the installed table. Prints each step that passed."""

import json
import subprocess
import time
import traceback
import urllib.request
from pathlib import Path

BANK_BUTTON, BANK_LAMP = 5, 17
SETTINGS = Path("/etc/zonk-table/settings.toml")


def run(command):
    return subprocess.run(command, shell=True, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def ask(path, body=None):
    headers = {"Authorization": f"Bearer {Path('/rehearsal/token').read_text().strip()}"}
    request = urllib.request.Request(f"http://127.0.0.1{path}", None if body is None else body.encode(), headers)
    with urllib.request.urlopen(request, timeout=120) as answer:
        return json.load(answer)


def until(what, condition, seconds=30, every_s=0.5):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"It never happened: {what}"
        time.sleep(every_s)
    print("OK", what)


def pin(number):
    return next(Path("/sys/devices/platform").glob(f"gpio-sim.*/gpiochip*/sim_gpio{number}"))


def service(field):
    return run(f"systemctl show --value --property {field} zonk-table")


def score():
    return ask("/api/game")["players"][0]["score"]


def play():
    until("systemd starts the table", lambda: service("ActiveState") == "active", 120)
    ask("/api/games", '{"players": ["Ada", "Bo"], "first": 0}')
    until("the camera's throw is counted", lambda: ask("/api/game")["throw"], 60)
    assert (dice := ask("/api/game")["throw"]["dice"]) == [1, 2, 3, 3, 5, 6], dice
    until("the BANK lamp's pin goes high", lambda: (pin(BANK_LAMP) / "value").read_text() == "1\n")
    (pin(BANK_BUTTON) / "pull").write_text("pull-down")
    time.sleep(0.3)
    (pin(BANK_BUTTON) / "pull").write_text("pull-up")
    until("the BANK button's pin banks 150", lambda: score() == 150)
    findings = ask("/ui/table/self-test", "{}")
    print(*("   {status} {name}: {text}".format(**finding) for finding in findings), sep="\n")
    assert not any(finding["status"] == "FAIL" for finding in findings)
    assert service("NRestarts") == "0"


def stop_and_hang():
    SETTINGS.write_text('camera = "none"\n' + SETTINGS.read_text())  # emulating it is what takes the time
    run("systemctl stop zonk-table")
    until("the table stops cleanly with its camera open", lambda: service("Result") == "success", 0)
    run("systemctl start zonk-table")
    run(f"kill -STOP {service('MainPID')}")
    until("the watchdog restarts a table that hangs", lambda: service("NRestarts") == "1", 90, 5)
    until("the score is kept", lambda: service("ActiveState") == "active" and score() == 150, 60, 2)


def join_the_hotspot():
    until("the hotspot starts", lambda: "\nactivated\n" in Path("/run/zonk-hotspot/status").read_text(), 240, 5)
    card = ask("/ui/table/hotspot")
    Path("/run/phone.conf").write_text('network={{\nssid="{name}"\npsk="{password}"\n}}\n'.format(**card))
    Path("/run/lease").write_text('#!/bin/sh\n[ "$1" != bound ] || ip address add "$ip/$mask" dev wlan1\n')
    run("chmod +x /run/lease && ip netns add phone && iw phy phy1 set netns name phone")
    phone = "ip netns exec phone"
    run(f"{phone} wpa_supplicant -B -i wlan1 -c /run/phone.conf")
    run(f"{phone} busybox udhcpc --quit --now --retries 20 --interface wlan1 --script /run/lease")
    game = json.loads(run(f"{phone} busybox wget -q -O - {card['url']}/api/game"))
    until("a phone joins with the card's password, and sees the game", lambda: game["players"][0]["score"] == 150, 0)
    refusal = run(f"! {phone} busybox wget -q -O - {card['url']}/ui/table/hotspot 2>&1")
    until("that phone is not paired, and gets no card", lambda: "401" in refusal, 0)
    refusal = run("! runuser -u nobody cat /run/zonk-hotspot/status 2>&1")
    until("other users cannot read the password", lambda: "Permission denied" in refusal, 0)


def break_the_hotspot():
    def says(words):
        return lambda: ask("/ui/table")["has_hotspot"] and words in ask("/ui/table/hotspot")["problem"]

    run("rm /usr/sbin/dnsmasq && nmcli connection down zonk-hotspot && systemctl restart zonk-hotspot")
    until("a hotspot without dnsmasq gives NetworkManager's reason", says("NetworkManager said"), 180, 5)
    print("  ", ask("/ui/table/hotspot")["problem"])
    run("nmcli radio wifi off && systemctl restart zonk-hotspot")
    until("a radio that is off, with no country, asks for one", says("--country"), 30, 2)


try:
    play()
    stop_and_hang()
    join_the_hotspot()
    break_the_hotspot()
    print("Asking the table to shut down.")
    ask("/ui/table/shutdown", "{}")
except Exception:
    print(run("journalctl --no-pager --output short-monotonic -u 'zonk-*' -u pi-devices -u NetworkManager"))
    print("FAILED", traceback.format_exc())
    raise
