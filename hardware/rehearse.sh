#!/bin/bash
# Rehearses a build on Debian Trixie's real systemd, NetworkManager, libcamera and GPIO driver, without a Pi.
set -euo pipefail
umask 022
PROJECT=$(dirname "$(readlink -f "$0")")/..
PYTHON=$(realpath -s "$(command -v "${PYTHON:-$PROJECT/.venv/bin/python}" || echo missing)")
readonly PROJECT PYTHON STEPS=(install boot upgrade arm64)
# shellcheck source=SCRIPTDIR/../tests/rehearsal/roots.sh
. "$PROJECT/tests/rehearsal/roots.sh"

usage() {
    cat <<END
Usage: sudo [PHOTOS=FOLDER] hardware/rehearse.sh FOLDER [STEP]...

Runs these steps, or only those named. FOLDER takes about 5 GB, and keeps the downloads and each step's log.

  install   run the installer on a new Trixie
  boot      boot that in a virtual machine with no network card, play a turn, and join the hotspot
  upgrade   back up, restore, upgrade and uninstall there
  arm64     install for arm64, and read the pictures in PHOTOS there, or else some rendered ones

It needs an x86-64 Debian with mmdebstrap, qemu-system-x86 and qemu-user-static, Linux 6.7 or later for the step
arm64, and the project's .venv, which 'make demo' makes.
END
}

fail() {
    echo "$1" >&2
    exit "${2:-1}"
}

# Makes a folder unless an earlier run did. One that was cut short is made anew.
need() {
    local name
    for name; do
        [[ ! -d $name ]] || continue
        echo "Making $name, which is kept for the next run."
        rm -rf --one-file-system "$name.new"
        "make_${name//-/_}" "$name.new"
        mv "$name.new" "$name"
    done
}

copy_root() {
    rm -rf --one-file-system "$2"
    cp -a "$1" "$2"
}

copy_project() {
    rm -rf "$1/zonk"
    mkdir "$1/zonk"
    git -c safe.directory='*' -C "$PROJECT" ls-files -z --cached --others --exclude-standard |
        tar -C "$PROJECT" --null -T - --ignore-failed-read -c | tar -C "$1/zonk" -x
}

make_film() { PYTHONPATH=$PROJECT "$PYTHON" -m tests.rehearsal.film "$1"; }

step_install() {
    need debian builder pi-packages
    copy_root debian installed
    copy_project installed
    local package
    for package in pi-packages/amd64/*; do
        dpkg-deb -Znone --build "$package" installed/tmp
    done
    inside installed sh -c 'dpkg --install /tmp/*.deb'
    inside installed /zonk/hardware/install.sh 2>&1 | tee said
    grep -q 'CANNOT START, because no Wi-Fi country is set' said
}

step_boot() {
    need debian builder kernel film
    copy_root installed booted
    copy_project booted
    mkdir booted/rehearsal
    cp -r film booted/rehearsal/
    cp -a kernel/modules booted/usr/lib/
    inside booted bash /zonk/tests/rehearsal/as_a_pi.sh
    mke2fs -q -F -t ext4 -d booted disk 3G
    # With -icount the machine's clock goes by its instructions, 1 ns each. So it seems about as fast as a Pi however
    # slow the emulation is, and the watchdog and the camera's frame rate can stay as they are.
    timeout --foreground 3h qemu-system-x86_64 -nodefaults -nic none -display none -no-reboot -serial stdio \
        -cpu Nehalem -m 2G -icount shift=0 -drive file=disk,format=raw,if=virtio,cache=unsafe \
        -kernel kernel/vmlinuz -initrd kernel/initrd \
        -append 'root=/dev/vda rootfstype=ext4 rw console=ttyS0 quiet panic=-1 mitigations=off' </dev/null | tee said
    [[ $(<said) == *'Asking the table to shut down.'*'reboot: Power down'* && $(<said) != *FAILED* ]]
    echo "OK the table switches the computer off"
}

step_upgrade() {
    copy_root installed upgraded
    copy_project upgraded
    inside upgraded bash /zonk/tests/rehearsal/at_home.sh
}

step_arm64() {
    need debian builder pi-packages debian-arm64
    copy_root debian-arm64 arm64
    copy_project arm64
    cp -r pi-packages/arm64/*/usr arm64/
    cp -r "$photos" arm64/photos
    # In a user namespace of its own, the emulator is registered for this step only, and not for the whole computer.
    export -f inside
    unshare --map-root-user --mount bash -e <<'END'
mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
cat /usr/lib/binfmt.d/qemu-aarch64.conf >/proc/sys/fs/binfmt_misc/register
inside arm64 QEMU_CPU=cortex-a72 bash /zonk/tests/rehearsal/on_arm64.sh </dev/null
END
    (cd arm64 && PYTHONPATH=$PROJECT "$PYTHON" -m firmware read photos) | diff - arm64/read
    echo "OK arm64 reads $(wc -l <arm64/read) pictures as this computer does"
}

[[ ${1--h} != -* ]] || { usage && exit; }
[[ $EUID == 0 ]] || fail "This needs root: sudo $0 $*" 2
[[ -x $PYTHON ]] || fail "There is no .venv; run 'make demo' once, or name the project's Python in PYTHON." 2
type mmdebstrap qemu-system-x86_64 qemu-aarch64-static >/dev/null || fail "A tool is missing; see --help." 2
photos=$(realpath -e "${PHOTOS:-$PROJECT/tests/vision/rendered}")
folder=$1
shift
for step; do
    [[ " ${STEPS[*]} " == *" $step "* ]] || fail "There is no step $step; see --help." 2
done
# Folders in it are deleted and made anew, so it must be the rehearsal's own.
[[ ! -e $folder || -e $folder/.rehearsal || -z $(ls -A "$folder") ]] || fail "$folder holds other things; name a new folder." 2
mkdir -p "$folder"
cd "$folder"
touch .rehearsal
(($#)) || set -- "${STEPS[@]}"
trap '[[ $? == 0 ]] || echo "The step $step failed. Its log is $PWD/$step.log." >&2' EXIT
for step; do
    echo "== $step"
    "step_$step" 2>&1 | tee "$step.log"
done
echo "The rehearsal passed: $*."
