#pragma once

// How a block finds the job that is meant for its SM.

#include <cstring>

#include "probes/cuda/launch/clocks.cuh"
#include "probes/cuda/launch/job.hpp"

namespace cacheprobe::cuda {

__device__ __forceinline__ std::uint32_t this_sm() {
  std::uint32_t id = 0;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(id));
  return id;
}

// A block with no work spins for a moment: if it exited at once, its SM could take a block that another SM needs.
__device__ __forceinline__ void occupy_sm_briefly() {
  constexpr std::uint32_t wait_cycles = 6000;
  const std::uint32_t start = cycles32_now();
  while (cycles32_now() - start < wait_cycles) {
  }
}

// Reads bookkeeping past L1 and the constant caches, which are being measured.
template <typename Plain>
__device__ __forceinline__ Plain read_uncached(const Plain* source) {
  constexpr std::size_t word_count = sizeof(Plain) / 4;
  std::uint32_t words[word_count];  // stays in registers
#pragma unroll
  for (std::size_t i = 0; i < word_count; ++i) words[i] = __ldcg(reinterpret_cast<const std::uint32_t*>(source) + i);
  Plain copy;
  memcpy(&copy, words, sizeof(Plain));
  return copy;
}

__device__ __forceinline__ bool claim(Job* job) {
  return atomicCAS(reinterpret_cast<std::uint32_t*>(&job->state), static_cast<std::uint32_t>(JobState::waiting),
                   static_cast<std::uint32_t>(JobState::claimed)) == static_cast<std::uint32_t>(JobState::waiting);
}

// For every thread of a launch that has one job: whether its block is the one that does it.
__device__ __forceinline__ bool takes_job(Job* job, std::uint32_t sm) {
  const bool here = this_sm() == sm;
  if (__syncthreads_or(static_cast<int>(here && threadIdx.x == 0 && claim(job))) != 0) return true;
  if (!here) occupy_sm_briefly();
  return false;
}

// A job that was moved to another SM stays unfinished.
__device__ __forceinline__ void finish(Job* job, std::uint32_t sm) {
  if (this_sm() == sm) job->state = JobState::finished;
}

}  // namespace cacheprobe::cuda
