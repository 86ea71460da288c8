#!/bin/bash
# Runs in a chroot where the table is installed: the commands that a builder types, then an upgrade and the removal.
set -euxo pipefail
install=/zonk/hardware/install.sh
numpy='import numpy; print(numpy.__file__)'
test "$(python3 -c "$numpy")" = "$(/opt/zonk-table/current/bin/python -c "$numpy")"

sed -i 's/^port = 80/port = 0\nhost = "127.0.0.1"\ncamera = "none"/' /etc/zonk-table/settings.toml
setpriv --reuid zonk-table --regid zonk-table --init-groups env HOME=/var/lib/zonk-table \
    /opt/zonk-table/current/bin/zonk run --config /etc/zonk-table/settings.toml >/dev/null &
for _ in $(seq 30); do zonk pair >/dev/null 2>&1 && break; sleep 2; done

# From a home folder that the table's user cannot enter, as every login starts.
useradd --create-home maker
chmod 700 /home/maker
echo 'maker ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/maker
as_maker() { runuser --login maker --command "$*"; }
as_maker zonk backup games.zip
test "$(stat -c %U /home/maker/games.zip)" = maker
kill $!
wait
cp -r /zonk/tests/promises/releases/0.1.0/zonk/{games.db,pictures} /home/maker/
chown -R maker /home/maker
as_maker zonk restore games.db
install -o zonk-table -D -t /var/lib/zonk-table/pictures /home/maker/pictures/*
chown zonk-table /var/lib/zonk-table/pictures
as_maker zonk record dice
test "$(stat -c %U /home/maker/dice/labels.json)" = maker

kept() { cat /etc/zonk-table/settings.toml /var/lib/zonk-table/{games.db,pairing.json} | cksum; }
before=$(kept)
password=$(sed -n 's/^psk=//p' /etc/NetworkManager/system-connections/zonk-hotspot.nmconnection)
install -D /dev/stdin /boot/firmware/cmdline.txt <<<'cfg80211.ieee80211_regdom=NO'
$install | grep "join the Wi-Fi 'Zonk Table', password $password,"
test "$(kept)" = "$before"
test "$(echo /opt/zonk-table/release-* | wc -w)" = 1
$install --uninstall
test "$(kept)" = "$before"
test -z "$(find /opt /etc/systemd /etc/NetworkManager /etc/polkit-1 /usr/local -name '*zonk*')"
