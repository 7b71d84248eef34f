#include <algorithm>

#include "analysis/compare/compare.hpp"

namespace cacheprobe {

Worse worse_way(const Figure& figure) {
  // What the driver reports is either a setting or a count of what the card has.
  if (figure.status == Status::reported) return figure.role == Role::setting ? Worse::neither : Worse::lower;
  if (figure.role == Role::capacity || figure.role == Role::main_capacity) return Worse::lower;
  if (figure.role == Role::latency || figure.role == Role::main_latency) return Worse::higher;
  switch (figure.unit) {
    case Unit::gigabytes_per_second:
    case Unit::lookups_per_ns:
    case Unit::operations_per_ns:
    case Unit::megahertz:
      return Worse::lower;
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
