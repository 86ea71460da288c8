#!/bin/bash
# Rehearses install.sh in a Debian chroot, as root: hardware/rehearse.sh bookworm|trixie NEW_FOLDER
# Debian has no picamera2 or lgpio, so empty packages stand in for them, and systemd does not run in a chroot.
set -euo pipefail
suite=$1 root=$2
project=$(dirname "$(readlink -f "$0")")/..
mkdir "$root"
debootstrap --variant=minbase --include=systemd,ca-certificates "$suite" "$root" >/dev/null
cp /etc/hosts /etc/resolv.conf "$root/etc/"
cp /etc/ssl/certs/ca-certificates.crt "$root/host.crt"
printf '#!/bin/sh\nexit 101\n' | install -m 755 /dev/stdin "$root/usr/sbin/policy-rc.d"
mkdir "$root/zonk" "$root/stand-ins"
git -C "$project" ls-files -z | tar -C "$project" --null -T - -c | tar -C "$root/zonk" -x

for module in picamera2 lgpio; do
    package=$root/stand-ins/$module
    install -D /dev/null "$package/usr/lib/python3/dist-packages/$module.py"
    printf 'Package: python3-%s\nVersion: 0\nArchitecture: all\nMaintainer: none\nDescription: stand-in\n' "$module" |
        install -D -m 644 /dev/stdin "$package/DEBIAN/control"
    dpkg-deb --build "$package" >/dev/null
done

cat >"$root/rehearsal.sh" <<'END'
set -eux
mount -t proc proc /proc
dpkg -i /stand-ins/*.deb >/dev/null
install=/zonk/hardware/install.sh
$install --hotspot 2>&1 | tee /said
grep 'no Wi-Fi country is set' /said
test "$(grep -c password /said)" = 0
numpy='import numpy; print(numpy.__file__)'
test "$(python3 -c "$numpy")" = "$(/opt/zonk-table/current/bin/python -c "$numpy")"
systemd-analyze verify --recursive-errors=no zonk-table.service zonk-hotspot.service
zonk doctor --camera none | grep '^OK reader'

sed -i 's/^port = 80/port = 0\nhost = "127.0.0.1"/' /etc/zonk-table/settings.toml
setpriv --reuid zonk-table --regid zonk-table --init-groups env HOME=/var/lib/zonk-table \
    /opt/zonk-table/current/bin/zonk run --config /etc/zonk-table/settings.toml >/dev/null &
for _ in $(seq 60); do zonk pair >/dev/null 2>&1 && break || sleep 0.5; done
zonk doctor | grep '^OK service: Running'

# From a home folder that the table's user cannot enter, as every login starts.
useradd --create-home maker && chmod 700 /home/maker
echo 'maker ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/maker
as_maker() { runuser --login maker --command "$*"; }
as_maker zonk backup games.zip
test "$(stat -c %U /home/maker/games.zip)" = maker
kill $! && wait
cp -r /zonk/tests/promises/releases/0.1.0/zonk/{games.db,pictures} /home/maker/ && chown -R maker /home/maker
as_maker zonk restore games.db
install -o zonk-table -D -t /var/lib/zonk-table/pictures /home/maker/pictures/*
chown zonk-table /var/lib/zonk-table/pictures
as_maker zonk record dice
test "$(stat -c %U /home/maker/dice/labels.json)" = maker

kept() { cat /etc/zonk-table/settings.toml /var/lib/zonk-table/{games.db,pairing.json} | cksum; }
before=$(kept)
install -D /dev/stdin /boot/firmware/cmdline.txt <<<'cfg80211.ieee80211_regdom=NO'
$install | grep "join the Wi-Fi 'Zonk Table'"
$install --no-hotspot
test "$(kept)" = "$before"
test "$(echo /opt/zonk-table/release-* | wc -w)" = 1
$install --uninstall
test "$(kept)" = "$before"
test ! -e /opt/zonk-table -a ! -e /etc/systemd/system/zonk-table.service
END
unshare --mount chroot "$root" env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin PIP_CERT=/host.crt LANG=C.UTF-8 bash /rehearsal.sh
echo "Installed, upgraded and removed on $suite."
