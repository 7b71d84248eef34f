#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "cacheprobe/units.hpp"
#include "formats/curve_file/cells.hpp"

// What the words of a heading say about its column.
namespace cacheprobe::curve_file {

// Anything longer is prose.
inline constexpr std::size_t longest_heading = 200;

// How surely a heading names the size, or the latency: the higher the surer, and 0 if it does not.
int size_rank(std::string_view heading);
int latency_rank(std::string_view heading);

// Quantities that look like a curve's, but whose steps are no capacities.
bool names_a_rate(std::string_view heading);
bool names_a_spread(std::string_view heading);
bool names_a_stride(std::string_view heading);

// Sizes that are no number of bytes, KiB and so on: "size (floats)", "4 KiB pages"; "log2(bytes)".
bool names_a_count(std::string_view heading);
bool names_a_logarithm(std::string_view heading);

bool is_only_a_unit(std::string_view heading);
std::optional<Bytes> size_unit_in(std::string_view heading);
std::optional<LatencyUnit> latency_unit_in(std::string_view heading);

}  // namespace cacheprobe::curve_file
