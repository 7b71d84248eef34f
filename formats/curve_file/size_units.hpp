#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "cacheprobe/units.hpp"
#include "formats/curve_file/columns.hpp"
#include "formats/curve_file/decimals.hpp"

// What a number in the column of sizes stands for.
namespace cacheprobe::curve_file {

// The value of --size-unit: "KiB", or a size such as "4B". None if it is empty; throws InputError if it is neither.
std::optional<Bytes> hinted_size_unit(std::string_view hint);

// Throws a Fault unless the sizes are in a unit that the hints, their heading or their cells state, or are plainly
// bytes.
void require_known_unit(std::span<const Record> rows, Mark mark, const Columns& columns, const CurveHints& hints);

}  // namespace cacheprobe::curve_file
