#!/usr/bin/env bash
# Usage: audit.sh AUDITWHEEL WHEEL GLIBC
# Deletes the wheel, and fails, unless auditwheel finds that it needs nothing but that release of glibc.
set -euo pipefail
exec >&2

auditwheel=$1 wheel=$2 glibc=$3
report=$("$auditwheel" show "$wheel" 2>&1) || true
# Its first verdict is the oldest platform that the wheel runs on as it is.
if [[ $(tr '\n' ' ' <<<"$report") =~ platform\ +tag:\ +\"(manylinux_2_([0-9]+)_[^\"]*|[^\"]*)\" &&
  -n ${BASH_REMATCH[2]} ]] && ((BASH_REMATCH[2] <= ${glibc#2.})); then
  echo "auditwheel: consistent with ${BASH_REMATCH[1]}"
else
  rm -f "$wheel"
  printf '%s\n' "$report" "The wheel needs more than glibc $glibc, so it was deleted."
  exit 1
fi
