#pragma once

#include "probes/cuda/kernels.hpp"

namespace cacheprobe::cuda {

__device__ __forceinline__ std::uint64_t cycles_now() {
  std::uint64_t cycles = 0;
  asm volatile("mov.u64 %0, %%clock64;" : "=l"(cycles)::"memory");
  return cycles;
}

__device__ __forceinline__ std::uint32_t short_cycles_now() {
  std::uint32_t cycles = 0;
  asm volatile("mov.u32 %0, %%clock;" : "=r"(cycles)::"memory");
  return cycles;
}

__device__ __forceinline__ std::uint64_t nanoseconds_now() {
  std::uint64_t nanoseconds = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds)::"memory");
  return nanoseconds;
}

__device__ __forceinline__ std::uint32_t this_sm() {
  std::uint32_t id = 0;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(id));
  return id;
}

// A block with nothing to do stays a moment: were it to leave at once, its SM could take another SM's block.
__device__ __forceinline__ void linger() {
  constexpr std::uint32_t linger_cycles = 6000;
  const std::uint32_t start = short_cycles_now();
  while (short_cycles_now() - start < linger_cycles) {
  }
}

__device__ __forceinline__ void record_start(LaunchRecord* record) {
  if (threadIdx.x == 0) atomicMax(&record->inverted_start, ~static_cast<unsigned long long>(nanoseconds_now()));
}

// For the whole block to call.
__device__ __forceinline__ void record_end(LaunchRecord* record) {
  __syncthreads();
  if (threadIdx.x == 0) atomicMax(&record->end, static_cast<unsigned long long>(nanoseconds_now()));
}

// For whole warps to call.
__device__ __forceinline__ void add_to_checksum(std::uint32_t* checksum, std::uint32_t sum) {
  for (int distance = warp_lanes / 2; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0U, sum, distance);
  if (threadIdx.x % warp_lanes == 0 && sum != 0) atomicAdd(checksum, sum);
}

// Reads bookkeeping past L1 and the constant caches, which are being measured.
template <typename Plain>
__device__ __forceinline__ Plain read_uncached(const Plain* source) {
  constexpr std::size_t word_count = sizeof(Plain) / sizeof(std::uint32_t);
  std::uint32_t words[word_count];  // NOLINT(*-avoid-c-arrays): must stay in registers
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

// A job that was moved to another SM stays unfinished.
__device__ __forceinline__ void finish(Job* job, std::uint32_t sm) {
  if (this_sm() == sm) job->state = JobState::finished;
}

}  // namespace cacheprobe::cuda
