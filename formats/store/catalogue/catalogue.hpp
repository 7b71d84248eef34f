#pragma once

#include <map>
#include <string>

#include "cacheprobe/table.hpp"
#include "formats/store/files/folder_update.hpp"

namespace cacheprobe {

// A catalogue holds one run a model, at <gpu>/run.json, with its tables beside it and indexes of them all.

inline constexpr const char* run_file_name = "run.json";

using TablesByGpu = std::map<std::string, Table>;  // by the GPU's folder

// gpus.csv and gpus.json: every figure of every GPU.
Files catalogue_data_files(const TablesByGpu& tables);

// All that follows from the runs: each GPU's tables, README.md, gpus.csv and gpus.json.
Files catalogue_files(const TablesByGpu& tables);

// What to call each GPU, by its folder: its name, followed by its hardware where two models have that name.
std::map<std::string, std::string> catalogue_labels(const TablesByGpu& tables);

}  // namespace cacheprobe
