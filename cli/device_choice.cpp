#include "cli/device_choice.hpp"

#include "cacheprobe/cuda.hpp"
#include "cacheprobe/errors.hpp"
#include "cli/numbers.hpp"

namespace cacheprobe::cli {

std::vector<int> chosen_devices(const std::string& choice) {
  std::vector<int> indexes;
  if (choice == "all") {
    for (const GpuSummary& gpu : list_gpus()) indexes.push_back(gpu.index);
    return indexes;
  }
  const auto index = number_in<int>(choice);
  if (!index || *index < 0) {
    throw InputError{"--device takes a GPU's number or 'all', not '" + choice + "'; `cacheprobe devices` lists them"};
  }
  return {*index};
}

void require_device_number(int device) {
  if (device < 0) throw InputError{"--device takes a GPU's number; `cacheprobe devices` lists them"};
}

}  // namespace cacheprobe::cli
