// A warp computes one index and loads at fixed offsets from it, so that memory is timed and not arithmetic.

#include "probes/cuda/lookups/segments.cuh"
#include "probes/cuda/lookups/table_access.cuh"

namespace cacheprobe::cuda {
namespace {

// The widest load is 16 bytes, so an element of 32 is two pieces.
template <std::uint32_t ElementBytes>
using PieceOf =
    std::conditional_t<ElementBytes == 4, std::uint32_t, std::conditional_t<ElementBytes == 8, uint2, uint4>>;

template <Placement Where, std::uint32_t ElementBytes, Spacing Fixed>
__device__ __forceinline__ std::uint32_t sum_batch(const ArgumentsFor<Where>& arguments, std::uint32_t first) {
  using Piece = PieceOf<ElementBytes>;
  constexpr std::uint32_t pieces = ElementBytes / sizeof(Piece);
  if constexpr (Where == Placement::none) return first;
  if constexpr (Where == Placement::shared_padded) first += first / warp_lanes;  // a batch stays within its row

  std::uint32_t sum = 0;
#pragma unroll
  for (std::uint32_t i = 0; i < loads_per_batch * pieces; ++i) {
    const std::uint32_t load = i / pieces;
    if constexpr (Where == Placement::texture_2d) {
      constexpr std::uint32_t width = row_elements(Fixed);
      constexpr bool within_a_row = Fixed == Spacing::adjacent;
      const std::uint32_t element = first + (within_a_row ? 0 : load * spacing_elements(Fixed, ElementBytes));
      const std::uint32_t row = element / width;
      const std::uint32_t column = element % width + row / band_rows * width + (within_a_row ? load : 0);
      const uint4 texel = fetch_2d(arguments.texture, column * pieces + i % pieces, row % band_rows);
      sum += texel.x + (sizeof(Piece) > 4 ? texel.y : 0) + (sizeof(Piece) > 8 ? texel.z + texel.w : 0);
    } else {
      const std::uint32_t ahead = load * spacing_elements(Fixed, ElementBytes) * pieces + i % pieces;
      // ptxas keeps a uniform load uniform only if it is combined with a value of the lane's own, as in a filter.
      const std::uint32_t weight = Where == Placement::constant_uniform ? 1 + (threadIdx.x & arguments.in.zero) : 1;
      sum += weight * word_sum(load_piece<Where, Piece>(arguments, first * pieces, ahead));
    }
  }
  return sum;
}

template <Placement Where, std::uint32_t ElementBytes, Spacing Fixed>
__global__ void __launch_bounds__(block_threads, 1) look_up(CACHEPROBE_GRID_CONSTANT ArgumentsFor<Where> arguments) {
  using Piece = PieceOf<ElementBytes>;
  record_start(arguments.record);
  if constexpr (Where == Placement::shared) fill_shared(arguments);
  if constexpr (Where == Placement::shared_padded) fill_shared_padded<Piece>(arguments, ElementBytes / sizeof(Piece));
  // The compiler knows an index to be uniform if no thread's number enters it, so a block then acts as one warp.
  constexpr bool uniform = Where == Placement::constant_uniform;
  const std::uint32_t address = uniform ? 0 : threadIdx.x % warp_lanes % arguments.strided.distinct;
  const std::uint32_t warps = uniform ? gridDim.x : gridDim.x * block_warps;

  std::uint32_t sum = 0;
  std::uint32_t batch = uniform ? blockIdx.x : blockIdx.x * block_warps + threadIdx.x / warp_lanes;
  run_segments(arguments, warps, sum, [&](std::uint32_t end) {
#pragma unroll 1
    for (; batch < end; batch += warps) {
      const std::uint32_t first = arguments.strided.template first_element<Fixed>(batch, address);
      sum += sum_batch<Where, ElementBytes, Fixed>(arguments, first);
    }
  });
}

template <Placement Where, std::uint32_t ElementBytes>
LookupEntry for_spacing(Spacing spacing) {
  if constexpr (Where != Placement::shared_padded) {
    if (spacing == Spacing::near) return entry_of(look_up<Where, ElementBytes, Spacing::near>);
    if (spacing == Spacing::far) return entry_of(look_up<Where, ElementBytes, Spacing::far>);
  }
  return entry_of(look_up<Where, ElementBytes, Spacing::adjacent>);
}

template <Placement Where>
LookupEntry for_element(Bytes element, Spacing spacing) {
  if (element == 4_B) return for_spacing<Where, 4>(spacing);
  if (element == 8_B) return for_spacing<Where, 8>(spacing);
  return element == 16_B ? for_spacing<Where, 16>(spacing) : for_spacing<Where, 32>(spacing);
}

template <Spacing Fixed>
__device__ std::uint32_t sum_first_elements(const LookupArguments& arguments) {
  const std::uint32_t group = threadIdx.x % warp_lanes % arguments.strided.distinct;
  std::uint32_t sum = 0;
  for (std::uint32_t batch = blockIdx.x * block_warps + threadIdx.x / warp_lanes; batch < arguments.groups;
       batch += gridDim.x * block_warps)
    sum += arguments.strided.first_element<Fixed>(batch, group);
  return sum;
}

__global__ void __launch_bounds__(block_threads, 1) strided_reference(const LookupArguments arguments) {
  const Spacing spacing = arguments.strided.spacing;
  add_to_checksum(&arguments.record->checksum, spacing == Spacing::near ? sum_first_elements<Spacing::near>(arguments)
                                               : spacing == Spacing::far
                                                   ? sum_first_elements<Spacing::far>(arguments)
                                                   : sum_first_elements<Spacing::adjacent>(arguments));
}

}  // namespace

const void* strided_reference_kernel() { return reinterpret_cast<const void*>(strided_reference); }

LookupEntry strided_kernel(Placement placement, Bytes element, Spacing spacing) {
  switch (placement) {
    case Placement::none:
      return for_spacing<Placement::none, 4>(spacing);
    case Placement::global:
    case Placement::persisting:  // the window is a property of the launch
      return for_element<Placement::global>(element, spacing);
    case Placement::constant:
      return for_element<Placement::constant>(element, spacing);
    case Placement::constant_uniform:
      return for_element<Placement::constant_uniform>(element, spacing);
    case Placement::parameter:
      return for_element<Placement::parameter>(element, spacing);
    case Placement::read_only:
      return for_element<Placement::read_only>(element, spacing);
    case Placement::texture:
      return for_element<Placement::texture>(element, spacing);
    case Placement::texture_2d:
      return for_element<Placement::texture_2d>(element, spacing);
    case Placement::shared:
      return for_element<Placement::shared>(element, spacing);
    case Placement::shared_padded:
      return for_element<Placement::shared_padded>(element, spacing);
    case Placement::annotated:
      return for_element<Placement::annotated>(element, spacing);
    case Placement::registers:
      break;
  }
  return {};
}

}  // namespace cacheprobe::cuda
