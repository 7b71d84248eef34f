#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "tuning/capture/launch.hpp"
#include "tuning/cuda/helpers.hpp"

namespace cacheprobe::injected {

// The program's device memory.
class Allocations {
 public:
  // `mapped` is for cuMemMap, whose neighbouring mappings make one buffer.
  void add(capture::Span span, CUcontext context, bool mapped) { known_[span.start] = {span, context, mapped}; }
  // All that start in it.
  void remove(capture::Span span);
  void remove_all_of(CUcontext context);
  // Rises whenever memory goes.
  [[nodiscard]] std::uint64_t removals() const { return removals_; }

  // Fills in the regions and pieces that the arguments and these variables lead to, through any chain of pointers.
  // Throws if a parameter is a pointer to memory that cannot be replayed.
  void find_reachable(capture::Launch& launch, const std::vector<capture::Region>& variables,
                      helpers::Helpers& helpers) const;

 private:
  struct Allocation {
    capture::Span span;
    CUcontext context;
    bool mapped;
  };

  [[nodiscard]] std::vector<capture::Span> buffers(CUdevice device) const;

  std::map<std::uint64_t, Allocation> known_;
  std::uint64_t removals_ = 0;
};

}  // namespace cacheprobe::injected
