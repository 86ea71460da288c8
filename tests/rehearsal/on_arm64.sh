#!/bin/bash
# Runs in an emulated arm64 chroot: the installer's own building of the program, and then the reader.
# shellcheck source=SCRIPTDIR/../../hardware/install.sh
. /zonk/hardware/install.sh
test "$(uname -m)" = aarch64
# The packages were only unpacked, so nothing has gathered the certificates or chosen NumPy's linear algebra.
install -D /host.crt /etc/ssl/certs/ca-certificates.crt
export LD_LIBRARY_PATH=/usr/lib/aarch64-linux-gnu/blas:/usr/lib/aarch64-linux-gnu/lapack
export HOME=/root # it has no users either
export PIP_COMPILE=0 # under emulation it takes minutes
build_program
"$release/bin/pip" list
"$release/bin/zonk" read photos | tee /read
