#!/usr/bin/env bash
# Usage: deb.sh PORTABLE_PROGRAM FOLDER
# Leaves cacheprobe_<version>_<architecture>.deb in the folder.
set -euo pipefail
umask 022

program=$1 folder=$2
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
chmod 755 "$root"

packaging/files.sh install "$root/usr" "$program" >/dev/null
cat LICENSE packaging/linked-libraries.txt >"$root/usr/share/doc/cacheprobe/copyright"

version=$("$program" --version)
glibc=$(objdump -T "$program" | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -n 1)
mkdir "$root/DEBIAN"
cat >"$root/DEBIAN/control" <<CONTROL
Package: cacheprobe
Version: ${version##* }
Architecture: $(dpkg --print-architecture)
Maintainer: The cacheprobe contributors
Installed-Size: $(du -sk "$root/usr" | cut -f 1)
Depends: libc6 (>= ${glibc#GLIBC_})
Recommends: gnuplot-nox | gnuplot
Section: devel
Priority: optional
Description: measure the caches of an NVIDIA GPU
 Finds the size, line, sector, latency and bandwidth of each cache, plots them,
 and says where a kernel's data should live. Measuring needs NVIDIA's driver,
 but no CUDA Toolkit. The recorded runs need neither.
CONTROL

dpkg-deb --root-owner-group --build "$root" "$folder"
