# shellcheck shell=bash
# These build a tiny project with the real g++, and run it. Each source prints its own name as the program starts.

# The libraries are left out, and nvcc compiles a .cu file as C++.
use_real_compilers() {
  rm bin/{g++,ar,nvcc}
  cat >bin/g++ <<END
#!/usr/bin/env bash
[[ " \$* " != *" - "* ]] || exit 0 # the set-up's trials of the libraries
for word; do [[ \$word == -l* ]] || words+=("\$word"); done
PATH='$PATH' exec g++ "\${words[@]}"
END
  cat >bin/nvcc <<END
#!/usr/bin/env bash
[[ " \$* " == *" -MMD "* ]] || exec "\$MACHINE/toolkit/nvcc" "\$@"
while [[ \$1 != -MMD ]]; do shift; done
exec g++ -I. -D__constant__= -D__shared__= -x c++ "\$@"
END
  chmod +x bin/{g++,nvcc}
  mkdir toolkit
  ln -s "${here:?}/stand-in.sh" toolkit/nvcc
  ln -s "$(type -P ar)" bin/ar
  echo 'int main() {}' >project/cli/main.cpp
  echo 'extern "C" int printf(const char*, ...);' >project/print.hpp
}

# Usage: add_source PATH [CODE]. It prints its own path and its unit's.
add_source() {
  mkdir -p "project/${1%/*}"
  cat >"project/$1" <<END
#include "print.hpp"
${2:-}
static const int ${1//[^a-z]/_} = printf("%s in %s\n", "$1", __BASE_FILE__);
END
}

build_and_run() {
  succeeds "$@"
  project/build/cacheprobe >output || fail "the program failed"
}

share_a_module() {
  has output "^$1 in "
  has output "^$2 in "
  [[ $(sed -n "s|^$1 in ||p" output) == "$(sed -n "s|^$2 in ||p" output)" ]]
}

test_the_program_follows_the_sources_at_any_depth() {
  use_real_compilers
  add_source cli/old.cpp
  build_and_run
  add_source cli/topic/deeper/new.cpp
  build_and_run
  has output '^cli/topic/deeper/new.cpp '
  share_a_module cli/old.cpp cli/topic/deeper/new.cpp || fail "a folder's files are compiled apart"
  rm project/cli/old.cpp
  build_and_run
  lacks output old.cpp
}

test_an_edited_header_rebuilds_its_unit_and_no_other() {
  use_real_compilers
  add_source cli/user.cpp '#include "cli/word.hpp"'
  add_source probes/cuda/other.cpp
  touch project/cli/word.hpp
  build_and_run
  cat >project/cli/word.hpp <<<'static const int word = printf("edited\n");'
  succeeds
  lacks output 'probes/cuda'
  build_and_run
  has output '^edited$'
}

test_without_units_two_files_may_have_one_local_name() {
  use_real_compilers
  add_source cli/one.cpp 'namespace { int twice = 1; }'
  add_source cli/two.cpp 'namespace { int twice = 2; }'
  fails
  has output redefinition
  build_and_run UNITY=0
  has output '^cli/one.cpp '
  has output '^cli/two.cpp '
}

# While compiling, -O1 works out a loop that never turns, and only -O2 one that does.
test_only_hot_folders_are_optimised() {
  use_real_compilers
  local code='static int total(int n) { int sum = 0; while (n) sum += n--; return sum; }
              const char* NAME() { const int sum = total(turns); return __builtin_constant_p(sum) ? "optimised" : "plain"; }'
  add_source formats/print/cold.cpp "enum { turns = 0 }; ${code/NAME/cold}"
  add_source formats/read/deeper/reading.cpp "enum { turns = 0 }; ${code/NAME/reading}"
  add_source analysis/fit/computing.cpp "enum { turns = 3 }; ${code/NAME/computing}"
  add_source cli/show.cpp 'const char *cold(), *reading(), *computing();
                           static const int shown = printf("%s, %s, %s\n", cold(), reading(), computing());'
  build_and_run
  has output '^plain, optimised, optimised$'
}

test_the_kernel_of_an_experiment_is_built_only_with_a_toolkit() {
  use_real_compilers
  add_source experiments/topic/own.cu
  build_and_run
  has output '^experiments/topic/own.cu '
  build_and_run NVCC=
  lacks output own.cu
}

test_kernels_share_a_module_unless_it_would_change_their_constant_or_shared_memory() {
  use_real_compilers
  add_source experiments/a/one.cu
  add_source experiments/b/two.cu
  add_source experiments/a/bank.cu '#include "experiments/a/bank.cuh"'
  echo 'extern __constant__ int bank[4];' >project/experiments/a/bank.cuh
  add_source experiments/a/tile.cu 'extern __shared__ int tile[];'
  build_and_run
  share_a_module experiments/{a/one,b/two}.cu || fail "plain kernels are compiled apart"
  ! share_a_module experiments/{a/bank,b/two}.cu || fail "a constant bank is shared"
  ! share_a_module experiments/{a/tile,b/two}.cu || fail "shared memory is counted for other kernels"

  add_source experiments/a/one.cu 'extern __constant__ int table[4];'
  build_and_run
  has output '^experiments/a/one.cu in experiments/a/one.cu$'
}

test_a_warning_stops_the_build_only_on_request() {
  use_real_compilers
  add_source cli/careless.cpp 'short narrowed(long wide) { return wide; }'
  succeeds
  fails WERROR=1
  has output 'error: conversion'
}

test_a_guest_joins_another_unit_but_for_its_hot_parts() {
  use_real_compilers
  add_source advice/host.cpp 'int advise() { return 0; }'
  add_source analysis/topic/guest.cpp
  add_source analysis/fit/hot.cpp
  add_source formats/store/host.cpp
  add_source formats/print/text/json.cpp
  add_source cli/user.cpp 'int advise(); static const int advised = advise();'
  build_and_run
  share_a_module advice/host.cpp analysis/topic/guest.cpp || fail "a guest folder is compiled apart"
  share_a_module formats/{store/host,print/text/json}.cpp || fail "a guest file is compiled apart"
  ! share_a_module advice/host.cpp analysis/fit/hot.cpp || fail "a hot folder has lost its own unit"
}
