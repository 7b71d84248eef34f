#pragma once

#include <string>
#include <vector>

#include "experiments/experiment.hpp"

namespace cacheprobe::experiments {

// The experiments of one subfolder of experiments/, in the registry's order.
struct Topic {
  std::string folder{};
  std::string title{};
  std::string summary{};
  std::vector<const Experiment*> experiments{};
};

// Every experiment is in exactly one.
std::vector<Topic> topics();

}  // namespace cacheprobe::experiments
