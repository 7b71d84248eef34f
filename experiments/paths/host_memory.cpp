#include "experiments/paths/host_memory.hpp"

#include <algorithm>

#include "experiments/paths/route_kernel.hpp"
#include "experiments/sizes/l2.hpp"
#include "experiments/throughput/read_rate.hpp"
#include "experiments/toolbox.hpp"

namespace cacheprobe::experiments::host_memory {
namespace {

void measure(MeasureContext& context) {
  // Few lines, since each load takes a microsecond. Pinning is slow too, so the span is little more than a launch
  // reads.
  const Ring ring{.footprint = 16_KiB, .stride = route_ring.stride, .seed = context.seed()};
  constexpr Bytes span = 8_MiB;
  auto& kernel = context.kernel<RouteKernel>();
  context.keep(by_sm.with({latency_by_sm(context, "pinned", [&] { return kernel.chase(Route::host, ring); })}));

  context.kernel<ReadKernel>().fill(Source::pinned_host, span);
  Series series{"16-byte reads"};
  for (const std::uint32_t threads : {32U, 128U, 512U}) {
    const Reads reads{.source = Source::pinned_host, .span = span, .threads_per_sm = threads, .depth = 1};
    series.points.push_back(read_rate(context, reads.in_flight_per_sm().as_double(), reads));
  }
  context.keep(by_bytes_in_flight.with({series}));
}

Figure uncached_latency(const InferContext& context, const Curve& curve) {
  // An integrated GPU's own memory is the host's.
  constexpr double like_dram = 0.8;
  Figure found = typical_across(points_of(curve));
  if (found.value < like_dram * context.figure(l2::dram_latency).value)
    throw Unknown{"the loads were faster than the GPU's own DRAM, so a cache served them"};
  // Each run gets other pages of the host's memory, and shares the bus with whatever else the machine is doing.
  constexpr double between_runs = 0.05;
  found.interval = {std::min(found.interval.low, (1 - between_runs) * found.value),
                    std::max(found.interval.high, (1 + between_runs) * found.value)};
  return found;
}

Figure saturated_bandwidth(const Curve& curve) {
  constexpr double still_rising = 1.25;
  const std::vector<Point>& points = points_of(curve);
  Figure best = typical(std::ranges::max(points, {}, [](const Point& point) { return median(point); }));
  if (points.size() < 2 || median(points.back()) > still_rising * median(points[points.size() - 2]))
    return at_least(best.value, "more loads in flight were still making it faster");
  return best;
}

void infer(InferContext& context) {
  context.infer(latency, by_sm, [&](const Curve& curve) { return uncached_latency(context, curve); });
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
