#pragma once

#include <string>
#include <vector>

#include "formats/curve_file/sheet.hpp"

namespace cacheprobe::curve_file {

// One for each column of the body, empty where the file has none.
std::vector<std::string> find_headings(const Sheet& sheet);

}  // namespace cacheprobe::curve_file
