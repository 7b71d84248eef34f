#pragma once

#include <string>
#include <vector>

#include "cacheprobe/table.hpp"

namespace cacheprobe {

// The sentences under the summary, for figures that fit none of its columns.
std::vector<std::string> overview_notes(const Table& table);

}  // namespace cacheprobe
