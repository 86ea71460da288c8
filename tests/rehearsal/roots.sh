# shellcheck shell=bash
# The slow parts of the rehearsal. Each function fills one folder, which hardware/rehearse.sh keeps for the next run.

# Runs a command inside a root folder, with this computer's name servers, certificates and package index.
inside() {
    local root=$1 index
    shift
    cp -L /etc/hosts /etc/resolv.conf "$root/etc/"
    cp /etc/ssl/certs/ca-certificates.crt "$root/host.crt"
    index=${PIP_INDEX_URL:-$(python3 -m pip config get global.index-url 2>/dev/null || true)}
    # The process namespace ends whatever the command leaves running.
    unshare --fork --pid --mount-proc="$root/proc" chroot "$root" env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin \
        LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive PIP_CERT=/host.crt ${index:+"PIP_INDEX_URL=$index"} "$@"
}

# Debian Trixie, with libcamera from the backports, because Trixie's own has no virtual camera.
bootstrap() {
    local root=$1
    shift
    apt-config dump | grep -E '^Acquire::(Check-|https?::Proxy)' >apt.conf || true
    printf 'Package: src:libcamera:any\nPin: release n=trixie-backports\nPin-Priority: 900\n' >libcamera.pref
    # shellcheck disable=SC2016  # mmdebstrap gives the hook the root as $1
    mmdebstrap --quiet --aptopt="$PWD/apt.conf" --setup-hook='copy-in libcamera.pref /etc/apt/preferences.d' \
        --setup-hook='sed -i -n "1{p;s/ trixie / trixie-backports /p}" "$1/etc/apt/sources.list"' \
        --include=ca-certificates,python3-gpiozero,python3-libcamera,python3-numpy,python3-prctl,python3-venv \
        "$@" trixie "$root"
}

# What Raspberry Pi OS Lite has before the installer runs, as far as Debian has it.
make_debian() {
    bootstrap "$1" --variant=apt --include=busybox,dbus,iproute2,kmod,network-manager,sudo,systemd-sysv,udev,wpasupplicant
    printf '#!/bin/sh\nexit 101\n' | install -m 755 /dev/stdin "$1/usr/sbin/policy-rc.d"
    inside "$1" apt-get -qq update
}

# Unpacked only: running every package's own setup under emulation would take far longer.
make_debian_arm64() {
    bootstrap "$1" --architectures=arm64 --variant=extract --include=base-files,bash,coreutils,dash,libc-bin
}

# The compilers stay out of the root that is installed on, where they would hide a missing wheel.
make_builder() {
    cp -a debian "$1"
    inside "$1" apt-get -qq install -y --no-install-recommends \
        gcc linux-headers-amd64 linux-image-amd64 make python3-dev swig tiny-initramfs xz-utils >/dev/null
    inside "$1" python3 -m venv /venv
}

# Debian's kernel, and gpio-sim, which Debian leaves out of it.
make_kernel() {
    inside builder bash -e <<'END'
cd "$(mktemp -d)"
version=$(ls /usr/lib/modules)
apt-get -qq download "linux-source-$(cut -d. -f1,2 <<<"$version")"
dpkg-deb --fsys-tarfile linux-source-*.deb | tar -xO --wildcards '*/linux-source-*.tar.xz' |
    tar -xJ --wildcards --transform 's|.*/||' '*/gpio/gpio-sim.c' '*/gpio/gpiolib.h' '*/irq/irq_sim.c'
# As part of a module, it may use only what the kernel exports.
sed -i 's/handle_simple_irq(irq_to_desc(irqnum))/generic_handle_irq(irqnum)/' irq_sim.c
printf 'obj-m := gpio_sim.o\ngpio_sim-y := gpio-sim.o irq_sim.o\n' >Kbuild
make -s -C "/usr/lib/modules/$version/build" M="$PWD" modules
cp gpio_sim.ko "/usr/lib/modules/$version/kernel/"
depmod "$version"
mktirfs -o /boot/initrd -m no -M no --include-modules=virtio_blk,crc32c_generic,ext4 "$version"
END
    mkdir "$1"
    cp builder/boot/vmlinuz-* "$1/vmlinuz"
    cp -a builder/boot/initrd builder/usr/lib/modules "$1/"
}

# Raspberry Pi's two packages, which Debian lacks, with the same code as pip has it.
make_pi_packages() {
    inside builder bash -e <<'END'
rm -rf /packages
add() {
    local folder=/packages/$1/$2
    /venv/bin/pip install --quiet --no-deps --no-compile --target "$folder/usr/lib/python3/dist-packages" "${@:3}"
    printf 'Package: %s\nVersion: 0\nArchitecture: all\nMaintainer: none\nDescription: from pip\n' "$2" |
        install -D -m 644 /dev/stdin "$folder/DEBIAN/control"
}
add amd64 python3-picamera2 picamera2 piexif simplejpeg videodev2
add arm64 python3-picamera2 picamera2 piexif simplejpeg videodev2 --platform manylinux2014_aarch64
# lgpio has no wheel for this Python. PYPI=1 builds its C library into it, and Adafruit has built it for ARM.
PYPI=1 add amd64 python3-lgpio lgpio
add arm64 python3-lgpio adafruit-lgpio --platform manylinux2014_aarch64
# picamera2 imports these for previews, raw files and video encoding, none of which the table uses.
unused='"av kms pykms pidng pidng.camdefs pidng.core".split()'
sed -i "1i import sys, unittest.mock; sys.modules.update(dict.fromkeys($unused, unittest.mock.MagicMock()))" \
    /packages/*/python3-picamera2/usr/lib/python3/dist-packages/picamera2/__init__.py
rm -r /packages/*/python3-picamera2/usr/lib/python3/dist-packages/picamera2-*.dist-info # or pip would miss them
END
    mv builder/packages "$1"
}
