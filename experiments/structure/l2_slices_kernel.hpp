#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cacheprobe/experiment_kernel.hpp"

namespace cacheprobe::experiments::l2_slices {

// Offsets are within the page that HomeKernel uses.
struct Crowd {
  std::vector<int> sms{};  // the first few crowd the target, and the others divide the lines among them
  std::uint32_t crowding_sms = 0;
  std::uint32_t warps = 0;  // on each of those
  std::vector<std::uint32_t> lines{};
};

class CrowdKernel : public ExperimentKernel {
 public:
  virtual void prepare(const Crowd& crowd) = 0;

  // The cycles of an atomic on each line, while the crowd adds floats to one word of the `target` line, if there is
  // one. None if other work interrupted the launch.
  virtual std::optional<std::vector<double>> time_lines(std::optional<std::uint32_t> target) = 0;
};

}  // namespace cacheprobe::experiments::l2_slices
