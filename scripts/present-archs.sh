#!/usr/bin/env bash
# Prints the architectures of this machine's GPUs, oldest first ("sm_86 sm_90"), or nothing where there is none.

# nvidia-smi lists even the cards that CUDA has been told to hide.
[[ ${CUDA_VISIBLE_DEVICES-0} =~ ^(-1)?$ ]] && exit
nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
  sed -n 's/^\([0-9]\+\)\.\([0-9]\)$/sm_\1\2/p' | sort -uV | paste -sd ' '
