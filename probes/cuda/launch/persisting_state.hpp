#pragma once

#include <optional>

#include "cacheprobe/units.hpp"

namespace cacheprobe::cuda {

// Changes the persisting set-aside, and in the end leaves it as it was, with no line persisting.
class PersistingState {
 public:
  explicit PersistingState(Bytes default_set_aside) : default_(default_set_aside), requested_(default_set_aside) {}
  PersistingState(const PersistingState&) = delete;
  PersistingState& operator=(const PersistingState&) = delete;
  ~PersistingState();

  // Readies the L2 for work that wants this set-aside, and that may leave lines persisting.
  void prepare(std::optional<Bytes> set_aside, bool will_persist);

 private:
  Bytes default_;
  Bytes requested_;
  bool lines_persist_ = false;
};

Bytes current_set_aside();

}  // namespace cacheprobe::cuda
