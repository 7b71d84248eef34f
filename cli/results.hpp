#pragma once

#include <filesystem>
#include <string>

#include "cacheprobe/grid.hpp"
#include "cacheprobe/run.hpp"
#include "cacheprobe/table.hpp"

namespace cacheprobe::cli {

// Makes <results>/<gpu>-<time>/. No two callers get the same folder, on any number of machines.
std::filesystem::path new_results_folder(const Device& device, const std::filesystem::path& results = "results");

// Everything but run.json: the tables, the curves as CSV, answers.md, the plots and report.html.
void write_outputs(const Run& run, const Table& table, const std::filesystem::path& folder);

// The table, and in text the headline answers under it.
std::string summary_of(const Table& table, Format format);

}  // namespace cacheprobe::cli
