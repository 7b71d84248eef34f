#pragma once

#include <cstddef>
#include <optional>

#include "formats/curve_file/sheet.hpp"

// What the figures themselves say about columns that have no telling heading.
namespace cacheprobe::curve_file {

// Which of two columns holds the sizes, if that is plain.
std::optional<std::size_t> likelier_size(const Sheet& sheet, std::size_t a, std::size_t b);

// Whether the figures deny their headings, as when those are really a title with a comma in it.
bool look_swapped(const Sheet& sheet, std::size_t size, std::size_t latency);

// Whether the cells after `size` are the times of single loads, or of repeats.
bool holds_timed_loads(const Sheet& sheet, std::size_t size);

// Whether those are as MT4G writes them: many to a row, in whole cycles, after a size that could be bytes.
bool is_mt4g_shape(const Sheet& sheet, std::size_t size);

// Whether one column is the other in a coarser unit, rounded or truncated.
bool same_sizes(const Sheet& sheet, std::size_t fine, std::size_t coarse, double ratio);

// Whether a column of text tells apart several curves over the same sizes.
bool labels_series(const Sheet& sheet, std::size_t column, std::size_t size);

}  // namespace cacheprobe::curve_file
