#include "analysis/analysers.hpp"
#include "cacheprobe/trial.hpp"

namespace cacheprobe::analysis {

void analyse_banks(Findings& findings) {
  constexpr double word = 4;
  findings.infer("shared.banks", "shared.banks",
                 [](const Curve& curve) { return exactly(Unit::count, saturation_of(curve).value / word); });

  // From one word apart to all in one bank, this many more lanes wait their turn.
  findings.infer("shared.cycles_per_conflict", "shared.banks", [&](const Curve& curve) {
    const double banks = findings.figure("shared.banks").value;
    const double turns = warp_lanes - std::max(1.0, warp_lanes / banks);
    const Series& series = series_of(curve, "shared");
    const Figure all = difference(typical(Unit::cycles, point_at(series, word * banks)),
                                  typical(Unit::cycles, point_at(series, word)));
    return Figure::measured(Unit::cycles, all.value / turns, {all.interval.low / turns, all.interval.high / turns});
  });
}

}  // namespace cacheprobe::analysis
