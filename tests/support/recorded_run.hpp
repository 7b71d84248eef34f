#pragma once

#include "cacheprobe/analysis.hpp"
#include "cacheprobe/formats.hpp"

namespace cacheprobe {

// The run in data/ and its table, each made once for all the tests of a program.
inline const Run& h100_run() {
  static const Run run = load_run("data/nvidia-h100-80gb-hbm3/run.json");
  return run;
}

inline const Table& h100_table() {
  static const Table table = analyse(h100_run());
  return table;
}

}  // namespace cacheprobe
