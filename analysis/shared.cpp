#include "analysis/analysers.hpp"

namespace cacheprobe::analysis {

void analyse_shared(Findings& findings) {
  findings.infer("shared.latency", "shared.footprint",
                 [](const Curve& curve) { return typical_across(Unit::cycles, points_of(curve)); });
}

}  // namespace cacheprobe::analysis
