#pragma once

#include "probes/cuda/batch/lane_record.hpp"
#include "probes/cuda/launch/job.hpp"
#include "probes/cuda/launch/launch_record.hpp"

namespace cacheprobe::cuda {

// Counts the kernels that have reached each stage.
struct BankBarrier {
  std::uint32_t arrived;
  std::uint32_t warmed;
  std::uint32_t timed;
  std::uint32_t gave_up;
  std::uint32_t turns;  // that have been taken
};

struct BankArguments {
  Job* job;
  LaneRecord* lane;
  BankBarrier* barrier;
  LaunchRecord* record;
  std::uint32_t nodes;
  std::uint32_t kernel_count;
};

// The kernels read the first `filled` offsets in their order, and then the next `timed` in the opposite order.
struct TurnsArguments {
  Job* job;
  BankBarrier* barrier;
  const std::uint32_t* offsets;
  std::uint32_t* cycles;  // of each load
  std::uint32_t filled;
  std::uint32_t timed;
  std::uint32_t place;  // among the kernels
  std::uint32_t kernel_count;
};

// The other kernels' blocks upset the order in which SMs are filled, so each SM is offered several.
constexpr std::uint32_t bank_blocks_per_sm = 6;

// Every module, which is one .cu file, has a constant bank of its own.
struct BankModule {
  const void* kernel;
  const void* turns_kernel;
  const void* bank;
};
BankModule bank_module_0();
BankModule bank_module_1();
BankModule bank_module_2();
BankModule bank_module_3();

}  // namespace cacheprobe::cuda
