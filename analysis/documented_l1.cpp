#include "analysis/documented_l1.hpp"

#include <algorithm>
#include <array>

namespace cacheprobe::analysis {
namespace {

struct Documented {
  std::array<std::string_view, 5> capabilities{};
  Bytes l1{};
  Bytes shared{};  // the most for one SM
};

// From "Compute Capabilities" in the CUDA Programming Guide.
constexpr std::array documented{
    Documented{{"5.0", "5.3", "6.0", "6.2"}, 24_KiB, 64_KiB},
    Documented{{"5.2"}, 24_KiB, 96_KiB},
    Documented{{"6.1"}, 48_KiB, 96_KiB},
    Documented{{"7.0", "7.2"}, 128_KiB, 96_KiB},
    Documented{{"7.5"}, 96_KiB, 64_KiB},
    Documented{{"8.0", "8.7"}, 192_KiB, 164_KiB},
    Documented{{"8.6", "8.9", "12.0", "12.1"}, 128_KiB, 100_KiB},
    Documented{{"9.0", "10.0", "10.1", "10.3", "11.0"}, 256_KiB, 228_KiB},
};

}  // namespace

Figure documented_l1_size(const Device& device) {
  const std::string capability = device.compute_capability();
  for (const Documented& sizes : documented) {
    if (std::ranges::count(sizes.capabilities, capability) == 0) continue;
    // The one part of the entry that this card can confirm.
    if (device.shared_per_sm != sizes.shared) {
      return Figure::unresolved("the driver's shared memory is not that documented for compute capability " +
                                capability);
    }
    Figure figure = Figure::reported(Unit::bytes, sizes.l1.as_double());
    figure.reason = device.carveouts.empty() ? "NVIDIA's documented size"
                                             : "NVIDIA's documented size of L1 and shared memory together";
    return figure;
  }
  return Figure::unresolved("this release knows no documented size for compute capability " + capability);
}

}  // namespace cacheprobe::analysis
