#include "advice/check/check.hpp"

#include <gmock/gmock.h>

#include "advice/check/impossible.hpp"
#include "cacheprobe/analysis.hpp"
#include "cacheprobe/formats.hpp"
#include "cacheprobe/probes.hpp"
#include "formats/print/check/card_text.hpp"
#include "formats/print/check/terms.hpp"
#include "probes/health/clock_events.hpp"
#include "tests/support/edited_runs.hpp"
#include "tests/support/gpu_shapes.hpp"
#include "tests/support/simulated_gpu.hpp"

namespace cacheprobe::check {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;
using StoredRun = cacheprobe::Run;  // a test has a member of that name
using Runs = std::vector<StoredRun>;
namespace events = probes::clock_events;

std::vector<CardReport> judged(const Runs& runs, const Runs& recorded) {
  const auto cards_of = [](const Runs& some) {
    std::vector<Card> cards;
    for (const StoredRun& run : some) cards.push_back(card_of("", run));
    return cards;
  };
  return judge(cards_of(runs), cards_of(recorded));
}

// For each card, its causes if it is not normal, and otherwise its verdict.
std::vector<std::string> outcomes(const Runs& runs, const Runs& recorded = {h100_run()}) {
  std::vector<std::string> texts;
  for (const CardReport& report : judged(runs, recorded)) {
    std::string& text = texts.emplace_back();
    for (const Cause cause : report.causes()) text += (text.empty() ? "" : " ") + std::string{term_for(cause).key};
    if (text.empty()) text = term_for(report.verdict()).key;
  }
  return texts;
}

std::string outcome(const StoredRun& run, const Runs& recorded = {h100_run()}) { return outcomes({run}, recorded)[0]; }

std::string why(const StoredRun& run) { return why_not_normal(judged({run}, {h100_run()})[0]); }

StoredRun with_lost_stack(const StoredRun& whole) {
  StoredRun run = with_rates(whole, 0.8, "bandwidth.footprint");
  run.device.memory = scaled(run.device.memory, 0.8);
  run.device.l2_size = scaled(run.device.l2_size, 0.8);
  run.device.memory_bus_bits = 4096;
  for (Curve& curve : run.curves) {
    if (curve.name != "l2.footprint" && curve.name != "bandwidth.footprint") continue;
    for (Series& series : curve.series) {
      for (Point& point : series.points) point.x *= 0.8;
    }
  }
  return run;
}

StoredRun with_slow_memory_clock(const StoredRun& whole, double share) {
  StoredRun run = with_dram_rate(whole, share);
  run.device.peak_memory_clock_mhz *= share;
  return run;
}

StoredRun throttled(StoredRun run) {
  run.conditions.warnings.emplace_back("heat or a power limit held the clock back");
  return run;
}

// A simulated card, under a real one's name.
StoredRun simulated(const char* shape, const char* name) {
  sim::SimulatedGpu gpu(sim::shape(shape));
  StoredRun run = probe(gpu, {.only = needed_experiments()});
  run.device.name = name;
  return run;
}

TEST(Check, PassesEachRecordedCardWithOrWithoutItsRecordedRun) {
  for (const StoredRun& recorded : {h100_run(), load_run("data/nvidia-h200/run.json")}) {
    for (const Runs& catalogue : {Runs{recorded}, Runs{}}) {
      EXPECT_EQ(outcome(with_rates(recorded, 0.95), catalogue), "normal");
      EXPECT_EQ(outcome(with_dram_rate(recorded, 0.7), catalogue), "dram");
      EXPECT_EQ(outcome(with_rates(recorded, 0.7, "bandwidth.paths"), catalogue), "sms");
    }
  }
}

TEST(Check, NamesEverySlowCardHoweverUnequalOrManyTheyAre) {
  const StoredRun& healthy = h100_run();
  const Runs unequal{healthy, with_dram_rate(healthy, 0.9), with_dram_rate(healthy, 0.8), with_dram_rate(healthy, 0.5)};
  Runs most(7, with_dram_rate(healthy, 0.8));
  most.push_back(healthy);
  for (const Runs& catalogue : {Runs{healthy}, Runs{}}) {
    EXPECT_THAT(outcomes(unequal, catalogue), ElementsAre("normal", "dram", "dram", "dram"));
    EXPECT_THAT(outcomes(most, catalogue),
                ElementsAre("dram", "dram", "dram", "dram", "dram", "dram", "dram", "normal"));
  }
}

TEST(Check, NamesEachFaultWhereEveryCardHasADifferentOne) {
  EXPECT_THAT(outcomes({with_l2_and_dram_rates(h100_run(), 0.8, 1), with_dram_rate(h100_run(), 0.8),
                        with_rates(h100_run(), 0.5, "host."), at_clock(h100_run(), 1500)},
                       {}),
              ElementsAre("l2", "dram", "host_link", "sm_clock"));
  EXPECT_THAT(outcomes({with_l2_and_dram_rates(h100_run(), 0.8, 1), with_dram_rate(h100_run(), 0.8)}, {}),
              ElementsAre("l2", "dram"));
}

TEST(Check, OneLuckyCardAccusesNoneThatMatchTheRecordedRun) {
  EXPECT_THAT(outcomes({h100_run(), with_l2_and_dram_rates(h100_run(), 1.2, 1), with_rates(h100_run(), 0.99)}),
              ElementsAre("normal", "normal", "normal"));
}

TEST(Check, AllowsASlowMemoryClockOnlyToBoardsThatAreSoldWithOne) {
  EXPECT_EQ(outcome(with_slow_memory_clock(h100_run(), 0.5)), "memory_clock");
  const StoredRun laptop = renamed(h100_run(), "NVIDIA GeForce RTX 4070 Laptop GPU");
  StoredRun thin = at_clock(laptop, 1200);
  thin.device.peak_sm_clock_mhz = 1200;
  thin.conditions.nvml = {};
  thin.device.peak_memory_clock_mhz *= 0.6;
  EXPECT_THAT(outcomes({thin, laptop}, {laptop}), ElementsAre("normal", "normal"));
  const StoredRun desktop = renamed(h100_run(), "NVIDIA GeForce GTX 1650");
  EXPECT_EQ(outcome(with_slow_memory_clock(desktop, 0.67), {desktop}), "normal");
  EXPECT_EQ(outcome(with_slow_memory_clock(desktop, 0.5), {desktop}), "memory_clock");
}

TEST(Check, NamesAMemoryClockThatNvmlFindsBelowItsPeak) {
  StoredRun run = with_dram_rate(h100_run(), 0.6);
  run.conditions.nvml.memory_clock_mhz = 0.6 * run.device.peak_memory_clock_mhz;
  EXPECT_EQ(outcome(run, {}), "memory_clock");
}

TEST(Check, NamesALostMemoryStackAsOneCause) {
  Runs five(4, h100_run());
  five.insert(five.begin(), with_lost_stack(h100_run()));
  EXPECT_THAT(outcomes(five, {}), ElementsAre("memory_bus", "normal", "normal", "normal", "normal"));
  EXPECT_THAT(outcomes({five[0], five[0], five[1]}, {}), ElementsAre("memory_bus", "memory_bus", "normal"));
  EXPECT_THAT(why(five[0]), AllOf(StartsWith("memory bus: "), HasSubstr("lost memory stack")));
}

TEST(Check, TakesASmallerGeForceForAnotherModelUnlessItIsRare) {
  const StoredRun large = renamed(h100_run(), "NVIDIA GeForce RTX 3060");
  const StoredRun small = with_lost_stack(large);
  EXPECT_THAT(outcomes({large, small}, {large}), ElementsAre("normal", "normal"));
  EXPECT_THAT(outcomes({large, large, large, small}), ElementsAre("normal", "normal", "normal", "memory_bus"));
}

TEST(Check, HoldsAGb10ToItsClockAndItsDocumentedBandwidth) {
  const auto gb10 = [](double mhz, double dram_share) {
    StoredRun run = renamed(at_clock(with_dram_rate(h100_run(), dram_share * 273 / 3216), mhz), "NVIDIA GB10", 12, 1);
    run.device.peak_sm_clock_mhz = 3003;
    run.device.peak_memory_clock_mhz = 8533;
    run.device.memory_bus_bits = 256;
    return run;
  };
  EXPECT_EQ(outcome(gb10(513, 0.9)), "sm_clock");
  EXPECT_EQ(outcome(gb10(2418, 0.7)), "normal");
  EXPECT_EQ(outcome(gb10(2418, 0.35)), "dram");
}

TEST(Check, FindsACappedCrossbarOnAModelThatWasNeverRecorded) {
  const StoredRun capped = with_curves_scaled(with_l2_and_dram_rates(h100_run(), 0.62, 1), Unit::cycles, 1.4, "l2.");
  EXPECT_EQ(outcome(capped), "l2");
  EXPECT_EQ(outcome(renamed(capped, "NVIDIA H800")), "l2");
  EXPECT_THAT(why(renamed(capped, "NVIDIA H800")), HasSubstr("published for the H100: github.com/markdewing"));
}

TEST(Check, NamesTheSlowSms) {
  const StoredRun run = with_samples_scaled(h100_run(), [](const Curve& curve, const Series&, const Point& point) {
    return curve.name == "l2.by_sm" && (point.x < 15 || point.x == 40) ? 3.0 : 1.0;
  });
  EXPECT_EQ(outcome(run), "sms");
  EXPECT_EQ(outcome(run, {}), "sms");
  EXPECT_THAT(why(run), HasSubstr("16 SMs are slow: 0-14, 40"));
}

StoredRun on_link(double share, int generation, int width, int max_generation) {
  StoredRun run = with_rates(h100_run(), share, "host.");
  run.conditions.nvml = {.link_generation = generation,
                         .link_width = width,
                         .max_link_generation = max_generation,
                         .max_link_width = max_generation == 0 ? 0 : 16};
  return run;
}

TEST(Check, NamesASlowHostLinkButNotAnOlderHost) {
  EXPECT_EQ(outcome(on_link(0.25, 0, 0, 0)), "host_link");
  EXPECT_EQ(outcome(on_link(0.25, 5, 4, 5), {}), "host_link");
  EXPECT_THAT(why(on_link(0.25, 5, 4, 5)), HasSubstr("PCIe 5 x4, and could be PCIe 5 x16"));
  EXPECT_THAT(outcomes({on_link(1, 5, 16, 5), on_link(0.5, 4, 16, 4), on_link(0.5, 5, 8, 5), on_link(0.75, 5, 16, 5)}),
              ElementsAre("normal", "normal", "host_link", "host_link"));
}

TEST(Check, HoldsAWholeLinkToARecordedRunOnlyIfThatHadTheSameLink) {
  EXPECT_EQ(outcome(on_link(0.8, 5, 16, 5), {on_link(1, 5, 16, 5)}), "host_link");
  EXPECT_EQ(outcome(on_link(0.87, 5, 16, 5), {on_link(1, 5, 16, 5)}), "normal");
  EXPECT_EQ(outcome(on_link(0.5, 4, 16, 4), {on_link(1, 5, 16, 5)}), "normal");
  EXPECT_EQ(outcome(on_link(0.5, 4, 16, 4), {on_link(1, 0, 0, 0)}), "normal");
}

TEST(Check, DoesNotBlameTheLinkThatASlowClockCannotFill) {
  EXPECT_EQ(outcome(at_clock(on_link(1, 5, 16, 5), 600), {}), "sm_clock");
  EXPECT_EQ(outcome(at_clock(on_link(0.25, 5, 4, 5), 600), {}), "sm_clock host_link");
}

TEST(Check, PassesAHostThatVariesAsItDoesBetweenRuns) {
  const StoredRun slowest = with_curves_scaled(with_rates(h100_run(), 0.87, "host."), Unit::cycles, 1.57, "host.");
  EXPECT_THAT(outcomes({h100_run(), h100_run(), with_curves_scaled(h100_run(), Unit::cycles, 1.2, "host."), slowest}),
              ElementsAre("normal", "normal", "normal", "normal"));
}

TEST(Check, GivesASlowClockAsTheOneCauseWithNvmlsReason) {
  EXPECT_THAT(outcomes({h100_run(), at_clock(h100_run(), 1755), at_clock(h100_run(), 600)}, {}),
              ElementsAre("normal", "sm_clock", "sm_clock"));
  StoredRun run = at_clock(h100_run(), 1755);
  run.conditions.nvml = {.clock_events = events::power_cap, .power_limit_w = 200, .default_power_limit_w = 700};
  EXPECT_EQ(outcome(run, {}), "sm_clock");
  EXPECT_THAT(why(run), HasSubstr("held back by a power limit of 200 W, lowered from 700 W"));
}

TEST(Check, BlamesTheClockForACardThatThrottlesOnlyWhileKernelsRun) {
  for (const double share : {0.75, 0.5})
    EXPECT_EQ(outcome(throttled(with_rates(h100_run(), share))), "sm_clock") << share;
}

TEST(Check, PassesAT4AtItsPowerCapButNotOneThatIsHotOrStuck) {
  const StoredRun t4 = simulated("turing", "Tesla T4");
  StoredRun capped = throttled(at_clock(t4, 600));
  EXPECT_THAT(outcomes({t4, capped, throttled(with_rates(t4, 0.8)), throttled(at_clock(t4, 300)), at_clock(t4, 600),
                        throttled(with_dram_rate(t4, 0.6))}),
              ElementsAre("normal", "normal", "normal", "sm_clock", "sm_clock", "dram"));
  capped.device.name = "A board of the future";
  EXPECT_EQ(outcome(capped), "sm_clock");
  capped.conditions.nvml = {.clock_events = events::power_cap, .power_limit_w = 70, .default_power_limit_w = 70};
  EXPECT_EQ(outcome(capped), "normal");
  capped.conditions.nvml.clock_events |= events::heat;
  EXPECT_THAT(why(capped), AllOf(StartsWith("SM clock: "), HasSubstr("heat")));
}

// One shape for each set of limits that Hopper and Turing do not have.
TEST(Check, PassesOtherArchitectures) {
  for (const char* shape : {"pascal", "sm_86", "mig_slice"}) EXPECT_EQ(outcome(simulated(shape, shape)), "normal");
}

TEST(Check, IsInconclusiveIfTheClockL2OrDramCouldNotBeJudged) {
  StoredRun no_peak = renamed(h100_run(), "NVIDIA H800");
  no_peak.device.peak_sm_clock_mhz = 0;
  const StoredRun jetson = renamed(h100_run(), "Orin", 8, 7);
  for (const auto& [run, reason] : {std::pair{no_peak, "the SM clock could not be judged: "},
                                    {renamed(h100_run(), "NVIDIA R100", 14, 0), "L2 could not be judged: "},
                                    {jetson, "DRAM could not be judged: "},
                                    {at_clock(jetson, 600), "power mode"}}) {
    EXPECT_EQ(outcome(run), "inconclusive") << reason;
    EXPECT_THAT(why(run), HasSubstr(reason));
  }
  EXPECT_THAT(outcomes({jetson, with_rates(jetson, 0.98)}), ElementsAre("normal", "normal"));
}

TEST(Check, NeverCallsADisturbedOrEmptyRunNormal) {
  StoredRun run = h100_run();
  record_of(run, "tlb").ending = Ending::disturbed;
  EXPECT_EQ(outcome(run), "inconclusive");
  run.experiments.clear();
  run.curves.clear();
  EXPECT_EQ(outcome(run), "inconclusive");
}

TEST(Check, AFigureWithACautionNeitherAccusesItsCardNorSetsAStandard) {
  const auto doubtful = [](double factor) {
    StoredRun run = with_l2_and_dram_rates(h100_run(), factor, 1);
    record_of(run, "bandwidth").caution = "other work took some of the GPU's time";
    return run;
  };
  EXPECT_THAT(outcomes({h100_run(), h100_run(), doubtful(0.7), doubtful(1.3)}, {}),
              ElementsAre("normal", "normal", "inconclusive", "normal"));
}

TEST(Check, NamesEccBesideACardWithoutItButNotBesideARecordedRun) {
  const StoredRun off = simulated("sm_86", "NVIDIA RTX A6000");
  StoredRun on = with_dram_rate(off, 0.85);
  on.device.memory = scaled(on.device.memory, 15.0 / 16);
  on.conditions.nvml.ecc = true;
  EXPECT_EQ(outcome(on, {off}), "normal");
  EXPECT_THAT(why_not_normal(judged({on, off}, {off})[0]), AllOf(StartsWith("DRAM: "), HasSubstr("ECC is on")));
}

TEST(Check, FindsCachesThatAreTooSmall) {
  StoredRun run = h100_run();
  run.device.l2_size = 3 * run.device.l2_size / 2;
  for (Curve& curve : run.curves) {
    if (curve.name != "l1.footprint") continue;
    for (Point& point : curve.series[0].points) point.x /= 2;
  }
  EXPECT_EQ(outcome(run, {}), "l2 sms");
}

TEST(Impossible, AreOnlyRunsThatNoCardCouldGive) {
  const auto faults = [](const StoredRun& run) { return impossibilities(run, analyse(run)); };
  EXPECT_THAT(faults(with_rates(h100_run(), 0.1)), IsEmpty());
  EXPECT_THAT(faults(with_curves_scaled(h100_run(), Unit::cycles, 0)), Contains(HasSubstr("points of 0 cycles")));
  EXPECT_THAT(faults(with_curves_scaled(h100_run(), Unit::cycles, 0.1)), Contains(HasSubstr("faster than any load")));
  EXPECT_THAT(faults(with_curves_scaled(h100_run(), Unit::cycles, 0.05, "l2.plateaus")),
              Contains("l2.latency is no longer than shared.latency"));
  EXPECT_THAT(faults(with_rates(h100_run(), 3)), Contains(HasSubstr("dram.read_bandwidth is")));
  StoredRun stopped = h100_run();
  stopped.conditions.sm_clock_mhz = 0;
  EXPECT_THAT(faults(stopped), ElementsAre("the SM clock is 0 MHz"));
  EXPECT_THAT(outcomes({with_rates(h100_run(), 3), h100_run()}, {}), ElementsAre("run", "normal"));
}

}  // namespace
}  // namespace cacheprobe::check
