#include "experiments/paths/cluster_shared.hpp"

#include "experiments/paths/cluster_shared_kernel.hpp"
#include "experiments/paths/latency_by_sm.hpp"
#include "experiments/toolbox.hpp"

namespace cacheprobe::experiments::cluster_shared {
namespace {

constexpr const char* other_sm = "another SM's";
constexpr const char* own_sm = "its own";
constexpr const char* reads = "16-byte reads";

constexpr std::uint32_t pair = 2;
constexpr std::uint32_t largest_portable_cluster = 8;

Series sweep_cluster_sizes(MeasureContext& context, ClusterKernel& kernel) {
  Series series{reads};
  for (std::uint32_t size = pair; size <= largest_portable_cluster; size *= 2) {
    const std::uint32_t sms = kernel.sms_reached(size);
    if (sms == 0) break;
    const RepeatedWork work{
        .time = [&](std::uint32_t rounds, int repeats) { return kernel.time_reads(size, rounds, repeats); },
        .per_round = (sms * read_per_round).as_double(),
        .launch = 2 * usual_launch};  // clusters start a few microseconds apart
    series.points.push_back(launch_rate(context, size, work));
    series.parameters["sms_in_clusters_of_" + std::to_string(size)] = sms;
  }
  return series;
}

void measure(MeasureContext& context) {
  context.require_arch(first_arch_with_clusters);
  auto& kernel = context.kernel<ClusterKernel>();
  if (kernel.sms_reached(pair) == 0)
    throw CutShort{Ending::unsupported, "the driver has no room for a cluster of two blocks on separate SMs"};
  context.keep(by_sm.with({latency_by_sm(context, other_sm, [&] { return kernel.chase(pair); }),
                           latency_by_sm(context, own_sm, [&] { return kernel.chase(1); })}));
  context.keep(by_cluster_size.with({sweep_cluster_sizes(context, kernel)}));
}

Figure remote_latency(const Curve& curve) {
  // Leaving the SM costs several times a local read. Two blocks that shared an SM would show next to no difference.
  constexpr double least_remote_cost = 1.25;
  Figure remote = typical_across(series_of(curve, other_sm).points);
  if (remote.value < least_remote_cost * typical_across(series_of(curve, own_sm).points).value)
    throw Unknown{"the other block's shared memory was as fast as the block's own, so it may have been on the same SM"};
  return remote;
}

void infer(InferContext& context) {
  context.infer(latency, by_sm, remote_latency);
  context.infer(read_bandwidth, by_cluster_size, [&](const Curve& curve) {
    context.require(latency);  // which shows that the reads leave the SM
    return typical(point_at(series_of(curve, reads), pair));
  });
}

}  // namespace

const Experiment experiment{.name = "cluster_shared",
                            .summary = "distributed shared memory: latency and bandwidth between the SMs of a cluster",
                            .curves = {by_sm, by_cluster_size},
                            .figures = {latency, read_bandwidth},
                            .measure = measure,
                            .infer = infer};

}  // namespace cacheprobe::experiments::cluster_shared
