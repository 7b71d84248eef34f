#pragma once

#include <stdexcept>

namespace cacheprobe {

// Every message names the cause and the cure. Any other exception ends the program with status 1.

// Bad usage or a bad file: status 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// No usable GPU: status 3.
struct NoGpuError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// An allocation failed. A GPU that is already open can still do what needs no more memory.
struct GpuFullError : NoGpuError {
  using NoGpuError::NoGpuError;
};

}  // namespace cacheprobe
