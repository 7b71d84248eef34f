#include "experiments/paths/async_copies.hpp"

#include <array>
#include <cmath>

#include "experiments/paths/latency_by_sm.hpp"
#include "experiments/paths/route_kernel.hpp"
#include "experiments/sizes/l2.hpp"
#include "experiments/toolbox.hpp"

namespace cacheprobe::experiments::async_copies {
namespace {

struct Copy {
  const char* label;
  Route route;
  int first_arch;
  const FigureKey* latency;
};

constexpr const char* control = "ld.cg";
constexpr std::array copies{Copy{"cp.async", Route::cp_async, first_arch_with_cp_async, &cp_async_latency},
                            Copy{"TMA", Route::tma, first_arch_with_tma, &tma_latency}};

std::string why_missing(const Copy& copy, const Curves& curves) {
  // On these cards the driver makes the copy in software, if the kernel came from a toolkit that does not know them.
  constexpr int first_major_that_needs_its_own_tma = 12;
  const bool needs_its_own =
      copy.route == Route::tma && curves.device().compute_major >= first_major_that_needs_its_own_tma;
  return why_not_arch(needs_its_own ? 10 * first_major_that_needs_its_own_tma : copy.first_arch, curves.device(),
                      curves.software());
}

void measure(MeasureContext& context) {
  context.require_arch(copies.front().first_arch);
  auto& kernel = context.kernel<RouteKernel>();
  Ring ring = route_ring;
  ring.seed = context.seed();
  Curve curve = by_sm.with({latency_by_sm(context, control, [&] { return kernel.chase(Route::load, ring, {}); })});
  for (const Copy& copy : copies) {
    if (!why_missing(copy, context).empty()) continue;
    curve.series.push_back(latency_by_sm(context, copy.label, [&] { return kernel.chase(copy.route, ring, {}); }));
  }
  context.keep(std::move(curve));
}

Figure latency_of_copy(const InferContext& context, const Curve& curve, const Copy& copy) {
  // A hit in the other partition, or a miss, costs half as much again at least.
  constexpr double like_a_hit = 0.2;
  if (const std::string reason = why_missing(copy, context); !reason.empty()) return Figure::unsupported(reason);
  const double load = typical_across(series_of(curve, control).points).value;
  const double hit = context.figure(l2::cache.latency()).value;
  if (std::abs(load - hit) > like_a_hit * hit)
    throw Unknown{"ordinary loads of the same lines did not take the time of an L2 hit"};
  Figure latency = typical_across(series_of(curve, copy.label).points);
  if (latency.value < (1 - like_a_hit) * load) throw Unknown{"the copies were too fast to have come from L2"};
  return latency;
}

void infer(InferContext& context) {
  for (const Copy& copy : copies)
    context.infer(*copy.latency, by_sm, [&](const Curve& curve) { return latency_of_copy(context, curve, copy); });
}

}  // namespace

const Experiment experiment{.name = "async_copies",
                            .summary = "latency of cp.async and of TMA copies that hit in L2",
                            .needs = {&l2::experiment},
                            .curves = {by_sm},
                            .figures = {cp_async_latency, tma_latency},
                            .measure = measure,
                            .infer = infer};

}  // namespace cacheprobe::experiments::async_copies
