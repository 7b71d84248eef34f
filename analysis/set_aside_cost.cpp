#include "analysis/analysers.hpp"
#include "analysis/retention.hpp"

namespace cacheprobe::analysis {

void analyse_set_aside_cost(Findings& findings) {
  for (const auto& [name, size] : named_requests(findings.device())) {
    const Bytes request = size;
    for (const bool full : {false, true}) {
      if (full && request == 0_B) continue;
      const std::string state = full ? "full" : "empty";
      const std::string prefix = std::string{"set_aside."} + name + "." + state;
      findings.infer(prefix + ".l2_left", "set_aside.l2_left", [&](const Curve& curve) {
        return capacity_of(find_levels(series_for(curve, request, "full", full).points).front());
      });
      findings.infer(prefix + ".read_bandwidth", "set_aside.bandwidth", [&](const Curve& curve) {
        return typical(Unit::gigabytes_per_second, point_at(series_of(curve, state), request.as_double()));
      });
    }
  }
}

}  // namespace cacheprobe::analysis
