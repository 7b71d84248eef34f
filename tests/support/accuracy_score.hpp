#pragma once

#include <map>
#include <string>
#include <vector>

#include "cacheprobe/table.hpp"

namespace cacheprobe::sim {

struct Tally {
  int passed = 0;
  std::vector<std::string> failures{};  // each names the model and the figure

  [[nodiscard]] int total() const { return passed + static_cast<int>(failures.size()); }
  [[nodiscard]] double share() const { return total() == 0 ? 0 : static_cast<double>(passed) / total(); }
};

struct Goal {
  const char* text = "";
  double share = 1;
  Tally tally{};

  [[nodiscard]] bool met() const { return tally.share() >= share; }
};

// How tables compare with the truth. A figure that is not `measured` misses the first two goals, but is never wrong.
struct Score {
  Goal widths{"Line, sector and fetch exact", 0.99};
  Goal capacities{"Capacity within 3%", 0.97};
  Goal intervals{"Interval holds the truth", 0.90};
  Goal never_wrong{"Stated figure within 15%", 1};

  void add(const Table& table, const std::map<std::string, double>& truth);

  [[nodiscard]] std::vector<const Goal*> goals() const { return {&widths, &capacities, &intervals, &never_wrong}; }
};

}  // namespace cacheprobe::sim
