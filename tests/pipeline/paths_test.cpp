// The newer data paths, on cards that differ from Hopper in each figure.

#include "tests/pipeline/pipeline.hpp"

namespace cacheprobe::sim {
namespace {

double per_ns(const GpuModel& model, double per_sm_and_cycle) {
  return per_sm_and_cycle * model.sm_count * model.clock_mhz / 1000;
}

TEST(Paths, BytesInFlightFollowLatencyTimesBandwidth) {
  GpuModel model = small();
  for (const double bytes_per_cycle : {14.0, 28.0}) {
    model.bandwidth.dram_read_per_sm = bytes_per_cycle;
    EXPECT_THAT(measured(table_of(model, {"dram_access"}), "dram.bytes_in_flight"),
                close_to(0.95 * bytes_per_cycle * (model.latency.l2 + model.latency.dram), 0.1));
  }
}

TEST(Paths, StridedAndScatteredReadsPayForWholeFetches) {
  GpuModel model = small();
  model.l2.fetch = 128_B;
  const Table table = table_of(model, {"dram_access"});
  const double peak = per_ns(model, model.bandwidth.dram_read_per_sm);
  EXPECT_THAT(measured(table, "dram.lane_stride_16B.read_bandwidth"), close_to(peak / 4));
  EXPECT_THAT(measured(table, "dram.lane_stride_256B.read_bandwidth"), close_to(peak / 32));
  EXPECT_THAT(measured(table, "dram.random_reads"), close_to(peak / 128, 0.08));
}

TEST(Paths, CopiesClustersAndHostMemory) {
  GpuModel model = small();
  model.compute_major = 9;
  model.latency = {.l2 = 240, .l2_spread = 0, .cluster_shared = 150, .cp_async = 60, .tma = 200, .host = 1500};
  model.bandwidth.cluster_per_sm = 24;
  model.bandwidth.host = 1.2;
  const Table table = table_of(model, {"async_copies", "cluster_shared", "host_memory"});
  EXPECT_THAT(measured(table, "cp_async.latency"), close_to(300));
  EXPECT_THAT(measured(table, "tma.latency"), close_to(440));
  EXPECT_THAT(measured(table, "cluster_shared.latency"), close_to(150));
  EXPECT_THAT(measured(table, "cluster_shared.read_bandwidth"), close_to(per_ns(model, 24)));
  EXPECT_THAT(measured(table, "host.latency"), close_to(1500));
  EXPECT_THAT(measured(table, "host.read_bandwidth"), close_to(1.2 * model.clock_mhz / 1000));
}

TEST(Paths, OlderCardsLackThem) {
  GpuModel model = small();
  model.compute_major = 8;
  const Table ampere = table_of(model, {"async_copies", "cluster_shared"});
  EXPECT_EQ(status_of(ampere, "cp_async.latency"), Status::measured);
  EXPECT_EQ(status_of(ampere, "tma.latency"), Status::unsupported);
  EXPECT_EQ(status_of(ampere, "cluster_shared.latency"), Status::unsupported);
  model.compute_major = 7;
  EXPECT_EQ(status_of(table_of(model, {"async_copies"}), "cp_async.latency"), Status::unsupported);
}

TEST(Paths, LatenciesThatACacheExplainsAreWithheld) {
  GpuModel model = small();
  model.compute_major = 9;
  model.latency.cluster_shared = model.latency.shared;
  model.latency.host = model.latency.l2;
  model.latency.tma = -200;
  const Table table = table_of(model, {"async_copies", "cluster_shared", "host_memory"});
  for (const char* name : {"cluster_shared.latency", "cluster_shared.read_bandwidth", "host.latency",
                           "host.read_bandwidth", "tma.latency"})
    EXPECT_EQ(status_of(table, name), Status::unresolved) << name;
}

TEST(Paths, Atomics) {
  GpuModel model = small();
  model.latency.l2_spread = 0;
  model.latency.atomic = 70;
  model.atomics = {.per_counter = 0.25, .global_per_sm = 0.6, .shared_per_sm = 5, .shared_float_per_sm = 0.5};
  const Table table = table_of(model, {"atomics"});
  EXPECT_THAT(measured(table, "atomic.global_latency"), close_to(model.latency.l2 + 70));
  EXPECT_THAT(measured(table, "atomic.same_address_rate"), close_to(0.25 * model.clock_mhz / 1000));
  EXPECT_THAT(measured(table, "atomic.global_int.counters_4096"), close_to(per_ns(model, 0.6)));
  EXPECT_THAT(measured(table, "atomic.shared_rate"), close_to(per_ns(model, 5)));
  EXPECT_THAT(measured(table, "atomic.shared_float.counters_256"), close_to(per_ns(model, 0.5)));
  EXPECT_EQ(status_of(table, "atomic.l2_rate"), Status::unsupported) << "its counters do not fit this L2";
}

}  // namespace
}  // namespace cacheprobe::sim
