#pragma once

#include <memory>

#include "cacheprobe/units.hpp"

namespace cacheprobe::cuda {

// A range of addresses that shows one allocation over and over. Only the driver API can make one, and its functions are
// looked up at run time, so that the program starts with no driver.
class AliasedMemory {
 public:
  // Null if the driver lacks the functions or refuses. `span` is a multiple of `size`.
  static std::unique_ptr<AliasedMemory> map(Bytes size, Bytes span);

  AliasedMemory() = default;
  AliasedMemory(const AliasedMemory&) = delete;
  AliasedMemory& operator=(const AliasedMemory&) = delete;
  ~AliasedMemory();

  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver API's pointers are integers
  [[nodiscard]] char* start() const { return reinterpret_cast<char*>(start_); }

 private:
  unsigned long long allocation_ = 0;
  unsigned long long start_ = 0;
  Bytes reserved_;
  Bytes mapped_;
};

}  // namespace cacheprobe::cuda
