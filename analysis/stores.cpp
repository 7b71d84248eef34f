#include "analysis/analysers.hpp"

namespace cacheprobe::analysis {

void analyse_stores(Findings& findings) {
  constexpr Interval unclear{0.25, 0.7};
  for (const std::string cache : {"l1", "l2"}) {
    findings.infer(cache + ".stores_allocate", "stores.allocation", [&](const Curve& curve) {
      findings.require(cache + ".line");  // or the stores may not have filled a sector
      const double hitting = share_kept(curve, cache, "written").value;
      if (unclear.holds(hitting)) throw Unknown{"only some of the written lines hit"};
      return exactly(Unit::count, hitting > unclear.high ? 1 : 0);
    });
  }
}

}  // namespace cacheprobe::analysis
