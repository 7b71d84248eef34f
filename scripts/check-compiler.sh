#!/usr/bin/env bash
# Usage: check-compiler.sh CXX [NVCC FLAG...]
# Fails, with the CXX= to use in one line, if that g++ is too old for the project or too new for that nvcc.
set -euo pipefail

cxx=$1
shift
oldest=11           # the first with all of C++20 that the code uses
always_accepted=12  # by every toolkit since CUDA 12.0

version=$("$cxx" -dumpversion)
version=${version%%.*}
((version < oldest || version > always_accepted)) || exit 0

# The toolkit names its limit only when it refuses a compiler.
newest=$always_accepted
if ((version < oldest)); then
  fault="is too old: cacheprobe needs g++ $oldest or later"
elif (($#)) && [[ $("$1" -E -x cu /dev/null -ccbin "$cxx" "${@:2}" 2>&1 >/dev/null) =~ gcc\ versions\ later\ than\ ([0-9]+) ]]; then
  newest=${BASH_REMATCH[1]}
  fault="is too new for this CUDA Toolkit, which accepts g++ up to $newest"
else
  exit 0
fi

cure="Install g++-$newest, and add CXX=g++-$newest"
for ((other = oldest; other <= newest; other++)); do
  if command -v "g++-$other" >/dev/null; then cure="Add CXX=g++-$other"; fi
done
echo "$cxx (version $version) $fault. $cure to the make command." >&2
exit 1
