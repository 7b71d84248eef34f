#include "probes/sweep/offsets.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace cacheprobe::probes {

Bytes largest_offset(const Prober& prober) {
  constexpr std::uint64_t most_pages = 99;  // well within a linear texture
  constexpr std::uint64_t spanned_l2s = 6;  // the most that such a trial needs: its tables and the shortest flush
  const Bytes memory = prober.memory();
  const Bytes spare = memory - std::min(memory, spanned_l2s * prober.device().l2_size);
  return std::min(spare / offset_step, most_pages) * offset_step;
}

TrialAt at_varied_offsets(const Prober& prober, std::function<Trial(double x, Bytes offset)> trial_at) {
  const std::uint64_t offsets = largest_offset(prober) / offset_step + 1;
  const std::uint64_t pages_apart = offsets % 3 == 0 ? 1 : 3;  // so that every offset is reached
  return [=, trial_at = std::move(trial_at), visits = std::map<double, std::uint64_t>{}](double x) mutable {
    return trial_at(x, (visits[x]++ * pages_apart % offsets) * offset_step);
  };
}

Case at_varied_offsets(const Prober& prober, std::string name, std::function<Trial(Bytes offset)> trial_at) {
  const auto anywhere = [trial_at = std::move(trial_at)](double, Bytes offset) { return trial_at(offset); };
  return {std::move(name), [next = at_varied_offsets(prober, anywhere)] { return next(0); }};
}

}  // namespace cacheprobe::probes
