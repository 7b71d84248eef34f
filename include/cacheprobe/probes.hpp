#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "cacheprobe/gpu.hpp"
#include "cacheprobe/run.hpp"

namespace cacheprobe {

struct ProbeOptions {
  std::vector<std::string> only{};  // these experiments and those they build on; all if none
  bool serial = false;              // one thread at a time, on one SM at a time
  bool shuffle = false;             // run the experiments in a random order
  bool thorough = false;            // more repeats, finer edges and a wider span
  std::uint32_t seed = 1;
  std::function<void(const ExperimentRecord&, std::size_t finished, std::size_t total)> on_progress{};
  std::function<bool()> stop_requested{};
};

struct ExperimentSummary {
  std::string name{};
  std::string summary{};
};

std::vector<ExperimentSummary> list_experiments();

// Throws InputError if the options name an experiment that does not exist.
void check_options(const ProbeOptions& options);

// Measures. A failure or a request to stop gives a partial run that holds every finished curve. The caller fills in
// when the run started and how long it took.
Run probe(Gpu& gpu, const ProbeOptions& options = {});

}  // namespace cacheprobe
