#include "probes/cuda/device/arena_allocation.hpp"

#include <gmock/gmock.h>

#include <sstream>

#include "cacheprobe/errors.hpp"
#include "tests/gpu/driver/mock_runtime.hpp"

namespace cacheprobe::cuda {
namespace {

using ArenaAllocations = WithMockRuntime;

Bytes arena_size(Bytes wanted, Bytes reported_free, Bytes allocatable, std::optional<Bytes> host = {}) {
  runtime() = {.reported_free = reported_free, .allocatable = allocatable};
  const ArenaAllocation arena = allocate_arena(wanted, host);
  EXPECT_THAT(runtime().allocations, testing::ElementsAre(arena.size));
  EXPECT_EQ(runtime().last_error, cudaSuccess);
  return arena.size;
}

TEST_F(ArenaAllocations, TakeOneCallWhereTheDriverIsRight) {
  EXPECT_EQ(arena_size(1280_MiB, 80_GiB, 80_GiB), 1280_MiB);
  EXPECT_EQ(runtime().allocation_calls, 1);
  EXPECT_EQ(arena_size(1280_MiB, 301_MiB, 301_MiB), 252_MiB);
  EXPECT_EQ(runtime().allocation_calls, 1);
}

TEST_F(ArenaAllocations, AreRoundedUpToWholePages) { EXPECT_EQ(arena_size(2_GiB + 1_B, 80_GiB, 80_GiB), 2050_MiB); }

TEST_F(ArenaAllocations, AreRetriedSmallerAndLeaveRoomForKernels) {
  for (Bytes allocatable = 60_MiB; allocatable < 1280_MiB; allocatable = allocatable + 7_MiB) {
    const Bytes size = arena_size(1280_MiB, 8_GiB, allocatable);
    EXPECT_LE(size + 48_MiB, allocatable);
    EXPECT_GE(size + 2_MiB, scaled(allocatable - 48_MiB, 0.75));
  }
}

TEST_F(ArenaAllocations, OnAnIntegratedGpuCountThePageCacheAndLeaveTheSystemHalf) {
  EXPECT_EQ(arena_size(1280_MiB, 40_MiB, 6_GiB, 6_GiB), 1280_MiB);
  EXPECT_EQ(arena_size(32_GiB, 40_MiB, 6_GiB, 6_GiB), 3_GiB - 48_MiB);
  EXPECT_EQ(arena_size(32_GiB, 6_GiB, 6_GiB, 0_B), 3_GiB - 48_MiB);
}

TEST_F(ArenaAllocations, AFullCardIsRefusedWithTheCure) {
  const auto refused = testing::ThrowsMessage<NoGpuError>(testing::HasSubstr("end other programs"));
  EXPECT_THAT([] { arena_size(1280_MiB, 50_MiB, 50_MiB); }, refused);
  EXPECT_THAT([] { arena_size(1280_MiB, 8_GiB, 50_MiB); }, refused);
  EXPECT_THAT([] { arena_size(1280_MiB, 8_GiB, 20_MiB); }, refused);
  EXPECT_THAT(runtime().allocations, testing::IsEmpty());
}

TEST_F(ArenaAllocations, AnotherErrorIsNotTakenForALackOfMemory) {
  runtime() = {.reported_free = 8_GiB, .allocation_error = cudaErrorDevicesUnavailable};
  EXPECT_THAT([] { allocate_arena(1_GiB, {}); }, testing::ThrowsMessage<NoGpuError>(testing::HasSubstr("exclusive")));
}

TEST(HostMemory, IsWhatLinuxCallsAvailable) {
  std::istringstream meminfo{
      "MemTotal:  7802816 kB\nMemFree:     40960 kB\nMemAvailable:  6291456 kB\nBuffers: 1 kB\n"};
  EXPECT_EQ(available_host_memory(meminfo), 6_GiB);
  std::istringstream silent{"MemTotal:  7802816 kB\nHugePages_Total:  0\n"};
  EXPECT_EQ(available_host_memory(silent), 0_B);
}

}  // namespace
}  // namespace cacheprobe::cuda
