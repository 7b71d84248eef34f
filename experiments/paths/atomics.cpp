#include "experiments/paths/atomics.hpp"

#include "experiments/paths/atomics_kernel.hpp"
#include "experiments/paths/latency_by_sm.hpp"
#include "experiments/paths/route_kernel.hpp"
#include "experiments/sizes/l2.hpp"
#include "experiments/toolbox.hpp"

namespace cacheprobe::experiments::atomics {
namespace {

constexpr std::array kinds{global_int, global_float, shared_int, shared_float};
constexpr Bytes counter_size = 4_B;
constexpr std::uint32_t l2_counters = 4_MiB / counter_size;

Series sweep_counters(MeasureContext& context, const Kind& kind) {
  constexpr std::uint32_t ratio = 16;
  auto& kernel = context.kernel<AddKernel>();
  const std::uint64_t most = kind.shared
                                 ? most_shared_counters
                                 : std::min<std::uint64_t>(ratio * l2_counters, context.memory() / counter_size);
  Series series{std::string{kind.name}};
  for (std::uint32_t count = 1; count <= most; count *= ratio) {
    const Counters counters{kind.shared, kind.floats, count};
    const RepeatedWork work{
        .time = [&](std::uint32_t rounds, int repeats) { return kernel.time_adds(counters, rounds, repeats); },
        .per_round = static_cast<double>(context.device().sm_count() * adding_threads)};
    series.points.push_back(launch_rate(context, count, work));
  }
  return series;
}

void measure(MeasureContext& context) {
  Ring ring = route_ring;
  ring.seed = context.seed();
  auto& kernel = context.kernel<RouteKernel>();
  context.keep(
      by_sm.with({latency_by_sm(context, "atomic add", [&] { return kernel.chase(Route::atomic, ring, {}); })}));
  Curve curve = by_counters.with();
  for (const Kind& kind : kinds) curve.series.push_back(sweep_counters(context, kind));
  context.keep(std::move(curve));
}

Figure latency_in_l2(const InferContext& context, const Curve& curve) {
  constexpr double like_a_hit = 0.8;
  Figure latency = typical_across(points_of(curve));
  if (latency.value < like_a_hit * context.figure(l2::cache.latency()).value)
    throw Unknown{"the atomics were too fast to have reached the L2"};
  return latency;
}

void infer(InferContext& context) {
  context.infer(global_latency, by_sm, latency_in_l2);
  const auto from_sweep = [&](const FigureKey& key, const Kind& kind, std::uint32_t counters) {
    context.infer(key, by_counters, typical_at(std::string{kind.name}, counters));
  };
  from_sweep(same_address_rate, global_int, 1);
  from_sweep(shared_rate, shared_int, most_shared_counters);
  constexpr double with_room_to_spare = 0.75;  // in a full L2, some sets overflow
  for (const auto& [key, kind] : {std::pair{l2_rate, global_int}, {float_l2_rate, global_float}}) {
    if (l2_counters * counter_size <= scaled(context.device().l2_size, with_room_to_spare)) {
      from_sweep(key, kind, l2_counters);
    } else {
      context.state(key, Figure::unsupported("4 MiB of counters do not fit well within this GPU's L2"));
    }
  }
  for (const Kind& kind : kinds) {
    for (const std::uint32_t counters : histogram_sizes) from_sweep(rate(kind, counters), kind, counters);
  }
}

}  // namespace

const Experiment experiment{
    .name = "atomics",
    .summary = "latency and rates of atomic adds, in global and in shared memory",
    .needs = {&l2::experiment},
    .curves = {by_sm, by_counters},
    .figures = {global_latency, same_address_rate, l2_rate, float_l2_rate, shared_rate, rate.all},
    .placeholders = {placeholder("kind", kinds), placeholder("counters", histogram_sizes)},
    .measure = measure,
    .infer = infer};

}  // namespace cacheprobe::experiments::atomics
