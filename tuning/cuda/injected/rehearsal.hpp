#pragma once

#include <chrono>
#include <string>

#include "tuning/capture/launch.hpp"
#include "tuning/cuda/injected/memory_store.hpp"

namespace cacheprobe::injected {

// Keeps the launch's memory in the store, whose file is in `folder`. Of large pools it keeps only the parts near the
// arguments, if a rehearsal shows that they are enough: `tune` runs the launch in another process, where the rest is
// not mapped and so would fault. Returns the launch as it was kept.
capture::Launch keep_what_it_uses(capture::Launch whole, MemoryStore& store, const helpers::Helpers& helpers,
                                  const std::string& folder, std::chrono::seconds patience);

}  // namespace cacheprobe::injected
