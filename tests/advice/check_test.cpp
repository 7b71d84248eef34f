#include "advice/check/check.hpp"

#include <gmock/gmock.h>

#include "advice/check/impossible.hpp"
#include "cacheprobe/analysis.hpp"
#include "cacheprobe/formats.hpp"
#include "cacheprobe/probes.hpp"
#include "tests/support/gpu_shapes.hpp"
#include "tests/support/recorded_run.hpp"
#include "tests/support/simulated_gpu.hpp"

namespace cacheprobe::check {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using StoredRun = cacheprobe::Run;  // a test has a member of that name

StoredRun scaled(StoredRun run, Unit unit, double factor, std::string_view only_curve = "") {
  for (Curve& curve : run.curves) {
    if (curve.y.unit != unit || (!only_curve.empty() && curve.name != only_curve)) continue;
    for (Series& series : curve.series) {
      for (Point& point : series.points) {
        for (double& sample : point.samples) sample *= factor;
      }
    }
  }
  return run;
}

StoredRun with_bandwidths(const StoredRun& run, double factor) {
  return scaled(run, Unit::gigabytes_per_second, factor);
}

ExperimentRecord& record_of(StoredRun& run, std::string_view name) {
  return *std::ranges::find(run.experiments, name, &ExperimentRecord::name);
}

std::vector<std::string> with_result(const CardReport& report, Result result,
                                     std::string Finding::* part = &Finding::figure) {
  std::vector<std::string> found;
  for (const Finding& finding : report.findings) {
    if (finding.result == result) found.push_back(finding.*part);
  }
  return found;
}

TEST(Check, PassesEachRecordedCardAndFailsItWithBandwidths30PercentLow) {
  for (const StoredRun& recorded : {h100_run(), load_run("data/nvidia-h200/run.json")}) {
    for (const std::optional<StoredRun>& standard : {std::optional{recorded}, std::optional<StoredRun>{}}) {
      EXPECT_EQ(check_card("", with_bandwidths(recorded, 0.95), standard).verdict(), Verdict::normal);
      EXPECT_THAT(with_result(check_card("", with_bandwidths(recorded, 0.7), standard), Result::deviates),
                  IsSupersetOf({"dram.read_bandwidth", "l1.read_bandwidth", "shared.read_bandwidth"}));
    }
  }
}

// One shape for each set of bounds that Hopper does not have.
TEST(Check, PassesOtherArchitectures) {
  for (const char* name : {"pascal", "turing", "sm_86", "mig_slice"}) {
    const sim::GpuModel model = sim::shape(name);
    sim::SimulatedGpu gpu(model);
    const CardReport report = check_card("", probe(gpu, {.only = needed_experiments()}), std::nullopt);
    EXPECT_THAT(with_result(report, Result::deviates), IsEmpty()) << model.name;
    EXPECT_EQ(report.verdict(), Verdict::normal) << model.name;
  }
}

TEST(Check, ARecordedRunDoesNotVouchForItselfOrForACardWithOtherMemory) {
  const auto reasons = [](const StoredRun& run) {
    return with_result(check_card("", run, h100_run()), Result::not_checked, &Finding::reason);
  };
  EXPECT_THAT(reasons(h100_run()), Contains(HasSubstr("cannot vouch for itself")));
  StoredRun variant = h100_run();
  variant.device.memory = 40_GiB;
  EXPECT_THAT(reasons(variant), Contains(HasSubstr("and this one 40 GiB")));
}

TEST(Check, OnlyARecordedRunShowsLongLatencies) {
  const StoredRun slow = scaled(h100_run(), Unit::cycles, 1.3);
  EXPECT_THAT(with_result(check_card("", slow, h100_run()), Result::deviates),
              IsSupersetOf({"l2.latency", "dram.latency"}));
  EXPECT_THAT(with_result(check_card("", slow, std::nullopt), Result::not_checked, &Finding::reason),
              Contains(HasSubstr("no recorded run")));
}

TEST(Check, FindsAClockThatIsHeldBackAndCachesThatAreTooSmall) {
  StoredRun run = h100_run();
  run.device.peak_sm_clock_mhz *= 2;
  run.device.l2_size = 3 * run.device.l2_size / 2;
  run.device.carveouts = {0_KiB};
  for (Curve& curve : run.curves) {
    if (curve.name != "l1.carveout") continue;
    for (Point& point : curve.series[0].points) point.x /= 2;
  }
  EXPECT_THAT(with_result(check_card("", run, std::nullopt), Result::deviates),
              IsSupersetOf({"run.sm_clock_mhz", "l2.capacity", "l1.carveout_0KiB.capacity"}));
}

// The H100's curves, with a DRAM that reads this share of the peak of another kind of card.
Result dram_result(Device device, double share) {
  StoredRun run = h100_run();
  const double rate = analyse(run).value("dram.read_bandwidth").value_or(0);
  device.peak_memory_clock_mhz = rate / share * 4e3 / device.memory_bus_bits;
  device.l2_size = run.device.l2_size;
  run.device = device;
  const CardReport report = check_card("", run, std::nullopt);
  return std::ranges::find(report.findings, "dram.read_bandwidth", &Finding::figure)->result;
}

TEST(Check, ExpectsOfDramWhatItsKindOfMemoryGives) {
  const Device geforce{
      .name = "NVIDIA GeForce RTX 4090", .compute_major = 8, .compute_minor = 9, .memory_bus_bits = 384};
  EXPECT_EQ(dram_result(geforce, 0.9), Result::normal);
  EXPECT_EQ(dram_result(geforce, 0.7 * 0.9), Result::deviates);
  EXPECT_EQ(dram_result(geforce, 1.2), Result::not_checked);
  const Device with_ecc{.name = "Tesla T4", .compute_major = 7, .compute_minor = 5, .memory_bus_bits = 256};
  EXPECT_EQ(dram_result(with_ecc, 0.68), Result::normal);
  EXPECT_EQ(dram_result(with_ecc, 0.5), Result::deviates);
  EXPECT_EQ(dram_result({.compute_major = 8, .compute_minor = 7, .memory_bus_bits = 128}, 0.3), Result::not_checked);
  EXPECT_EQ(dram_result({.compute_major = 9, .mig_slice = true, .memory_bus_bits = 5120}, 0.12), Result::not_checked);
}

TEST(Check, NeverCallsADisturbedOrEmptyRunNormal) {
  StoredRun run = h100_run();
  record_of(run, "tlb").ending = Ending::disturbed;
  EXPECT_EQ(check_card("", run, std::nullopt).verdict(), Verdict::inconclusive);
  run.experiments.clear();
  run.curves.clear();
  EXPECT_EQ(check_card("", run, h100_run()).verdict(), Verdict::inconclusive);
}

TEST(Check, DoesNotBlameTheCardForWhatOtherWorkMayHaveSlowed) {
  StoredRun run = with_bandwidths(h100_run(), 0.7);
  record_of(run, "bandwidth").caution = "other work took some of the GPU's time";
  EXPECT_EQ(check_card("", run, h100_run()).verdict(), Verdict::inconclusive);
}

TEST(Check, NamesTheCardThatIsBehindTheOthers) {
  std::vector reports{check_card("", h100_run(), std::nullopt),
                      check_card("", with_bandwidths(h100_run(), 0.85), std::nullopt),
                      check_card("", with_bandwidths(h100_run(), 3), std::nullopt)};
  EXPECT_EQ(reports[1].verdict(), Verdict::normal);
  compare_cards(reports);
  EXPECT_EQ(reports[0].verdict(), Verdict::normal);
  EXPECT_THAT(with_result(reports[1], Result::deviates), Contains("l2.read_bandwidth"));
}

TEST(Check, ComparesACardWithEccSwitchedOnButNotAnotherVariantOfTheName) {
  const auto verdict_beside_h100 = [](double share_of_memory) {
    StoredRun other = with_bandwidths(h100_run(), 0.85);
    other.device.memory = to_bytes(share_of_memory * other.device.memory.as_double());
    std::vector reports{check_card("", h100_run(), std::nullopt), check_card("", other, std::nullopt)};
    compare_cards(reports);
    return reports[1].verdict();
  };
  EXPECT_EQ(verdict_beside_h100(15.0 / 16), Verdict::abnormal);
  EXPECT_EQ(verdict_beside_h100(10.0 / 12), Verdict::normal);
}

TEST(Check, ExpectsLessOfABoardThatIsSoldWithLowerClocksThanTheRecordedOne) {
  StoredRun run = with_bandwidths(h100_run(), 0.75);
  run.conditions.sm_clock_mhz *= 0.75;
  for (ExperimentRecord& record : run.experiments) record.sm_clock_mhz *= 0.75;
  EXPECT_THAT(with_result(check_card("", run, h100_run()), Result::deviates),
              IsSupersetOf({"run.sm_clock_mhz", "dram.read_bandwidth"}));
  run.device.peak_sm_clock_mhz *= 0.75;
  run.device.peak_memory_clock_mhz *= 0.75;
  EXPECT_EQ(check_card("", run, h100_run()).verdict(), Verdict::normal);
}

TEST(Impossible, AreOnlyRunsThatNoCardCouldGive) {
  const auto faults = [](const StoredRun& run) { return impossibilities(run, analyse(run)); };
  EXPECT_THAT(faults(with_bandwidths(h100_run(), 0.1)), IsEmpty());
  EXPECT_THAT(faults(scaled(h100_run(), Unit::cycles, 0)), Contains(HasSubstr("points of 0 cycles")));
  EXPECT_THAT(faults(scaled(h100_run(), Unit::cycles, 0.1)), Contains(HasSubstr("faster than any load")));
  EXPECT_THAT(faults(scaled(h100_run(), Unit::cycles, 0.05, "l2.plateaus")),
              Contains("l2.latency is no longer than shared.latency"));
  EXPECT_THAT(faults(with_bandwidths(h100_run(), 3)), Contains(HasSubstr("dram.read_bandwidth is")));
  StoredRun stopped = h100_run();
  stopped.conditions.sm_clock_mhz = 0;
  EXPECT_THAT(faults(stopped), ElementsAre("the SM clock is 0 MHz"));
}

}  // namespace
}  // namespace cacheprobe::check
