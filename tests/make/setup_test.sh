# shellcheck shell=bash

test_nothing_is_installed_when_nothing_is_missing() {
  succeeds probe
  lacks calls '^(apt-get|sudo)'
  lacks output Missing
}

test_just_what_is_missing_is_named_and_installed_in_one_call() {
  printf '%s\n' fmt/format.h csv.h rapidcheck.h >missing-headers
  succeeds probe
  has output '^Missing packages: libcsv-dev libfmt-dev$'
  has calls '^apt-get .* install .*-recommends libcsv-dev libfmt-dev$'
  lacks calls '^sudo'
}

test_the_tests_need_rapidcheck_but_the_gpu_tests_do_not() {
  echo rapidcheck.h >missing-headers
  fails test AUTO_INSTALL=0
  has output '^Missing packages: librapidcheck-dev$'
  succeeds build/test-gpu AUTO_INSTALL=0
  lacks calls rapidcheck
}

test_a_user_installs_through_sudo() {
  echo csv.h >missing-headers
  echo 1000 >user
  succeeds
  has calls '^sudo .*apt-get .* install .* libcsv-dev$'
}

expect_the_command_and_no_build() {
  has output "^  ${1}apt-get update && ${1}apt-get install -y libcsv-dev$"
  has output DEPS_PREFIX=
  lacks calls ' -c '
}

test_switched_off_it_prints_the_command() {
  echo csv.h >missing-headers
  fails AUTO_INSTALL=0
  lacks calls '^apt-get'
  expect_the_command_and_no_build ''
}

test_offline_it_prints_the_command() {
  echo csv.h >missing-headers
  touch offline
  fails
  expect_the_command_and_no_build ''
}

test_without_apt_it_prints_the_command() {
  echo csv.h >missing-headers
  rm bin/apt-get
  fails
  has output 'no apt-get'
  expect_the_command_and_no_build ''
}

test_without_the_right_to_install_it_prints_the_command() {
  echo csv.h >missing-headers
  echo 1000 >user
  touch sudo-refuses
  fails
  expect_the_command_and_no_build 'sudo '
  rm bin/sudo
  fails
  has output 'there is no sudo'
}

test_probing_goes_on_without_gnuplot() {
  rm bin/gnuplot
  touch offline
  succeeds probe
  has output '^Going on without gnuplot-nox'
  has calls '^cacheprobe probe'
}

test_a_prefix_is_searched_by_the_set_up_the_compiler_and_the_linker() {
  mkdir -p deps/{include,lib}
  succeeds DEPS_PREFIX=../deps
  has calls '^g\+\+ -x c\+\+ - .*/deps/include .*-L.*/deps/lib '
  has calls '^g\+\+ .*-isystem [^ ]*/deps/include .* -c build/units/cli/'
  has calls '-rpath,[^ ]*/deps/lib .*-o build/cacheprobe$'
  fails DEPS_PREFIX=../nowhere
  has output 'DEPS_PREFIX=../nowhere is not a folder'
}

test_fetching_the_libraries_needs_a_folder_and_no_other_goal() {
  fails deps
  has output 'make deps DEPS_PREFIX='
  fails deps probe DEPS_PREFIX=../new
  has output 'by itself'
  rm bin/apt-get
  fails deps DEPS_PREFIX=../new
  has output 'needs apt-get'
}
