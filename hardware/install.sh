#!/bin/bash
# Installs, upgrades or removes Zonk Table on 64-bit Raspberry Pi OS. Safe to run again.
set -euo pipefail
umask 022
PATH=/usr/sbin:/usr/bin:/sbin:/bin

readonly NAME=zonk-table
readonly PROGRAM=/opt/$NAME DATA=/var/lib/$NAME SETTINGS=/etc/$NAME/settings.toml
readonly UNITS=/etc/systemd/system COMMAND=/usr/local/bin/zonk POLKIT=/etc/polkit-1/rules.d/60-$NAME.rules
readonly WIFI_AWAKE=/etc/NetworkManager/conf.d/$NAME.conf
readonly HOTSPOT=/etc/NetworkManager/system-connections/zonk-hotspot.nmconnection
readonly HOTSPOT_STATE=/var/lib/zonk-hotspot
# The last OpenCV that runs on Bookworm's NumPy 1.24, which picamera2 is built against.
readonly OPENCV=opencv-python-headless==4.11.0.86
HERE=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
readonly HERE

usage() {
    cat <<END
Usage: sudo hardware/install.sh [OPTION]...

Installs Zonk Table as a service, or upgrades it. Games and settings are kept.

  --display        switch on I2C and the OLED display
  --no-hotspot     start no Wi-Fi of its own when the Pi finds no known network
  --hotspot        do start it; a new install does, and an upgrade keeps the earlier choice
  --country CODE   set the Wi-Fi country, such as NO or GB; Wi-Fi is off without one
  --uninstall      remove the program, and keep $DATA and $SETTINGS
END
}

say() { printf '\n== %s\n' "$*"; }

fail() {
    echo "$1" >&2
    exit "${2:-1}"
}

# False while an image is being prepared in a chroot.
is_booted() { [[ -d /run/systemd/system ]]; }

check_system() {
    local codename
    codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    [[ $codename == bookworm || $codename == trixie ]] ||
        fail "This needs Raspberry Pi OS Bookworm or Trixie, not ${codename:-this system}."
    [[ $(getconf LONG_BIT) == 64 ]] || fail "This needs the 64-bit Raspberry Pi OS; write the card again with it."
    [[ -f $HERE/../pyproject.toml ]] || fail "Run this script where it lies, in a whole copy of Zonk Table."
}

install_packages() {
    say "Installing system packages"
    local packages=(python3-picamera2 python3-lgpio python3-gpiozero python3-numpy python3-venv polkitd sudo)
    [[ $hotspot != yes ]] || packages+=(network-manager dnsmasq-base iw)
    # A new Pi runs apt by itself in its first minutes.
    local apt=(apt-get -qq -o DPkg::Lock::Timeout=300)
    "${apt[@]}" update || echo "The package lists could not be refreshed; trying with the old ones." >&2
    apt-cache show python3-picamera2 2>/dev/null | grep '^Package:' >/dev/null ||
        fail "apt has no python3-picamera2, so this is not Raspberry Pi OS, or it is offline."
    DEBIAN_FRONTEND=noninteractive "${apt[@]}" install -y --no-install-recommends "${packages[@]}" ||
        fail "apt could not install the system packages; check the network and run this again."
}

# The new version is built and tried beside the old one, which plays on if anything goes wrong.
build_program() {
    say "Installing Zonk Table, which takes a few minutes"
    mkdir -p "$PROGRAM"
    release=$(mktemp -d "$PROGRAM/release-XXXXXX")
    trap 'rm -rf "$release"' EXIT
    chmod 755 "$release"
    python3 -m venv --system-site-packages "$release"
    printf '%s\n' "$OPENCV" "numpy==$(python3 -I -c 'import numpy; print(numpy.__version__)')" >"$release/constraints.txt"
    "$release/bin/pip" install --quiet --no-cache-dir --prefer-binary \
        --constraint "$release/constraints.txt" "$HERE/..[display]" ||
        fail "pip could not install Zonk Table; check the network and run this again. Nothing was replaced."
    # Importing lgpio leaves a pipe in the working directory.
    (cd "$release" && bin/python -I -c 'import cv2, lgpio, picamera2, firmware.commands.run') ||
        fail "The libraries do not load together; run 'sudo apt full-upgrade' and then this again. Nothing was replaced."
}

make_user() {
    id "$NAME" >/dev/null 2>&1 || useradd --system --user-group --home-dir "$DATA" --shell /usr/sbin/nologin "$NAME"
    local group
    for group in video gpio i2c; do
        groupadd --force --system "$group"
        usermod --append --groups "$group" "$NAME"
    done
    install -d -m 750 -o "$NAME" -g "$NAME" "$DATA"
    # So that whoever installed it can copy recordings and backups off the Pi.
    [[ ${SUDO_USER:-root} == root ]] || usermod --append --groups "$NAME" "$SUDO_USER"
}

install_service() {
    [[ -e $SETTINGS ]] || install -D -m 644 "$HERE/settings.toml" "$SETTINGS"
    install -D -m 644 "$HERE/$NAME.service" "$UNITS/$NAME.service"
    install -D -m 644 "$HERE/$NAME.rules" "$POLKIT"
    install -D -m 755 "$HERE/zonk.sh" "$COMMAND"
    # Power saving makes the scoreboard stutter.
    printf '[connection]\nwifi.powersave=2\n' | install -D -m 644 /dev/stdin "$WIFI_AWAKE"
    sync
    trap - EXIT
    ln -sfn "$release" "$PROGRAM/current"
    systemctl --quiet enable "$NAME.service"
}

enable_display() {
    raspi-config nonint do_i2c 0 || fail "I2C could not be switched on; do it with raspi-config, and run this again."
    if grep -q '^display *=' "$SETTINGS"; then
        sed -i 's/^display *= *false/display = true/' "$SETTINGS"
    elif grep -q '^# display = false' "$SETTINGS"; then
        sed -i 's/^# display = false/display = true/' "$SETTINGS"
    else
        echo "To use the display, put 'display = true' at the top of $SETTINGS and restart the table." >&2
    fi
}

set_country() {
    raspi-config nonint do_wifi_country "$country" || fail "The Wi-Fi country could not be set to $country."
}

# Raspberry Pi Imager puts the country on the kernel's command line, where it shows even before the first boot.
has_country() {
    [[ $(raspi-config nonint get_wifi_country 2>/dev/null) =~ ^[A-Z]{2}$ ]] ||
        grep -qs 'cfg80211.ieee80211_regdom=[A-Z][A-Z]' /boot/firmware/cmdline.txt
}

enable_hotspot() {
    if [[ ! -e $HOTSPOT ]]; then
        local password
        password=$(python3 -c 'import secrets; print("".join(secrets.choice("abcdefghjkmnpqrstuvwxyz") for _ in range(12)))')
        install -D -m 600 /dev/stdin "$HOTSPOT" <<END
[connection]
id=zonk-hotspot
uuid=$(python3 -c 'import uuid; print(uuid.uuid4())')
type=wifi
autoconnect=false

[wifi]
mode=ap
band=bg
ssid=Zonk Table

[wifi-security]
key-mgmt=wpa-psk
proto=rsn
pairwise=ccmp
group=ccmp
pmf=1
psk=$password

[ipv4]
method=shared
address1=10.42.0.1/24

[ipv6]
method=disabled
END
    fi
    install -m 755 "$HERE/zonk-hotspot.sh" "$PROGRAM/"
    install -m 644 "$HERE/zonk-hotspot.service" "$UNITS/"
    systemctl --quiet enable zonk-hotspot.service
    rm -rf "$HOTSPOT_STATE"
    if is_booted; then
        systemctl daemon-reload
        systemctl restart zonk-hotspot.service
    fi
}

remove_unit() {
    [[ -e $UNITS/$1 ]] || return 0
    ! is_booted || systemctl stop "$1"
    systemctl --quiet disable "$1"
    rm "$UNITS/$1"
}

# A hotspot that is up stays up until the next boot: this may be running over it.
remove_hotspot() {
    remove_unit zonk-hotspot.service
    rm -rf "$HOTSPOT" "$HOTSPOT_STATE" "$PROGRAM/zonk-hotspot.sh"
}

start() {
    if is_booted; then
        say "Starting the table"
        systemctl daemon-reload
        systemctl restart "$NAME.service" || {
            journalctl --no-pager --output cat --lines 8 --unit "$NAME" >&2
            fail "The table did not start, for the reason above; fix it and run this again."
        }
    fi
    find "$PROGRAM" -mindepth 1 -maxdepth 1 -name 'release-*' ! -path "$release" -exec rm -rf {} +
}

report() {
    if [[ $hotspot == no ]]; then
        say "The hotspot is off, so phones reach the table only on networks that it knows. --hotspot switches it on."
    elif ! has_country; then
        say "The hotspot CANNOT START, because no Wi-Fi country is set. With your own country's code, run:" >&2
        echo "  sudo bash $0 --country GB" >&2
    else
        local password
        password=$(sed -n 's/^psk=//p' "$HOTSPOT")
        say "Away from known networks, join the Wi-Fi 'Zonk Table', password $password, and open http://10.42.0.1"
        "$release/bin/segno" --compact --border 2 "WIFI:T:WPA;S:Zonk Table;P:$password;;"
        echo "A paired phone shows this again, under Table in its menu, as a card to print."
    fi
    if is_booted; then
        say "Zonk Table is running. Scan this with a phone, put six dice in the tray, and calibrate."
        "$COMMAND" pair
        echo "If anything is wrong, open Table in the phone's menu, and run the self-test."
    else
        say "Zonk Table is installed, and starts at the next boot. Then 'zonk pair' prints its address."
    fi
}

uninstall() {
    remove_hotspot
    remove_unit "$NAME.service"
    rm -rf "$PROGRAM" "$COMMAND" "$POLKIT" "$WIFI_AWAKE"
    ! is_booted || systemctl daemon-reload
    echo "Zonk Table is removed. Its games, settings and user are kept; to lose those too:"
    echo "  sudo rm -r $DATA /etc/$NAME && sudo userdel $NAME"
}

main() {
    display=no hotspot=yes country='' action=install given=$*
    # An upgrade keeps the earlier choice.
    [[ ! -e $UNITS/$NAME.service || -e $UNITS/zonk-hotspot.service ]] || hotspot=no
    while (($#)); do
        option=$1
        shift
        case $option in
            --country)
                [[ ${1-} =~ ^[A-Za-z]{2}$ ]] || fail "--country needs a country's two letters, such as NO or GB." 2
                country=${1^^}
                shift
                ;;
            --display) display=yes ;;
            --hotspot) hotspot=yes ;;
            --no-hotspot) hotspot=no ;;
            --uninstall) action=uninstall ;;
            -h | --help) usage && exit ;;
            *) fail "There is no option $option; see --help." 2 ;;
        esac
    done
    [[ $EUID == 0 ]] || fail "This needs root: sudo $0 $given" 2

    if [[ $action == uninstall ]]; then
        uninstall
        exit
    fi
    check_system
    [[ -z $country ]] || set_country
    install_packages
    build_program
    make_user
    # Before the service, so that a first install that was cut short is not taken for one without a hotspot.
    if [[ $hotspot == yes ]]; then enable_hotspot; else remove_hotspot; fi
    install_service
    [[ $display == no ]] || enable_display
    start
    report
}

# The tests read this file for its functions.
[[ ${BASH_SOURCE[0]} != "$0" ]] || main "$@"
