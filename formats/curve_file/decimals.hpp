#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "formats/curve_file/records.hpp"

namespace cacheprobe::curve_file {

// Either Reading::with_point or Reading::with_comma.
using Mark = std::optional<double> Reading::*;

struct Marks {
  Mark size = nullptr;
  Mark latency = nullptr;
};

// Whether "1,024" is a thousand or one, for each column. Every record has the readings chosen. Throws a Fault if a
// column mixes the two ways, or if nothing settles it.
Marks settle_marks(std::span<const Record> records, char delimiter, bool sizes_in_bytes, std::string_view hint);

}  // namespace cacheprobe::curve_file
