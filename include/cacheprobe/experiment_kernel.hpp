#pragma once

// Kernels include this in place of gpu.hpp, whose containers slow nvcc down.

#include "cacheprobe/access.hpp"

namespace cacheprobe {

// The base of the small interface behind which an experiment keeps a kernel of its own.
class ExperimentKernel {
 public:
  ExperimentKernel() = default;
  ExperimentKernel(const ExperimentKernel&) = delete;
  ExperimentKernel& operator=(const ExperimentKernel&) = delete;
  virtual ~ExperimentKernel() = default;
};

}  // namespace cacheprobe
