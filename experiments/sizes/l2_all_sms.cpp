// Each partition keeps its own copy of what its SMs read, so data that all of them read is held more than once.

#include "experiments/sizes/l2_all_sms.hpp"

#include <algorithm>
#include "experiments/sizes/l2.hpp"
#include "experiments/toolbox.hpp"

namespace cacheprobe::experiments::l2_all_sms {
namespace {

void measure(MeasureContext& context) {
  const Bytes nominal = context.device().l2_size;
  const Bytes line = known_line(context, l2::cache);
  const Bytes offset = l2::even_start(context);
  const TrialAt at = [&](double size) {
    const Ring ring{.offset = offset, .footprint = to_bytes(size), .stride = line, .seed = context.seed()};
    const Stream by_all = read_all(ring, Hint::cg, l2::warm_laps(context), Readers::every_sm);
    return Trial{.steps = {clear_l2(context, ring.end()), by_all, l2_peek(context, ring)}};
  };
  // No more fits than one SM can keep near it.
  const auto near = if_known([&] { return known(context, l2::cache).half_miss; });
  Series series =
      sweep(context, "all SMs", geometric(nominal / 16, 2 * std::min(nominal, near.value_or(nominal)), 1.25, line), at);
  refine(context, series, at,
         {.step = line, .precision = 0.01, .points_per_round = 3, .tlb = context.tlb_share(footprint)});
  context.keep(footprint.with({series}));
}

void infer(InferContext& context) {
  context.infer(capacity, footprint, [&](const Curve&) {
    return capacity_of(context.clear_of_tlb(footprint, context.levels(footprint).front()));
  });
}

}  // namespace

const Experiment experiment{.name = "l2_all_sms",
                            .summary = "L2's capacity when all SMs read the same data",
                            .needs = {&l2::experiment},
                            .curves = {footprint},
                            .figures = {capacity},
                            .measure = measure,
                            .infer = infer};

}  // namespace cacheprobe::experiments::l2_all_sms
