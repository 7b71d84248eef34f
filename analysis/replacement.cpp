#include <algorithm>

#include "analysis/analysers.hpp"

namespace cacheprobe::analysis {
namespace {

// 1 if all three patterns come out as under LRU, and 0 if one clearly does not.
Figure behaves_as_lru(const Curve& curve, const std::string& cache) {
  // A hashed index crowds some sets, so even LRU strays a little from the ideal.
  constexpr double as_predicted = 0.12;
  constexpr double clearly_not = 0.22;
  const bool has_control = std::ranges::count(curve.x.categories, "recent") > 0;
  const double recent = has_control ? share_kept(curve, cache, "recent").value : 1;
  const double furthest =
      std::max({recent - share_kept(curve, cache, "refreshed").value, share_kept(curve, cache, "after a scan").value,
                share_kept(curve, cache, "long cycle").value});
  if (furthest > as_predicted && furthest < clearly_not) throw Unknown{"close to LRU, but not clearly so"};
  return exactly(Unit::count, furthest <= as_predicted ? 1 : 0);
}

}  // namespace

void analyse_replacement(Findings& findings) {
  for (const std::string cache : {"constant_l1", "l1", "l2"}) {
    findings.infer(cache + ".lru", "replacement.patterns", [&](const Curve& curve) {
      findings.require(cache + ".line");  // or the rings touched each line several times
      return behaves_as_lru(curve, cache);
    });
  }
}

}  // namespace cacheprobe::analysis
