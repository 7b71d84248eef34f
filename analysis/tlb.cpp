#include "analysis/analysers.hpp"

namespace cacheprobe::analysis {

void analyse_tlb(Findings& findings) {
  findings.infer("tlb.reach", "tlb.span",
                 [](const Curve& curve) { return capacity_of(find_levels(points_of(curve)).front()); });
}

}  // namespace cacheprobe::analysis
