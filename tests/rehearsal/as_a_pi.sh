#!/bin/bash
# Runs in a chroot where the table is installed, and readies it to boot as much like a Pi 5 as a PC can.
set -euo pipefail
here=/zonk/tests/rehearsal
put() { install -D -m "${2:-644}" /dev/stdin "$1"; }

# A PC has no device tree, so the one path by which the table knows a Pi is changed in the installed copy.
grep -rlF /proc/device-tree/model /opt/zonk-table/current/lib/*/site-packages/firmware --include '*.py' |
    xargs sed -i 's|/proc/device-tree/model|/rehearsal/model|'
put /rehearsal/model <<<'Raspberry Pi 5 Model B'
put /rehearsal/cpuinfo <<<'Revision : c04170'
put /etc/systemd/system/zonk-table.service.d/pi.conf <<'END'
[Service]
BindReadOnlyPaths=/rehearsal/cpuinfo:/proc/cpuinfo
END
put /etc/udev/rules.d/99-pi.rules <<'END'
SUBSYSTEM=="gpio", GROUP="gpio", MODE="0660"
SUBSYSTEM=="dma_heap", GROUP="video", MODE="0660", SYMLINK+="dma_heap/vidbuf_cached"
END

cp $here/virtual_camera.py /usr/lib/python3/dist-packages/
echo 'import virtual_camera' >>/usr/lib/python3/dist-packages/picamera2/__init__.py
put /usr/share/libcamera/pipeline/virtual/virtual.yaml <<'END'
Virtual0:
  supported_formats: [{width: 640, height: 360, frame_rates: [30]}, {width: 1280, height: 720, frame_rates: [30]}]
  frames: {path: /rehearsal/film/frames}
END
install -o zonk-table /rehearsal/film/calibration.json /var/lib/zonk-table/
zonk token >/rehearsal/token

# The second radio is a guest's phone.
put /etc/NetworkManager/conf.d/phone.conf <<<$'[keyfile]\nunmanaged-devices=interface-name:wlan1'
put /rehearsal/devices.sh 755 <<'END'
#!/bin/sh -e
modprobe mac80211_hwsim radios=2
modprobe gpio_sim
mkdir -p /sys/kernel/config/gpio-sim/pi/header
cd /sys/kernel/config/gpio-sim/pi
echo pinctrl-rp1 >header/label
echo 54 >header/num_lines
echo 1 >live
udevadm settle
END
put /etc/systemd/system/pi-devices.service <<'END'
[Unit]
Requires=sys-kernel-config.mount
After=sys-kernel-config.mount
Before=zonk-table.service NetworkManager.service
[Service]
Type=oneshot
ExecStart=/rehearsal/devices.sh
END
put /etc/systemd/system/evening.service <<END
[Unit]
Wants=pi-devices.service
After=pi-devices.service
FailureAction=poweroff-force
[Service]
ExecStart=python3 -u $here/evening.py
StandardOutput=file:/dev/ttyS0
[Install]
WantedBy=multi-user.target
END
systemctl --quiet enable evening.service
systemctl --quiet mask serial-getty@.service getty@.service
echo zonk >/etc/hostname
printf '127.0.0.1 localhost zonk\n' >/etc/hosts
: >/etc/resolv.conf
