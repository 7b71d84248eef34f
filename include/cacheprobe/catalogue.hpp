#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cacheprobe/run.hpp"
#include "cacheprobe/table.hpp"

namespace cacheprobe {

// A catalogue holds one run a model, at <gpu>/run.json, with its tables beside it and indexes of them all.

inline constexpr const char* run_file_name = "run.json";

// The names of its GPUs' folders, sorted; none if there is no such catalogue.
std::vector<std::string> catalogue_gpus(const std::filesystem::path& catalogue);

// table.json, table.csv and table.md.
void write_tables(const Table& table, const std::filesystem::path& folder);

}  // namespace cacheprobe
