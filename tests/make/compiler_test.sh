# shellcheck shell=bash

expect_one_line_and_no_build() {
  fails -j8 "$1"
  has output "$2"
  [[ $(grep -cv '^make' output) == 1 ]] || fail "the cure is not one line"
  lacks calls ' -c .* -o '
}

test_a_compiler_too_new_for_the_toolkit_gets_the_newest_that_works() {
  echo 15 >g++-version
  expect_one_line_and_no_build all 'too new .* up to 14\. Install g\+\+-14, and add CXX=g\+\+-14 '
  for version in 10 12 13 15; do ln -s g++ "bin/g++-$version"; done
  expect_one_line_and_no_build probe 'too new .* Add CXX=g\+\+-13 '
}

test_a_new_compiler_is_used_where_no_toolkit_refuses_it() {
  echo 14 >g++-version
  succeeds
  echo 15 >g++-version
  succeeds NVCC=
  succeeds NVCCFLAGS=-allow-unsupported-compiler
  succeeds build/libcacheprobe.a
}

test_a_compiler_too_old_gets_its_cure_even_without_a_toolkit() {
  echo 9.4.0 >g++-version
  ln -s g++ bin/g++-11
  expect_one_line_and_no_build NVCC= 'version 9\) is too old.* Add CXX=g\+\+-11 '
}

test_ccache_judges_a_kernel_by_its_files_and_not_by_one_pass() {
  cat >bin/ccache <<'EOF'
#!/usr/bin/env bash
echo "depend=${CCACHE_DEPEND:-0} ${*##*/}" >>"$MACHINE/cached"
exec "$@"
EOF
  chmod +x bin/ccache
  succeeds
  has cached '^depend=1 nvcc .* -MMD .* kernel.cu '
}
