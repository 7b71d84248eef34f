#include "advice/shared_memory/l1_beside_shared.hpp"

#include <gmock/gmock.h>

#include "cacheprobe/errors.hpp"
#include "tests/support/example_run.hpp"

namespace cacheprobe {
namespace {

auto refuses_shared_memory(const std::string& cause) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(cause));
}

// The example GPU has carve-outs of 0, 8 and 100 KiB.
TEST(L1BesideShared, AllowsForWhatTheDriverReservesInEachBlock) {
  Table table = example_table();
  EXPECT_EQ(l1_beside_shared(table, {7_KiB}).carveout, 8_KiB);
  EXPECT_EQ(l1_beside_shared(table, {7_KiB + 1_B}).needed_per_sm, 8_KiB + 128_B);
  EXPECT_EQ(l1_beside_shared(table, {8_KiB}).capacity, *table.find("l1.carveout_100KiB.capacity"));
  EXPECT_EQ(l1_beside_shared(table, {3_KiB, 2}).carveout, 8_KiB);
  EXPECT_EQ(l1_beside_shared(table, {2_KiB, 3}).carveout, 100_KiB);

  table.device.compute_major = 7;  // which reserves nothing
  EXPECT_EQ(l1_beside_shared(table, {8_KiB}).carveout, 8_KiB);
  EXPECT_EQ(l1_beside_shared(table, {0_B}).carveout, 0_B);
}

TEST(L1BesideShared, DoesNotBorrowTheCapacityOfAnotherCarveout) {
  EXPECT_EQ(l1_beside_shared(example_table(), {4_KiB}).capacity.status, Status::unresolved);
}

TEST(L1BesideShared, IsAllOfL1WhereSharedMemoryIsSeparate) {
  Table table = example_table();
  table.device.carveouts.clear();
  const L1BesideShared left = l1_beside_shared(table, {48_KiB});
  EXPECT_EQ(left.carveout, std::nullopt);
  EXPECT_EQ(left.capacity, *table.find("l1.capacity"));
}

TEST(L1BesideShared, RefusesBlocksThatDoNotFit) {
  const Table table = example_table();
  EXPECT_THAT([&] { l1_beside_shared(table, {99_KiB + 1_B}); }, refuses_shared_memory("at most 99 KiB"));
  EXPECT_THAT([&] { l1_beside_shared(table, {50_KiB, 2}); }, refuses_shared_memory("use at most 1 per SM"));
  EXPECT_THAT([&] { l1_beside_shared(table, {1_KiB, 0}); }, refuses_shared_memory("from 1 to 16"));
  EXPECT_EQ(most_blocks_per_sm({.compute_major = 8, .compute_minor = 0}), 32);
  EXPECT_EQ(most_blocks_per_sm({.compute_major = 8, .compute_minor = 9}), 24);
}

}  // namespace
}  // namespace cacheprobe
