// The GPCs, slices, sets, and L2's room beside a stream, on cards that differ from Hopper.

#include "experiments/curves.hpp"
#include "experiments/structure/gpcs.hpp"
#include "tests/pipeline/pipeline.hpp"

namespace cacheprobe::sim {
namespace {

using testing::ElementsAre;

GpuModel with_sms(std::uint32_t sms, std::uint32_t gpcs, std::uint32_t partitions = 1) {
  GpuModel model = small();
  model.sm_count = sms;
  model.gpcs = gpcs;
  model.l2_partitions = partitions;
  return model;
}

TEST(Gpcs, AreCountedWhateverTheirSizesAndIds) {
  GpuModel model = with_sms(14, 3);
  model.sms_between_gaps = 10;
  model.faults.interrupted_share = 0.3;
  const cacheprobe::Run run = run_on(model, {.only = {"gpcs"}});
  EXPECT_EQ(measured(analyse(run), "gpc.count"), 3);
  EXPECT_THAT(experiments::gpcs::groups_of(experiments::Curves{run}),
              ElementsAre(ElementsAre(0, 1, 6, 7, 14, 15), ElementsAre(2, 3, 8, 9), ElementsAre(4, 5, 12, 13)));
  EXPECT_EQ(measured(table_of(with_sms(128, 11), {"gpcs"}), "gpc.count"), 11);
}

TEST(Gpcs, AreNotClaimedWhereTheCountersDoNotFollowThem) {
  GpuModel model = with_sms(24, 4);
  for (const Counters counters : {Counters::all_agree, Counters::per_tpc, Counters::two_gpcs_agree}) {
    model.counters = counters;
    EXPECT_EQ(status_of(table_of(model, {"gpcs"}), "gpc.count"), Status::unresolved) << static_cast<int>(counters);
  }
}

TEST(Gpcs, TellWhoSharesAConstantL15) {
  GpuModel model = with_sms(24, 3);
  for (const std::uint32_t groups : {3U, 6U, 12U}) {
    model.constant_groups = groups;
    const Table table = table_of(model, {"constant_banks"});
    EXPECT_EQ(measured(table, "constant_l15.shared_by_sms"), 24 / groups);
    EXPECT_EQ(measured(table, "constant_l15.per_gpc"), groups / 3);
  }
  model.constant_groups = 1;
  const Table across = table_of(model, {"constant_banks"});
  EXPECT_EQ(measured(across, "constant_l15.shared_by_sms"), 24);
  EXPECT_EQ(status_of(across, "constant_l15.per_gpc"), Status::unresolved);
}

TEST(Gpcs, AnSmThatWasOnlyDisturbedDoesNotShareTheConstantCache) {
  cacheprobe::Run run = run_on(with_sms(24, 2), {.only = {"constant_banks"}});
  const double sharing = measured(analyse(run), "constant_l15.shared_by_sms");
  Series& beside = std::ranges::find(run.curves, "constant_l15.neighbours", &Curve::name)->series.front();
  for (Point& point : beside.points) point.samples.insert(point.samples.end(), 6, 3 * point.samples.front());
  beside.points.front().samples.resize(2);  // the control
  EXPECT_EQ(measured(analyse(run), "constant_l15.shared_by_sms"), sharing);
}

TEST(Slices, AreCountedOverOneTwoOrFourPartitions) {
  GpuModel model = with_sms(4, 1);
  model.l2_slices = 22;
  EXPECT_EQ(measured(table_of(model, {"l2_slices"}), "l2.slices"), 22);
  model = with_sms(16, 2, 2);
  model.l2_slices = 47;
  EXPECT_EQ(measured(table_of(model, {"l2_slices"}), "l2.slices"), 94);
  model.l2_slices = 5;
  model.home_masks = {0x1'2000, 0x8'4800};
  EXPECT_EQ(measured(table_of(model, {"l2_slices"}), "l2.slices"), 20);
}

TEST(Slices, SurviveStrayDelaysAndInterruptions) {
  GpuModel model = with_sms(8, 2);
  model.l2_slices = 48;
  model.noise.outliers = 0.05;
  model.faults.interrupted_share = 0.02;
  for (model.seed = 1; model.seed <= 3; ++model.seed)
    EXPECT_EQ(measured(table_of(model, {"l2_slices"}), "l2.slices"), 48) << model.seed;
}

TEST(Slices, AreNotClaimedIfCrowdingShowsNothingOrTheyAreTooMany) {
  GpuModel model = small();
  model.l2_slices = 600;
  EXPECT_EQ(status_of(table_of(model, {"l2_slices"}), "l2.slices"), Status::unresolved);
  model.l2_slices = 8;
  model.latency.crowding_warp = 1;
  const cacheprobe::Run run = run_on(model, {.only = {"l2_slices"}});
  EXPECT_EQ(status_of(analyse(run), "l2.slices"), Status::unresolved);
  EXPECT_EQ(run.find_experiment("l2_slices")->ending, Ending::done);
}

TEST(Sets, OfAHashedL2ComeFromTheLinesThatItHolds) {
  for (const std::uint32_t partitions : {1U, 2U}) {
    GpuModel model = with_sms(8, 2, partitions);
    model.l2.sets = 7 * 13;
    model.l2.ways = 12;
    model.l2_slices = 7;
    const Table table = table_of(model, {"l2_sets"});
    EXPECT_EQ(measured(table, "l2.sets_per_slice"), 13);
    EXPECT_EQ(measured(table, "l2.sets"), partitions * 7 * 13);
  }
}

TEST(Sets, OfL2AreNotClaimedWithoutLruOrIfTheSlicesDoNotDivideThem) {
  GpuModel model = small();
  model.l2_slices = 6;
  EXPECT_EQ(status_of(table_of(model, {"l2_sets"}), "l2.sets"), Status::unresolved);
  model = small();
  model.l2.replacement = Replacement::random;
  EXPECT_EQ(status_of(table_of(model, {"l2_sets"}), "l2.sets"), Status::unresolved);
}

TEST(Sets, AndWaysOfAConstantL15LargerThanABank) {
  GpuModel model = small();
  for (const auto& [sets, ways] : {std::pair{16U, 8U}, {8U, 16U}}) {
    model.constant_l15 = {.sets = sets, .ways = ways, .line = 256_B, .sector = 256_B};
    const Table table = table_of(model, {"constant_ways"});
    EXPECT_EQ(measured(table, "constant_l15.ways"), ways);
    EXPECT_EQ(measured(table, "constant_l15.sets"), sets);
    EXPECT_EQ(measured(table, "constant_l15.sector"), 256);
    EXPECT_EQ(table.figures.at("constant_l15.capacity").interval.high, sets * ways * 256);
  }
  model.constant_l15.hashed = true;
  EXPECT_EQ(status_of(table_of(model, {"constant_ways"}), "constant_l15.ways"), Status::unresolved);
}

TEST(Sets, ThatAreNoPowerOfTwoAreNotTakenForWays) {
  for (const std::uint32_t seed : {600199U, 600344U}) {  // 40 and 24 sets of 4 ways
    const Table table = table_of(random_shape(seed), {"constant_ways"});
    EXPECT_EQ(status_of(table, "constant_l15.ways"), Status::unresolved) << seed;
    EXPECT_EQ(status_of(table, "constant_l15.sets"), Status::unresolved) << seed;
  }
}

// Under LRU a row misses if the stream fills the rest of the cache before the row is read again. If that takes x table
// sizes of traffic, a share of exp(-x) misses, and the cache holds (1 - exp(-x) + x) tables. At 5% that is 3.95 tables.
TEST(Gather, AStreamLeavesAQuarterOfAnLruCache) {
  GpuModel model = small();
  model.l2.sets = 256;
  const Table table = table_of(model, {"gather"});
  EXPECT_THAT(measured(table, "l2.capacity_beside_stream"), close_to(model.l2_size() / 4, 0.1));
  EXPECT_THAT(measured(table, "l2.capacity_beside_evict_first_stream"), close_to(model.l2_size(), 0.15));
  EXPECT_THAT(measured(table, "l2.read_bandwidth_all_sms"), close_to(ground_truth(model).at("l2.read_bandwidth")));
}

TEST(Gather, CopiesInTwoPartitionsLeaveLessRoom) {
  GpuModel whole = small();
  whole.l2.sets = 256;
  GpuModel halves = with_sms(4, 1, 2);
  halves.l2.sets = 128;
  EXPECT_LT(measured(table_of(halves, {"gather"}), "l2.capacity_beside_stream"),
            0.9 * measured(table_of(whole, {"gather"}), "l2.capacity_beside_stream"));
}

}  // namespace
}  // namespace cacheprobe::sim
