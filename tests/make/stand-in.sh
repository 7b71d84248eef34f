#!/usr/bin/env bash
# Plays the program by whose name it is called, and logs the call. The files in $MACHINE say what the machine is like.
name=${0##*/}
echo "$name $*" >>"$MACHINE/calls"

output=
[[ " $* " =~ \ -o\ ([^ ]+) ]] && output=${BASH_REMATCH[1]}

case $name in
  g++)
    # The set-up's trial program comes on stdin.
    [[ " $* " == *" - "* ]] && { [[ ! -s $MACHINE/missing-headers ]] || ! grep -qFf "$MACHINE/missing-headers"; exit; }
    [[ $1 == -dumpversion ]] && exec cat "$MACHINE/g++-version"
    [[ $1 == --version ]] || cp "$0" "$output"
    ;;
  nvcc)
    case $1 in
      --version) echo "Cuda compilation tools, release $(<"$MACHINE/cuda-release"), V0" ;;
      --list-gpu-code) cat "$MACHINE/cuda-archs" ;;
      --dryrun) echo '#$ INCLUDES="-I/toolkit/include"' ;;
      -E)
        (($(<"$MACHINE/g++-version") > 14)) && [[ $* != *-allow-unsupported-compiler* ]] || exit 0
        echo "#error -- unsupported GNU version! gcc versions later than 14 are not supported!" >&2 && exit 1
        ;;
      *) touch "$output" ;;
    esac
    ;;
  ar) touch "$2" ;;
  nvidia-smi)
    [[ $1 == --query-gpu=uuid ]] && answers=uuids || answers=gpus
    grep . "$MACHINE/$answers" || { echo "No devices were found" && exit 6; }
    ;;
  id) cat "$MACHINE/user" ;;
  sudo) [[ ! -e $MACHINE/sudo-refuses ]] && { [[ $1 != -n ]] || shift; } && exec "$@" ;;
  apt-get)
    [[ ! -e $MACHINE/offline ]] || exit 100
    [[ " $* " != *" install "* ]] || : >"$MACHINE/missing-headers"
    ;;
  srun)
    while [[ $1 == --* ]]; do shift; done
    status=0
    for node in $(<"$MACHINE/nodes"); do SLURMD_NODENAME=$node "$@" || status=$?; done
    exit "$status"
    ;;
  cacheprobe-portable)
    [[ $1 == probe ]] || { [[ ! -e $MACHINE/outlier ]]; exit; }
    [[ $SLURMD_NODENAME != down ]] || exit 3
    mkdir -p "${*: -1}"/gpu-{0,1} && touch "${*: -1}"/gpu-{0,1}/run.json
    ;;
  cacheprobe) [[ $1 == report ]] || exit "$(<"$MACHINE/cuda-status")" ;;
esac
