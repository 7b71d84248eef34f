#pragma once

#include <functional>

#include "cacheprobe/table.hpp"

namespace cacheprobe::cli {

struct CacheRequest {
  int device = 0;
  bool refresh = false;  // measure even if there is a cached run
  // Whether a run that was disturbed or incomplete will do all the same.
  std::function<bool(const Table&)> has_enough{};
};

// The table of this card's cached run, which is measured first if there is none for this driver and this release.
// Of the processes that ask at once, one measures and the others wait for its run.
Table cached_table(const CacheRequest& request);

}  // namespace cacheprobe::cli
