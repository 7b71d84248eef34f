// Every load has an index of its own, which waits in a register.

#include "probes/cuda/lookups/segments.cuh"
#include "probes/cuda/lookups/table_access.cuh"

namespace cacheprobe::cuda {
namespace {

struct PieceIndices {
  std::uint32_t at[loads_per_batch];  // stays in registers
};

// Not inlined: one copy serves every kernel. The list is read as a stream, so that it does not evict the table.
__device__ __noinline__ PieceIndices indices_of(GatherPattern pattern, const std::uint32_t* list, std::uint32_t group) {
  const std::uint32_t first = pattern.first_load(group);
  const auto listed_at = [list](std::uint32_t position) { return __ldcs(list + position); };
  PieceIndices indices;
  const auto fill = [&](const GatherPattern& known) {
#pragma unroll
    for (std::uint32_t i = 0; i < loads_per_batch; ++i)
      indices.at[i] = known.piece_at(first + i, threadIdx.x % warp_lanes, listed_at);
  };
  // A copy of the loop for each usual case, which then needs no branch and few divisions.
  if (pattern.pieces() > 1) {
    fill(pattern);
  } else if (pattern.source() == IndexSource::list) {
    fill(pattern.of_single_pieces(IndexSource::list));
  } else if (pattern.source() == IndexSource::random) {
    fill(pattern.of_single_pieces(IndexSource::random));
  } else {
    fill(pattern.of_single_pieces(pattern.source() == IndexSource::column ? IndexSource::column
                                                                          : IndexSource::sequential));
  }
  return indices;
}

__device__ __forceinline__ std::uint32_t shuffled_sum(std::uint32_t word, std::uint32_t lane) {
  return __shfl_sync(~0U, word, static_cast<int>(lane));
}
__device__ __forceinline__ std::uint32_t shuffled_sum(uint2 words, std::uint32_t lane) {
  return shuffled_sum(words.x, lane) + shuffled_sum(words.y, lane);
}
__device__ __forceinline__ std::uint32_t shuffled_sum(uint4 words, std::uint32_t lane) {
  return shuffled_sum(uint2{words.x, words.y}, lane) + shuffled_sum(uint2{words.z, words.w}, lane);
}

template <Placement Where, typename Piece>
__global__ void __launch_bounds__(block_threads, 1) gather(CACHEPROBE_GRID_CONSTANT ArgumentsFor<Where> arguments) {
  record_start(arguments.record);
  if constexpr (Where == Placement::shared) {
    arguments.gather.padded() ? fill_shared_padded<Piece>(arguments, arguments.gather.pieces())
                              : fill_shared(arguments);
  }
  [[maybe_unused]] Piece own{};
  if constexpr (Where == Placement::registers) {
    own = static_cast<const Piece*>(arguments.table)[threadIdx.x % warp_lanes];
  }

  const std::uint32_t warps = gridDim.x * block_warps;
  std::uint32_t group = blockIdx.x * block_warps + threadIdx.x / warp_lanes;
  std::uint32_t repeats_left = 0;
  std::uint32_t sum = 0;
  PieceIndices indices{};
  run_segments(arguments, warps, sum, [&](std::uint32_t end) {
#pragma unroll 1
    for (; group < end; group += warps, --repeats_left) {
      if (repeats_left == 0) {
        indices = indices_of(arguments.gather, arguments.indices, group);
        repeats_left = arguments.gather.repeats();
      }
      // Zero, but the compiler cannot tell, so it makes every load again.
      [[maybe_unused]] const std::uint32_t origin = repeats_left & arguments.in.zero;
#pragma unroll
      for (const std::uint32_t index : indices.at) {
        if constexpr (Where == Placement::none) {
          sum += index;
        } else if constexpr (Where == Placement::registers) {
          sum += shuffled_sum(own, index);
        } else {
          sum += word_sum(load_piece<Where, Piece>(arguments, origin + index, 0));
        }
      }
    }
  });
}

// The sum of what the store pattern puts in a piece.
__device__ __forceinline__ std::uint32_t pattern_in_piece(std::uint32_t index, std::uint32_t bytes) {
  const std::uint32_t address = index * bytes;
  if (bytes < 4) return (pattern_word(address / 4) >> (8 * (address % 4))) & ((1U << (8 * bytes)) - 1);
  std::uint32_t sum = 0;
  for (std::uint32_t word = 0; word < bytes / 4; ++word) sum += pattern_word(address / 4 + word);
  return sum;
}

__global__ void __launch_bounds__(block_threads, 1) gather_reference(const LookupArguments arguments) {
  const std::uint32_t warps = gridDim.x * block_warps;
  const std::uint32_t repeats = arguments.gather.repeats();
  std::uint32_t of_table = 0;
  std::uint32_t of_indices = 0;
  for (std::uint32_t group = blockIdx.x * block_warps + threadIdx.x / warp_lanes; group < arguments.groups;
       group += repeats * warps) {
    const std::uint32_t uses = min(repeats, (arguments.groups - group + warps - 1) / warps);
    for (const std::uint32_t index : indices_of(arguments.gather, arguments.indices, group).at) {
      of_table += uses * pattern_in_piece(index, arguments.piece_bytes);
      of_indices += uses * index;
    }
  }
  add_to_checksum(&arguments.record->checksum, of_table);
  add_to_checksum(&arguments.record->stream_checksum, of_indices);
}

template <Placement Where>
LookupEntry gather_of(Bytes piece) {
  return with_piece_type(piece, [](auto value) { return entry_of(gather<Where, decltype(value)>); });
}

}  // namespace

LookupEntry gather_kernel(Placement placement, Bytes piece) {
  switch (placement) {
    case Placement::none:
      return entry_of(gather<Placement::none, std::uint32_t>);
    case Placement::global:
    case Placement::persisting:  // the window is a property of the launch
      return gather_of<Placement::global>(piece);
    case Placement::read_only:
      return gather_of<Placement::read_only>(piece);
    case Placement::constant:
      return gather_of<Placement::constant>(piece);
    case Placement::parameter:
      return gather_of<Placement::parameter>(piece);
    case Placement::shared:
    case Placement::shared_padded:  // the padding is in the pattern
      return gather_of<Placement::shared>(piece);
    case Placement::registers:
      return gather_of<Placement::registers>(piece);
    case Placement::texture:
      return gather_of<Placement::texture>(piece);
    case Placement::annotated:
      return gather_of<Placement::annotated>(piece);
    case Placement::constant_uniform:
    case Placement::texture_2d:
      break;
  }
  return {};
}

const void* gather_reference_kernel() { return reinterpret_cast<const void*>(gather_reference); }

}  // namespace cacheprobe::cuda
