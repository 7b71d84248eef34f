#include "probes/sweep/offsets.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/fit/thresholds.hpp"

namespace cacheprobe::probes {

Bytes largest_offset(const Prober& prober) {
  constexpr std::uint64_t most_pages = 99;  // well within a linear texture
  constexpr std::uint64_t spanned_l2s = 6;  // the most that such a trial needs: its tables and the shortest flush
  const Bytes memory = prober.memory();
  const Bytes spare = memory - std::min(memory, spanned_l2s * prober.device().l2_size);
  return std::min(spare / offset_step, most_pages) * offset_step;
}

Bytes roomiest_offset(Prober& prober, const Edge& edge, Interval plateaus, const analysis::TlbShare& tlb,
                      const TrialAtOffset& trial_at) {
  // With 80 slices every fifth page is an even start. With 94 none is, but one of a dozen comes within 1%.
  constexpr std::uint64_t most_pages = 12;
  constexpr double step = 1.01;
  constexpr double furthest = 1.2;  // times the half-miss size
  const double barely_risen = fit::onset_share * (plateaus.high - plateaus.low);
  const auto latency = [&](double x, Bytes offset) {
    return prober.run({trial_at(x, offset)}).front().back().per_load.count - tlb.at(x);
  };
  const auto usual_latency = [&](double x, Bytes offset) {
    return median({latency(x, offset), latency(x, offset), latency(x, offset)});
  };
  const std::uint64_t pages = std::min(largest_offset(prober) / offset_step + 1, most_pages);
  if (pages == 1) return 0_B;
  double most = edge.onset / step;
  const double slowest_hit = plateaus.low + barely_risen;
  Bytes best;
  for (Bytes offset; offset < pages * offset_step; offset = offset + offset_step) {
    while (most < furthest * edge.half_miss && latency(step * most, offset) <= slowest_hit) {
      most *= step;
      best = offset;
    }
  }
  // Noise may have stopped the first page early.
  return best > 0_B && usual_latency(most, 0_B) > usual_latency(most, best) + barely_risen ? best : 0_B;
}

TrialAt at_varied_offsets(const Prober& prober, TrialAtOffset trial_at) {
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
