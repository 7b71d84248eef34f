#include "analysis/analysers.hpp"
#include "analysis/retention.hpp"

namespace cacheprobe::analysis {

void analyse_persisting_routes(Findings& findings) {
  const auto kept = [&](const std::string& name, const char* series, const std::string& route) {
    findings.infer("persisting." + name, "persisting.routes",
                   [&](const Curve& curve) { return retention_scale(findings).kept(point_at(curve, series, route)); });
  };
  kept("no_hint.kept", "largest set-aside", "no hint");
  for (const std::string route : {"window", "annotated_ptr", "apply_access_property"}) {
    kept(route + ".kept", "largest set-aside", route);
    kept(route + ".kept_without_set_aside", "no set-aside", route);
  }

  const auto kept_at = [&](const char* name, double hit_ratio) {
    findings.infer(name, "persisting.hit_ratio", [&](const Curve& curve) {
      return retention_scale(findings).kept(point_at(series_of(curve, "window twice the set-aside"), hit_ratio));
    });
  };
  kept_at("persisting.oversized.kept_at_full_ratio", 1);
  kept_at("persisting.oversized.kept_at_half_ratio", 0.5);
}

}  // namespace cacheprobe::analysis
