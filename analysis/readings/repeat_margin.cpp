#include "analysis/readings/repeat_margin.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cacheprobe::analysis {
namespace {

// What separates two runs of an idle card, as `make repeatability` shows it.
constexpr double size_share = 0.01;
constexpr double latency_share = 0.01;
constexpr double least_cycles = 0.1;    // figures are printed to a tenth of a cycle
constexpr double rate_share = 0.015;    // timed over a whole launch, so the clock's steps count too
constexpr double lookup_share = 0.022;  // some kernels settle at one of two rates, 3% apart
constexpr double hit_rate_margin = 0.015;

double repeat_margin(const Figure& figure) {
  const double size = std::abs(figure.value);
  switch (figure.unit) {
    case Unit::bytes:  // a line, a sector or a grant is exact
      return figure.interval.low < figure.interval.high ? std::round(size_share * size) : 0;
    case Unit::cycles:
      return std::max(least_cycles, latency_share * size);
    case Unit::lookups_per_ns:
      return lookup_share * size;
    case Unit::gigabytes_per_second:
    case Unit::operations_per_ns:
    case Unit::megahertz:
      return rate_share * size;
    case Unit::share:
      return hit_rate_margin;
    case Unit::count:
    case Unit::mask:
      break;
  }
  return 0;
}

}  // namespace

Figure with_margin(Figure figure, double margin) {
  const double low = figure.value < 0 ? figure.value - margin : std::max(0.0, figure.value - margin);
  const bool is_share = figure.unit == Unit::share && figure.value <= 1;
  const double high = is_share ? std::min(1.0, figure.value + margin) : figure.value + margin;
  figure.interval = {std::min(figure.interval.low, low), std::max(figure.interval.high, high)};
  return figure;
}

Figure with_relative_margin(const Figure& figure, double share_of_value) {
  return with_margin(figure, share_of_value * figure.value);
}

Figure covering_a_repeat(Figure figure) {
  if (figure.status != Status::measured) return figure;
  const double margin = repeat_margin(figure);
  return with_margin(std::move(figure), margin);
}

}  // namespace cacheprobe::analysis
