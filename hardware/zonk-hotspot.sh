#!/bin/bash
# Keeps the table within reach: on a known network when there is one, and otherwise on its own hotspot.
# The Pi's one radio cannot do both, so it looks for a known network only while no phone is on the hotspot.
set -u
readonly HOTSPOT=zonk-hotspot CHECK_S=120

hotspot_device() { nmcli --get-values GENERAL.DEVICES connection show "$HOTSPOT"; }

has_phones() { [[ $(iw dev "$1" station dump) == *Station* ]]; }

known_networks() {
    nmcli --get-values TYPE,AUTOCONNECT,UUID connection show | sed -n 's/^802-11-wireless:yes://p'
}

join_known_network() {
    local network
    nmcli device wifi list --rescan yes >/dev/null
    for network in $(known_networks); do
        nmcli --wait 30 connection up uuid "$network" && return
    done
    return 1
}

start_hotspot() {
    nmcli connection up "$HOTSPOT" ||
        echo "The hotspot did not start. Wi-Fi stays off until a country is set: run install.sh --country CODE." >&2
}

while true; do
    device=$(hotspot_device)
    if [[ -z $device ]]; then
        nm-online --quiet --timeout 60 || start_hotspot
    elif [[ -n $(known_networks) ]] && ! has_phones "$device"; then
        nmcli connection down "$HOTSPOT"
        join_known_network || start_hotspot
    fi
    sleep "$CHECK_S" || exit
done
