#!/usr/bin/env bash
# Usage: conda-install.sh FOLDER PACKAGE...
set -euo pipefail

install=(micromamba create --quiet --yes --prefix "$(realpath -m "$1")" --channel conda-forge "${@:2}")
if [[ ${AUTO_INSTALL:-1} != 1 ]] || ! command -v micromamba >/dev/null; then
  printf '%s\n' "This target needs ${*:2} from conda-forge. With micromamba, run:" "  ${install[*]}" >&2
  exit 1
fi
echo "Installing ${*:2} from conda-forge into $1." >&2
"${install[@]}"
