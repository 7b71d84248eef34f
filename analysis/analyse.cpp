#include <array>

#include "analysis/analysers.hpp"
#include "cacheprobe/analysis.hpp"

namespace cacheprobe {
namespace analysis {
namespace {

struct Analyser {
  std::string_view experiment;
  void (*analyse)(Findings&);
};

// Each may use the figures of those before it.
constexpr std::array analysers{
    Analyser{"", report_device},
    Analyser{"l2", analyse_l2},
    Analyser{"fills", analyse_fills},
    Analyser{"constant", analyse_constant},
    Analyser{"l1", analyse_l1},
    Analyser{"read_only", analyse_read_only},
    Analyser{"texture", analyse_texture},
    Analyser{"shared", analyse_shared},
    Analyser{"carveouts", analyse_carveouts},
    Analyser{"persisting", analyse_persisting},
    Analyser{"sharing", analyse_sharing},
    Analyser{"bandwidth", analyse_bandwidth},
    Analyser{"banks", analyse_banks},
    Analyser{"constant_banks", analyse_constant_banks},
    Analyser{"ways", analyse_ways},
    Analyser{"replacement", analyse_replacement},
    Analyser{"stores", analyse_stores},
    Analyser{"l2_map", analyse_l2_map},
    Analyser{"l2_all_sms", analyse_l2_all_sms},
    Analyser{"tlb", analyse_tlb},
    Analyser{"divergence", analyse_divergence},
    Analyser{"first_touch", analyse_first_touch},
    Analyser{"streams", analyse_streams},
    Analyser{"persisting_routes", analyse_persisting_routes},
    Analyser{"set_aside_cost", analyse_set_aside_cost},
    Analyser{"beyond_constant", analyse_beyond_constant},
};

}  // namespace
}  // namespace analysis

Table analyse(const Run& run) {
  Table table{run.device, run.software, run.conditions};
  for (const auto& [experiment, analyse_experiment] : analysis::analysers) {
    analysis::Findings findings{run, table, experiment};
    analyse_experiment(findings);
  }
  return table;
}

}  // namespace cacheprobe
