"""The Pi's shell scripts, run for real, with small scripts standing in for the commands that they call."""

import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import click
import pytest

from firmware.host import hotspot

HARDWARE = Path(__file__).parents[2] / "hardware"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the scripts are for Linux")


@pytest.fixture
def shell(tmp_path):
    """Runs a script in a home folder. Gives the result, with `calls`: what the stand-ins were called with."""
    tools, home, log = tmp_path / "bin", tmp_path / "home", tmp_path / "calls"
    tools.mkdir()
    home.mkdir()

    def run(script, *arguments, **stand_ins):
        log.write_text("")
        for name, body in stand_ins.items():
            (tool := tools / name.replace("_", "-")).write_text(f'#!/bin/bash\necho "{tool.name} $*" >>{log}\n{body}\n')
            tool.chmod(0o755)
        text = (HARDWARE / script).read_text().replace("/opt/zonk-table/current/bin", str(tools))
        environment = os.environ | {"PATH": f"{tools}:{os.environ['PATH']}"}
        command = ["bash", "-c", text.replace("/var/tmp", str(tmp_path)), script, *arguments]
        result = subprocess.run(command, cwd=home, env=environment, capture_output=True, text=True, timeout=60)
        result.calls = log.read_text().splitlines()
        return result

    run.home = home
    return run


@pytest.fixture
def zonk(shell):
    """`program` stands in for the real one. The table's user starts in a folder where nothing of ours can be found."""
    sudo = '[[ $1 != -H ]] || { shift 3; cd /proc; }; exec "$@"'
    return lambda program, *arguments: shell("zonk.sh", *arguments, zonk=program, sudo=sudo, systemctl="")


def test_a_recording_is_added_to_a_folder_in_the_users_home(shell, zonk, tmp_path):
    (folder := shell.home / "my dice").mkdir(0o750)
    (folder / "labels.json").write_text("old\n")
    program = 'echo new >>"$4/labels.json"; touch "$4/a.jpg"; echo "Saved in $4"'
    result = zonk(program, "record", "--games", "3", "my dice")
    assert (result.returncode, result.stdout, result.stderr) == (0, "Saved in my dice\n", "")
    assert ((folder / "labels.json").read_text(), (folder / "a.jpg").exists()) == ("old\nnew\n", True)
    assert (folder.stat().st_mode & 0o777, list(tmp_path.glob("zonk-*"))) == (0o750, [])


@pytest.mark.parametrize("command", ["backup", "report"])
def test_a_zip_reaches_the_users_home_and_a_failure_leaves_the_old_one(shell, zonk, command):
    assert zonk('echo games >"$2"', command, "a.zip").returncode == 0
    failed = zonk('echo half >"$2"; echo "Cannot write $2." >&2; exit 1', command, "a.zip")
    assert (failed.returncode, failed.stderr) == (1, "Cannot write a.zip.\n")
    assert [(file.name, file.read_text()) for file in shell.home.iterdir()] == [("a.zip", "games\n")]


@pytest.mark.parametrize("status", [0, 1])
def test_the_table_is_stopped_for_a_restore_and_started_again_however_it_went(shell, zonk, status):
    (shell.home / "a.zip").write_text("games")
    result = zonk(f'cat "$2" >&{1 + status}; exit {status}', "restore", "a.zip")
    assert (result.returncode, result.stdout + result.stderr) == (status, "games\n")
    steps = [call.split()[1] for call in result.calls if call.startswith(("systemctl s", "zonk"))]
    assert steps == ["stop", "restore", "start"]


@pytest.mark.parametrize("name", ["backup", "record", "report", "restore"])
def test_no_options_value_is_taken_for_the_path(name):
    options = getattr(import_module(f"firmware.commands.{name}"), name).params
    with_value = {each.opts[0] for each in options if isinstance(each, click.Option) and not each.is_flag}
    assert with_value <= set(re.search(r"(--config \|.*)\) \(\(index", (HARDWARE / "zonk.sh").read_text())[1].split())


@pytest.mark.parametrize("line", ["read a.jpg", "backup --help", "record out --data mine"])
def test_what_does_not_touch_the_tables_data_runs_as_the_user(zonk, line):
    assert zonk("", *line.split()).calls == [f"zonk {line}"]


@pytest.fixture
def keep_hotspot(shell, tmp_path, monkeypatch):
    """One round of the hotspot's script. The result's `hotspot` is what the table then reads."""
    monkeypatch.setenv("RUNTIME_DIRECTORY", str(tmp_path))
    monkeypatch.setenv("STATE_DIRECTORY", str(tmp_path))
    monkeypatch.setattr(hotspot, "STATUS_FILE", tmp_path / "status")

    def run(*, on_hotspot=False, phones=0, home_answers=False, country="NO", answers=""):
        nmcli = f"""case $* in
            {answers}
            *GENERAL.DEVICES*) echo {"wlan0" if on_hotspot else ""} ;;
            *GENERAL.STATE*) echo {"activated" if on_hotspot else ""} ;;
            *ssid*) echo Zonk Table ;;
            *psk*) echo 'pass word' ;;
            *"TYPE device") printf '%s\\n' ethernet wifi wifi-p2p ;;
            "radio wifi") echo enabled ;;
            *TYPE,AUTOCONNECT,UUID*) printf '%s\\n' 802-3-ethernet:yes:cable 802-11-wireless:{{no:own,yes:home}} ;;
            *"up uuid"*) exit {int(not home_answers)} ;;
        esac"""
        iw = f"echo country {country}: DFS; echo {'Station' * phones}"
        result = shell("zonk-hotspot.sh", nmcli=nmcli, iw=iw, nm_online=f"exit {int(not home_answers)}", sleep="exit 1")
        result.hotspot = hotspot.read_hotspot()
        return result

    return run


@pytest.mark.parametrize(
    ("on_hotspot", "phones", "home_answers", "switches"),
    [
        (False, 0, True, []),
        (False, 0, False, ["up zonk-hotspot"]),
        (True, 1, True, []),
        (True, 0, True, ["down zonk-hotspot", "up uuid home"]),
        (True, 0, False, ["down zonk-hotspot", "up uuid home", "up zonk-hotspot"]),
    ],
)
def test_the_hotspot_gives_way_to_the_home_network_but_never_drops_a_phone(
    keep_hotspot, on_hotspot, phones, home_answers, switches
):
    result = keep_hotspot(on_hotspot=on_hotspot, phones=phones, home_answers=home_answers)
    assert [call.partition("connection ")[2] for call in result.calls if " up " in call or " down " in call] == switches
    assert result.hotspot == hotspot.Hotspot("Zonk Table", "pass word", on_hotspot, "")


REFUSED = '*"up zonk-hotspot") printf "Error: No dnsmasq.\\nHint: read the journal\\n" >&2; exit 4 ;;'


@pytest.mark.parametrize(
    ("answers", "country", "cause"),
    [
        ("*) exit 8 ;;", "NO", "NetworkManager is not running"),
        ('*"TYPE device") echo ethernet ;;', "00", "No Wi-Fi radio"),
        ('"radio wifi") echo disabled ;;', "NO", "switched off"),
        ('"radio wifi") echo disabled ;;', "00", "until its country is set"),
        ("", "00", "NetworkManager said: No dnsmasq."),
    ],
)
def test_a_hotspot_that_fails_says_why(keep_hotspot, answers, country, cause):
    result = keep_hotspot(answers=REFUSED + answers, country=country)
    assert cause in result.hotspot.problem
    assert result.stderr == f"The hotspot did not start. {result.hotspot.problem}\n"
    assert ("country" in result.stderr) == ("country" in cause)


def test_a_failure_can_be_read_at_home_until_the_hotspot_has_started(keep_hotspot):
    keep_hotspot(answers=REFUSED)
    assert "No dnsmasq" in keep_hotspot(home_answers=True).hotspot.problem
    assert keep_hotspot().hotspot.problem == ""


# Every release has had these two units, the second only with the hotspot.
@pytest.mark.parametrize(
    ("units", "options", "step"),
    [
        ([], [], "enable_hotspot"),
        ([], ["--no-hotspot"], "remove_hotspot"),
        (["zonk-table"], [], "remove_hotspot"),
        (["zonk-table"], ["--hotspot"], "enable_hotspot"),
        (["zonk-table", "zonk-hotspot"], [], "enable_hotspot"),
        (["zonk-table", "zonk-hotspot"], ["--no-hotspot"], "remove_hotspot"),
    ],
)
def test_a_new_install_gets_the_hotspot_and_an_upgrade_keeps_the_choice(tmp_path, units, options, step):
    for unit in units:
        (tmp_path / f"{unit}.service").touch()
    text = (HARDWARE / "install.sh").read_text().replace("/etc/systemd/system", str(tmp_path)).replace("$EUID", "0")
    (script := tmp_path / "install.sh").write_text(text)
    only_names = 'for step in $(compgen -A function -X main); do eval "$step() { echo $step; }"; done'
    command = ["bash", "-c", f'. "{script}"; {only_names}; main "$@"', "test", *options]
    steps = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert [each for each in steps if each.endswith(("_hotspot", "_service"))] == [step, "install_service"]
