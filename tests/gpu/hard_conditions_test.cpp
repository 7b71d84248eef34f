#include <gmock/gmock.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <thread>

#include "cacheprobe/analysis.hpp"
#include "cacheprobe/errors.hpp"
#include "cacheprobe/probes.hpp"
#include "probes/cuda/owners.hpp"
#include "tests/gpu/card.hpp"

namespace cacheprobe {
namespace {

using namespace std::chrono_literals;

// The headline figures that are measured under hard conditions must be those of a quiet, empty card.
void expect_agreement(const Table& hard, const Table& quiet) {
  for (const char* cache : {"constant_l1", "l1", "read_only", "texture", "l2", "dram"}) {
    for (const char* property : {".capacity", ".latency", ".line", ".sector", ".read_bandwidth"}) {
      const std::string name = std::string{cache} + property;
      const auto expected = quiet.value(name);
      const auto found = hard.value(name);
      if (expected && found) {
        EXPECT_NEAR(*found, *expected, 0.06 * *expected) << name;
      }
    }
  }
}

Table measure() { return analyse(probe(*open_gpu(0))); }

// The other process of the test below.
TEST(Neighbour, DISABLED_StreamsForAWhile) {
  const auto gpu = open_gpu(0);
  const Trial streaming{.steps = {Stream{.size = gpu->memory(), .passes = 8}}};
  for (const auto end = std::chrono::steady_clock::now() + 60s; std::chrono::steady_clock::now() < end;) {
    ASSERT_EQ(gpu->run({&streaming, 1}).size(), 1);
  }
}

TEST(HardConditions, ABusyNeighbourIsNoticedAndSpoilsNoMeasuredFigure) {
  const Table quiet = measure();
  std::array<std::string, 3> words{"/proc/self/exe", "--gtest_also_run_disabled_tests", "--gtest_filter=Neighbour.*"};
  std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
  pid_t neighbour = 0;
  ASSERT_EQ(posix_spawn(&neighbour, arguments[0], nullptr, nullptr, arguments.data(), environ), 0);
  std::this_thread::sleep_for(3s);
  const Table busy = measure();
  kill(neighbour, SIGTERM);
  waitpid(neighbour, nullptr, 0);

  EXPECT_THAT(busy.conditions.warnings, testing::Contains(testing::HasSubstr("no result")));
  expect_agreement(busy, quiet);
}

TEST(HardConditions, ACardWithLittleFreeMemoryIsStillMeasured) {
  const Table roomy = measure();
  for (const Bytes left : {512_MiB, 160_MiB}) {
    std::size_t free = 0;
    std::size_t total = 0;
    cuda::check(cudaMemGetInfo(&free, &total));
    const cuda::Memory taken = cuda::allocate(Bytes{free} - left);
    const cacheprobe::Run run = probe(*open_gpu(0));
    for (const ExperimentRecord& record : run.experiments) {
      EXPECT_NE(record.ending, Ending::failed) << record.name << ": " << record.reason;
      EXPECT_TRUE(record.ending != Ending::skipped || !record.reason.empty());
    }
    const Table cramped = analyse(run);
    EXPECT_TRUE(cramped.value("l1.capacity"));
    expect_agreement(cramped, roomy);
  }
}

TEST(HardConditions, ADeviceThatDoesNotExistIsRefused) {
  EXPECT_THROW(open_gpu(static_cast<int>(list_gpus().size())), InputError);
}

}  // namespace
}  // namespace cacheprobe
