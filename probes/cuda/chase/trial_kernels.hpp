#pragma once

// The kernels that run trials, and their arguments.

#include <cuda_runtime.h>

#include "probes/cuda/batch/lane_record.hpp"
#include "probes/cuda/batch/step_params.hpp"
#include "probes/cuda/launch/job.hpp"
#include "probes/cuda/launch/launch_record.hpp"

namespace cacheprobe::cuda {

struct TrialArguments {
  Job* jobs;
  std::uint32_t job_count;
  const StepParams* steps;
  LaneRecord* lanes;
  std::uint32_t* load_times;
  LaunchRecord* record;
  cudaTextureObject_t texture;
  cudaTextureObject_t texture_2d;
  const std::uint32_t* shared_image;
};
const void* trial_kernel();
const void* trial_constant_bank();

struct StreamArguments {
  StreamParams params;
  std::uint32_t readers_per_byte;  // consecutive blocks; it divides their number
  LaunchRecord* record;
};
const void* stream_kernel();

// Takes a const LinkParams*, with one entry for each row of the grid.
const void* link_kernel();

}  // namespace cacheprobe::cuda
