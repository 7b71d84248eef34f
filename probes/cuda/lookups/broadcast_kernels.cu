// Every thread goes through the table in order and does one FMA with each value, as with a filter's coefficients. The
// compiler is free to merge neighbouring loads, or to make a constant an operand, as it is in a user's kernel.
// All of a block's warps do each group, so that the compiler knows the loops to be uniform.

#include <utility>

#include "probes/cuda/lookups/segments.cuh"
#include "probes/cuda/lookups/table_access.cuh"

namespace cacheprobe::cuda {
namespace {

// The bits of a small integer are a subnormal float, and subnormals add as integers do. So the checksum is exact.
class Accumulators {
 public:
  __device__ __forceinline__ explicit Accumulators(float one) : one_(one) {}

  __device__ __forceinline__ void add(std::uint32_t turn, std::uint32_t word) {
    sums_[turn % count] = __fmaf_ieee_rn(one_, __uint_as_float(word), sums_[turn % count]);
  }
  __device__ __forceinline__ void add(std::uint32_t turn, uint2 words) {
    add(2 * turn, words.x);
    add(2 * turn + 1, words.y);
  }
  __device__ __forceinline__ void add(std::uint32_t turn, uint4 words) {
    add(2 * turn, uint2{words.x, words.y});
    add(2 * turn + 1, uint2{words.z, words.w});
  }

  [[nodiscard]] __device__ __forceinline__ std::uint32_t total() const {
    std::uint32_t bits = 0;
#pragma unroll
    for (const float sum : sums_) bits += __float_as_uint(sum);
    return bits;
  }

 private:
  static constexpr std::uint32_t count = 4;  // an FMA's latency, so that none waits for the one before

  float one_;
  float sums_[count] = {};  // stays in registers
};

// 1.0, which the compiler takes for a value of the thread's own.
__device__ __forceinline__ float opaque_one(const LookupArguments& arguments) {
  return __uint_as_float(__float_as_uint(1.0F) + (threadIdx.x & arguments.in.zero));
}

// A tile is as many pieces as a group has loads.
template <Placement Where, typename Piece>
__device__ __forceinline__ void add_tile(const ArgumentsFor<Where>& arguments, Accumulators& sums, std::uint32_t tile) {
#pragma unroll
  for (std::uint32_t i = 0; i < loads_per_batch; ++i)
    sums.add(i, load_piece<Where, Piece>(arguments, tile * loads_per_batch, i));
}

template <Placement Where, typename Piece>
__global__ void __launch_bounds__(block_threads, 1) broadcast(CACHEPROBE_GRID_CONSTANT ArgumentsFor<Where> arguments) {
  record_start(arguments.record);
  if constexpr (Where == Placement::shared) fill_shared(arguments);

  const std::uint32_t tiles = arguments.table_bytes / (loads_per_batch * sizeof(Piece));
  std::uint32_t group = blockIdx.x;
  std::uint32_t tile = __umulhi(scramble(blockIdx.x), tiles);
  std::uint32_t sum = 0;
  run_segments(arguments, gridDim.x, sum, [&](std::uint32_t end) {
    Accumulators sums{opaque_one(arguments)};
#pragma unroll 1
    for (; group < end; group += gridDim.x) {
      if constexpr (Where == Placement::none) {
        sums.add(0, 1);
      } else {
        add_tile<Where, Piece>(arguments, sums, tile);
      }
      tile = tile + 1 == tiles ? 0 : tile + 1;
    }
    sum += sums.total();
  });
}

// The first `count` tiles. The compiler would roll so long a loop up again, whatever the pragma.
template <Placement Where, std::uint32_t... Tile>
__device__ __forceinline__ void add_tiles(const ArgumentsFor<Where>& arguments, Accumulators& sums, std::uint32_t count,
                                          std::integer_sequence<std::uint32_t, Tile...> /*tiles*/) {
  static_cast<void>(((add_tile<Where, std::uint32_t>(arguments, sums, Tile), Tile + 1 < count) && ...));
}

template <Placement Where>
__global__ void __launch_bounds__(block_threads, 1) unrolled(CACHEPROBE_GRID_CONSTANT ArgumentsFor<Where> arguments) {
  constexpr std::uint32_t tile_bytes = loads_per_batch * sizeof(std::uint32_t);
  constexpr std::uint32_t most_tiles =
      (Where == Placement::parameter ? largest_parameter_table.count : largest_unrolled_table.count) / tile_bytes;
  record_start(arguments.record);

  const std::uint32_t all_tiles = arguments.table_bytes / tile_bytes;
  // A short first pass sets the blocks apart.
  std::uint32_t pass_tiles = 1 + __umulhi(scramble(blockIdx.x), all_tiles);
  std::uint32_t done = 0;
  std::uint32_t sum = 0;
  run_segments(arguments, gridDim.x, sum, [&](std::uint32_t end) {
    Accumulators sums{opaque_one(arguments)};
    const std::uint32_t due = (end + gridDim.x - 1 - blockIdx.x) / gridDim.x;
#pragma unroll 1
    while (done < due) {
      const std::uint32_t tiles = min(due - done, pass_tiles);
      pass_tiles = all_tiles;
      done += tiles;
      add_tiles<Where>(arguments, sums, tiles, std::make_integer_sequence<std::uint32_t, most_tiles>{});
    }
    sum += sums.total();
  });
}

__global__ void fill_counting(const LookupArguments arguments) {
  const std::uint32_t unit = min(arguments.piece_bytes, 4U);
  auto* const bytes = static_cast<std::uint8_t*>(const_cast<void*>(arguments.table));
  for (std::uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; i < arguments.table_bytes; i += gridDim.x * blockDim.x)
    bytes[i] = static_cast<std::uint8_t>(i % unit == 0 ? i / unit % loads_per_batch + 1 : 0);
}

template <Placement Where>
LookupEntry broadcast_of(Bytes piece) {
  return with_piece_type(piece, [](auto value) { return entry_of(broadcast<Where, decltype(value)>); });
}

}  // namespace

LookupEntry broadcast_kernel(Placement placement, Bytes piece) {
  switch (placement) {
    case Placement::none:
      return entry_of(broadcast<Placement::none, std::uint32_t>);
    case Placement::global:
    case Placement::persisting:  // the window is a property of the launch
      return broadcast_of<Placement::global>(piece);
    case Placement::read_only:
      return broadcast_of<Placement::read_only>(piece);
    case Placement::constant:
      return broadcast_of<Placement::constant>(piece);
    case Placement::parameter:
      return broadcast_of<Placement::parameter>(piece);
    case Placement::shared:
      return broadcast_of<Placement::shared>(piece);
    case Placement::texture:
      return broadcast_of<Placement::texture>(piece);
    case Placement::annotated:
      return broadcast_of<Placement::annotated>(piece);
    case Placement::constant_uniform:
    case Placement::texture_2d:
    case Placement::registers:
    case Placement::shared_padded:
      break;
  }
  return {};
}

LookupEntry unrolled_kernel(Placement placement) {
  return placement == Placement::parameter ? entry_of(unrolled<Placement::parameter>)
                                           : entry_of(unrolled<Placement::constant>);
}

const void* counting_fill_kernel() { return reinterpret_cast<const void*>(fill_counting); }

}  // namespace cacheprobe::cuda
