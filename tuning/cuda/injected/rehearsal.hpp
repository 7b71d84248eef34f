#pragma once

#include <chrono>
#include <map>
#include <string>

#include "tuning/capture/launch.hpp"
#include "tuning/cuda/injected/memory_store.hpp"

namespace cacheprobe::injected {

// Of large pools, only the parts near a launch's arguments are kept, if a rehearsal shows that they are enough: `tune`
// runs the launch in another process, where the rest is not mapped and so would fault.
class Rehearsals {
 public:
  explicit Rehearsals(std::string folder) : folder_(std::move(folder)) {}

  // Puts the launch's memory in the store, and returns the launch as it was kept.
  capture::Launch keep(capture::Launch whole, MemoryStore& store, const helpers::Helpers& helpers,
                       std::chrono::seconds patience);

 private:
  std::string folder_;                            // of this process
  std::map<std::string, std::uint64_t> reaches_;  // for each kernel, the least that has not been too short
};

}  // namespace cacheprobe::injected
