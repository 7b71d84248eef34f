#pragma once

// What the host and the lookup kernels agree on.

#include <cuda_runtime.h>

#include "probes/cuda/launch/launch_record.hpp"
#include "probes/cuda/stream/stream_params.hpp"
#include "probes/lookups/gather_pattern.hpp"
#include "probes/lookups/lookup_shape.hpp"

namespace cacheprobe::cuda {

// A 2D array is too short for a large table, so the table is folded into bands side by side.
constexpr std::uint32_t band_rows = 32768;

// Items of 16 bytes that each thread streams at a time.
constexpr std::uint32_t stream_depth = 4;

// The lookups between two chunks of the stream are a segment. Its length may be a fraction of a group.
constexpr std::uint32_t segment_fraction_bits = 16;

struct LookupArguments {
  StridedPattern strided;
  GatherPattern gather;
  const void* table = nullptr;
  const std::uint32_t* indices = nullptr;
  cudaTextureObject_t texture = 0;
  std::uint32_t table_bytes = 0;
  std::uint32_t piece_bytes = 0;
  std::uint32_t groups = 0;          // of `loads_per_batch` loads or elements, dealt out to the warps
  std::uint32_t segment_groups = 0;  // per warp, in fixed point, rounded up
  std::uint32_t stream_chunks = 0;
  StreamParams in{};
  StreamParams out{};
  LaunchRecord* record = nullptr;
};

// A kernel that does not take its table as a parameter takes only the first part of this.
struct ArgumentsWithTable : LookupArguments {
  uint4 copy[largest_parameter_table.count / sizeof(uint4)];  // read in device code
};
static_assert(sizeof(ArgumentsWithTable) <= 4096);

// A kernel, and the constant bank of its module. Both are null for a placement that has no such kernel.
struct LookupEntry {
  const void* kernel;
  const void* bank;
};

LookupEntry strided_kernel(Placement placement, Bytes element, Spacing spacing);
LookupEntry gather_kernel(Placement placement, Bytes piece);
LookupEntry broadcast_kernel(Placement placement, Bytes piece);

// Goes through the words of a table in constant memory or in the parameters, each at a compile-time offset.
LookupEntry unrolled_kernel(Placement placement);

// Adds up, in `checksum`, every lane's first element in every batch of a strided pattern.
const void* strided_reference_kernel();

// Works out a gather's checksums with no load from the table: the table's in `checksum`, and the control's in
// `stream_checksum`.
const void* gather_reference_kernel();

// Fills the table for the broadcast kernels: words, or narrower pieces, count from 1 to `loads_per_batch` over and
// over.
const void* counting_fill_kernel();

}  // namespace cacheprobe::cuda
