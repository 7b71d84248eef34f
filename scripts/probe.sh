#!/usr/bin/env bash
# Usage: probe.sh announce LACK
#        probe.sh run LACK PROGRAM [FLAG...]
# The two ends of `make probe`. LACK is what this machine seems to lack: "gpu", "toolkit" or nothing.
set -euo pipefail

action=$1 lack=$2
case $lack in
  gpu) cause="No NVIDIA GPU was found" ;;
  toolkit) cause="No CUDA Toolkit was found (nvcc)" ;;
esac

if [[ $action == announce ]]; then
  [[ -z $lack ]] || echo "$cause, so the table and plots will come from a recorded H100 run." >&2
  exit
fi

program=$3
shift 3

# A container may have a GPU and no nvidia-smi, so the program has the last word.
if [[ $lack ]] && "$program" devices &>/dev/null; then
  echo "CUDA sees a GPU that nvidia-smi did not: measuring it after all." >&2
  lack=
fi
[[ $lack ]] || exec "$program" probe "$@"

report_flags=() unused=()
while (($#)); do
  case $1 in
    --out=* | --format=*) report_flags+=("$1") ;;
    --out | --format) report_flags+=("${@:1:2}") && (($# > 1)) && shift ;;
    *) unused+=("$1") ;;
  esac
  shift
done

"$program" report h100 "${report_flags[@]}"
((${#unused[@]} == 0)) || echo "Not used, as nothing was measured: ${unused[*]}" >&2
echo "$cause: these results are from a recorded H100 run, not from this machine." >&2
