#!/bin/bash
# Keeps the table within reach: on a known network when there is one, and otherwise on its own hotspot.
# The Pi's one radio cannot do both, so it looks for a known network only while no phone is on the hotspot.
set -u
export LC_ALL=C.UTF-8 # nmcli translates its answers
readonly HOTSPOT=zonk-hotspot CHECK_S=120
# A failure is kept on the card, because its owner can often read it only at home, after the next boot.
readonly STATUS=$RUNTIME_DIRECTORY/status FAILURE=$STATE_DIRECTORY/failure

hotspot_field() { nmcli --show-secrets --escape no --get-values "$1" connection show "$HOTSPOT"; }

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

# Why the hotspot cannot start, or nothing. The first causes show without a try, so also at home on a cable.
problem() {
    local devices
    if ! devices=$(nmcli --get-values TYPE device 2>/dev/null); then
        echo "NetworkManager is not running; run 'sudo systemctl enable --now NetworkManager'."
    elif ! grep -qx wifi <<<"$devices"; then
        echo "No Wi-Fi radio was found; look for disable-wifi in /boot/firmware/config.txt."
    elif [[ $(nmcli radio wifi) == enabled ]]; then
        [[ ! -e $FAILURE ]] || cat "$FAILURE"
    elif iw reg get | grep -q '^country [A-Z][A-Z]'; then
        echo "Wi-Fi is switched off; run 'sudo nmcli radio wifi on'."
    else
        echo "Wi-Fi is off until its country is set; run install.sh with --country."
    fi
}

start_hotspot() {
    local said
    rm -f "$FAILURE"
    said=$(nmcli connection up "$HOTSPOT" 2>&1) && return
    said=${said%%$'\n'*}
    [[ -n $(problem) ]] || echo "At its last try, NetworkManager said: ${said#Error: }" >"$FAILURE"
    echo "The hotspot did not start. $(problem)" >&2
}

# The four lines that the table reads. It may not ask NetworkManager for a password itself.
write_status() {
    printf '%s\n' "$(hotspot_field 802-11-wireless.ssid)" "$(hotspot_field 802-11-wireless-security.psk)" \
        "$(hotspot_field GENERAL.STATE)" "$(problem)" >"$STATUS.new"
    mv "$STATUS.new" "$STATUS"
}

nmcli connection reload
write_status
while true; do
    device=$(hotspot_field GENERAL.DEVICES)
    if [[ -z $device ]]; then
        nm-online --quiet --timeout 60 || start_hotspot
    elif [[ -n $(known_networks) ]] && ! has_phones "$device"; then
        nmcli connection down "$HOTSPOT"
        write_status
        join_known_network || start_hotspot
    fi
    write_status
    sleep "$CHECK_S" || exit
done
