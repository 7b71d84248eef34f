#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "cacheprobe/probes.hpp"
#include "experiments/experiment.hpp"

namespace cacheprobe::experiments {

// The measuring half of an experiment, which need not be in the registry.
struct Measurement {
  std::string_view name;
  std::vector<const Experiment*> needs{};  // earlier in the plan
  std::function<void(MeasureContext&)> measure;
};

// Runs them in turn, and records what disturbed each.
Run measure(Gpu& gpu, const ProbeOptions& options, const std::vector<Measurement>& plan);

}  // namespace cacheprobe::experiments
