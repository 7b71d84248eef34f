#include <algorithm>

#include "analysis/compare/compare.hpp"

namespace cacheprobe {

Worse worse_way(std::string_view name, const Figure& figure) {
  // What the driver reports is either a setting or a count of what the card has.
  if (figure.status == Status::reported) return figure.is_setting ? Worse::neither : Worse::lower;
  const auto names = [&](std::string_view property) { return name.find(property) != std::string_view::npos; };
  switch (figure.unit) {
    case Unit::gigabytes_per_second:
    case Unit::lookups_per_ns:
    case Unit::operations_per_ns:
    case Unit::megahertz:
      return Worse::lower;
    case Unit::bytes:
      return names("capacity") ? Worse::lower : Worse::neither;
    case Unit::cycles:
      return names("latency") ? Worse::higher : Worse::neither;
    default:
      return Worse::neither;
  }
}

double latency_at_clock(double cycles, double measured_mhz, double mhz) {
  return measured_mhz > 0 ? cycles * std::max(1.0, mhz / measured_mhz) : cycles;
}

Figure sm_clock_of(const Table& table) {
  const double clock = table.conditions.sm_clock_mhz;
  return clock > 0 ? Figure::measured(Unit::megahertz, clock, {clock, clock}) : Figure::unresolved("not measured");
}

}  // namespace cacheprobe
