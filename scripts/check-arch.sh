#!/usr/bin/env bash
# Usage: check-arch.sh NVCC "ARCH..."
# Fails, with the cure in one line, unless that nvcc can build the kernels for each architecture.
set -euo pipefail

nvcc=$1
read -ra archs <<<"$2"

fail() {
  echo "$*" >&2
  exit 1
}

[[ $nvcc ]] || fail "This target needs the CUDA Toolkit: install CUDA 12 or 13, and put nvcc on PATH or name it with NVCC=."
release=$("$nvcc" --version 2>/dev/null | sed -n 's/.*release \([0-9.]*\),.*/\1/p') || true
[[ $release ]] || fail "NVCC=$nvcc is no working nvcc: name the toolkit's bin/nvcc, or set NVCC= to build without CUDA."
((${release%%.*} >= 12)) ||
  fail "CUDA $release has no C++20: name the nvcc of CUDA 12 or 13 with NVCC=, or set NVCC= to build without CUDA."

mapfile -t known < <("$nvcc" --list-gpu-code | sort -V)
oldest=${known[0]} newest=${known[-1]}
((${#archs[@]})) || fail "ARCH is empty: leave it out to build for this machine's GPU, or use one of ${known[*]}."

is_known() { [[ " ${known[*]} " == *" $1 "* ]]; }

for arch in "${archs[@]}"; do
  is_known "$arch" && continue
  digits=${arch//[^0-9]/}
  is_known "sm_$digits" && fail "ARCH=$arch is not an architecture that the build takes: use ARCH=sm_$digits."
  if [[ $arch =~ ^sm_(5[023]|6[012]|7[02])$ ]] && ((digits < ${oldest#sm_})); then
    fail "ARCH=$arch needs CUDA 12, and this is CUDA $release: name an older toolkit with NVCC=/path/to/cuda-12/bin/nvcc."
  fi
  if [[ $arch =~ ^sm_[1-9][0-9]{2}$ ]] && ((digits > ${newest#sm_})); then
    fail "ARCH=$arch is unknown to CUDA $release: use a newer toolkit, or ARCH=$newest, whose PTX runs on later cards."
  fi
  fail "ARCH=$arch is unknown to CUDA $release: leave it out to build for this machine's GPU, or use one of ${known[*]}."
done
