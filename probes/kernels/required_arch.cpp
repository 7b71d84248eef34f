#include "probes/kernels/required_arch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "probes/sweep/prober.hpp"

namespace cacheprobe::probes {

std::string why_not_arch(int first_arch, const Device& device, const Software& software) {
  const long long card_arch = 10LL * device.compute_major + device.compute_minor;
  if (card_arch < first_arch) {
    return fmt::format("needs a GPU of compute capability {}.{} or later, and this one has {}", first_arch / 10,
                       first_arch % 10, device.compute_capability());
  }
  const std::string& built = software.kernel_arch;
  int built_arch = 0;
  std::from_chars(built.data() + std::min(built.size(), std::string_view{"sm_"}.size()), built.data() + built.size(),
                  built_arch);
  if (built_arch >= first_arch) return {};
  return fmt::format("needs kernels for sm_{} or later, and these are for {}: build with `make ARCH=sm_{}`", first_arch,
                     built, card_arch);
}

void require_arch(int first_arch, const Device& device, const Software& software) {
  if (const std::string reason = why_not_arch(first_arch, device, software); !reason.empty())
    throw CutShort{Ending::unsupported, reason};
}

}  // namespace cacheprobe::probes
