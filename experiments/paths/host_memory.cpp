#include "experiments/paths/host_memory.hpp"

#include <algorithm>

#include "experiments/paths/latency_by_sm.hpp"
#include "experiments/paths/route_kernel.hpp"
#include "experiments/sizes/l2.hpp"
#include "experiments/throughput/read_rate.hpp"
#include "experiments/toolbox.hpp"

namespace cacheprobe::experiments::host_memory {
namespace {

// One SM at a time. SMs that read the same lines queue for them in the host, by up to half a load's latency, and the
// queue's length differs from launch to launch.
Series sweep_sms(MeasureContext& context) {
  constexpr std::size_t sm_count = 7;
  // Few lines, since each load takes a microsecond, but in many of the host's pages.
  constexpr Bytes stride = 9 * route_ring.stride;
  const Ring ring{.footprint = round_down(route_ring.footprint, stride), .stride = stride, .seed = context.seed()};
  auto& kernel = context.kernel<RouteKernel>();
  Series series{"pinned"};
  for (const double sm : spread_of_sms(context.device(), sm_count)) {
    const auto alone = [&] { return kernel.chase(Route::host, ring, static_cast<int>(sm)); };
    series.points.push_back(latency_by_sm(context, series.label, alone).points.at(0));
  }
  return series;
}

void measure(MeasureContext& context) {
  constexpr Bytes span = 8_MiB;  // pinning is slow, so little more than a launch reads
  context.keep(by_sm.with({sweep_sms(context)}));

  context.kernel<ReadKernel>().fill(Source::pinned_host, span);
  Series series{"16-byte reads"};
  for (const std::uint32_t threads : {32U, 128U, 512U}) {
    const Reads reads{.source = Source::pinned_host, .span = span, .threads_per_sm = threads, .depth = 1};
    series.points.push_back(read_rate(context, reads.in_flight_per_sm().as_double(), reads));
  }
  context.keep(by_bytes_in_flight.with({series}));
}

// Each run gets other pages of the host's memory, and shares the bus with whatever else the machine is doing.
constexpr double between_runs = 0.05;
constexpr double bandwidth_between_runs = 0.13;

Figure uncached_latency(const InferContext& context, const Curve& curve) {
  // An integrated GPU's own memory is the host's.
  constexpr double like_dram = 0.8;
  Figure found = typical_across(points_of(curve));
  if (found.value < like_dram * context.figure(l2::dram_latency).value)
    throw Unknown{"the loads were faster than the GPU's own DRAM, so a cache served them"};
  return with_relative_margin(found, between_runs);
}

Figure saturated_bandwidth(const Curve& curve) {
  constexpr double still_rising = 1.25;
  const std::vector<Point>& points = points_of(curve);
  Figure best = typical(std::ranges::max(points, {}, [](const Point& point) { return median(point); }));
  if (points.size() < 2 || median(points.back()) > still_rising * median(points[points.size() - 2]))
    return at_least(best.value, "more loads in flight were still making it faster");
  return with_relative_margin(best, bandwidth_between_runs);
}

void infer(InferContext& context) {
  context.infer(latency, by_sm, uncached_latency);
  context.infer(read_bandwidth, by_bytes_in_flight, [&](const Curve& curve) {
    context.require(latency);  // which shows that no cache keeps this memory
    return saturated_bandwidth(curve);
  });
}

}  // namespace

const Experiment experiment{.name = "host_memory",
                            .summary = "latency and bandwidth of pinned host memory, as a kernel reads it",
                            .needs = {&l2::experiment},
                            .curves = {by_sm, by_bytes_in_flight},
                            .figures = {latency, read_bandwidth},
                            .measure = measure,
                            .infer = infer};

}  // namespace cacheprobe::experiments::host_memory
