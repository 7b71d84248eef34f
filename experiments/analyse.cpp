#include "cacheprobe/analysis.hpp"
#include "experiments/infer_context.hpp"
#include "experiments/nominal.hpp"
#include "experiments/registry.hpp"

namespace cacheprobe {

Table analyse(const Run& run) {
  Table table{run.device, run.software, run.conditions};
  experiments::InferContext unmeasured{run, table, {}};
  experiments::nominal::state_figures(unmeasured);
  for (const experiments::Experiment* experiment : experiments::registry()) {
    experiments::InferContext context{run, table, experiment->name};
    experiment->infer(context);
  }
  return table;
}

}  // namespace cacheprobe
