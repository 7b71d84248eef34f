#!/usr/bin/env bash
# Usage: files.sh install PREFIX PROGRAM [BUILD]
#        files.sh uninstall PREFIX
# The one list of what is installed. The program finds the recorded runs at ../share/cacheprobe/data from itself.
# The library is installed only if its build folder is named.
set -euo pipefail
shopt -s nullglob

action=$1 prefix=$2 program=${3:-} build=${4:-}

each_file() {
  local file
  "$1" "$program" bin/cacheprobe 755
  "$1" packaging/cacheprobe.sbatch share/cacheprobe/cacheprobe.sbatch 644
  for file in include/cacheprobe/{version.hpp,placement.cuh,placement/*}; do "$1" "$file" "$file" 644; done
  for file in packaging/cmake/*.cmake; do "$1" "$file" "lib/cmake/cacheprobe/${file##*/}" 644; done
  for file in examples/*; do "$1" "$file" "share/cacheprobe/$file" 644; done
  for file in data/*/run.json; do "$1" "$file" "share/cacheprobe/$file" 644; done
  for file in LICENSE *.md $(find docs -type f); do "$1" "$file" "share/doc/cacheprobe/$file" 644; done
}

each_library_file() {
  local file
  for file in include/cacheprobe/*.hpp; do "$1" "$file" "$file" 644; done
  for file in libcacheprobe.a libcacheprobe-cuda.a; do "$1" "$build/$file" "lib/$file" 644; done
  "$1" "$build/cacheprobe-library.cmake" lib/cmake/cacheprobe/cacheprobe-library.cmake 644
}

put() { install -D -m "$3" -- "$1" "$prefix/$2"; }
take() { rm -f -- "$prefix/$2"; }

cannot_write() {
  echo "Cannot $action under '$prefix': run make with sudo, or choose another place with PREFIX=\$HOME/.local." >&2
}
set -o errtrace
trap cannot_write ERR

case $action in
  install)
    each_file put
    [[ -z $build ]] || each_library_file put
    echo "Installed $prefix/bin/cacheprobe"
    ;;
  uninstall)
    each_file take
    each_library_file take
    # A folder that holds anything of the user's stays.
    for folder in "$prefix"/{include,lib/cmake,share,share/doc}/cacheprobe; do
      [[ ! -d $folder ]] || find "$folder" -type d -empty -delete
    done
    ;;
esac
