#!/usr/bin/env bash
# Usage: fetch-deps.sh FOLDER PACKAGE...
# Unpacks those of the Debian packages, and of their dependencies, that this system lacks. Needs no root: apt keeps its
# lists and downloads in a temporary folder, and installs nothing.
set -euo pipefail
shopt -s nullglob
exec >&2

folder=$1
shift
if ! command -v apt-get >/dev/null; then
  echo "Fetching the libraries needs apt-get, as on Debian and Ubuntu. Elsewhere, use the wheel: see docs/installing.md."
  exit 1
fi

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
mkdir -p "$folder" "$state"/{lists,archives}/partial
apt=(apt-get -qq -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state" -o Dir::Cache::Archives="$state/archives"
  -o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)")
# One unreachable source fails the update, and need not fail the download.
"${apt[@]}" update || true
"${apt[@]}" install --download-only --yes --no-install-recommends --no-upgrade "$@"

packages=("$state"/archives/*.deb)
for package in "${packages[@]}"; do dpkg-deb --extract "$package" "$state/root"; done
for part in "$state"/root/{usr/*,lib}; do
  [[ ! -d $part ]] || cp -a "$part" "$folder/"
done

# libNAME.so links to a file of the runtime package, which the system may have had already.
while IFS= read -r -d '' link; do
  target=$(basename "$(readlink "$link")")
  for found in {"$folder",/usr,}/lib/*-linux-gnu/"$target"; do
    [[ ! -e $found ]] || { ln -sfn "$(realpath "$found")" "$link" && break; }
  done
done < <(find "$folder" -xtype l -name '*.so' -print0)

echo "Unpacked ${#packages[@]} packages that this system lacks. Add DEPS_PREFIX=$folder to each make command."
