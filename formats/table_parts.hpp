#pragma once

#include <string>

#include "cacheprobe/table.hpp"
#include "formats/json.hpp"

namespace cacheprobe {

Json table_json(const Table& table);

// C++17 that nvcc takes too.
std::string table_header(const Table& table);

}  // namespace cacheprobe
