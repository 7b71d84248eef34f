#include "analysis/analysers.hpp"

namespace cacheprobe::analysis {

void analyse_l2_all_sms(Findings& findings) {
  findings.infer("l2.capacity_all_sms", "l2.all_sms",
                 [](const Curve& curve) { return capacity_of(find_levels(points_of(curve)).front()); });
}

}  // namespace cacheprobe::analysis
