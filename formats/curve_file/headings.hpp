#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cacheprobe/units.hpp"
#include "formats/curve_file/cells.hpp"
#include "formats/curve_file/sheet.hpp"

namespace cacheprobe::curve_file {

// One for each column of the body, empty where the file has none.
std::vector<std::string> find_headings(const Sheet& sheet);

// How surely a heading names the size, or the latency: the higher the surer, and 0 if it does not.
int size_rank(std::string_view heading);
int latency_rank(std::string_view heading);

// Quantities that look like a curve's, but whose steps are no capacities.
bool names_a_rate(std::string_view heading);
bool names_a_stride(std::string_view heading);

std::optional<Bytes> size_unit_in(std::string_view heading);
std::optional<LatencyUnit> latency_unit_in(std::string_view heading);

}  // namespace cacheprobe::curve_file
