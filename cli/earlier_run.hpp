#pragma once

#include <filesystem>

#include "cacheprobe/run.hpp"

namespace cacheprobe::cli {

// Saves the folder's run.json. A run that is there already may be the only copy: it is kept under another name, and
// its curves and plots go, so that none passes for the new run's.
void save_over_earlier_run(const Run& run, const std::filesystem::path& folder);

}  // namespace cacheprobe::cli
