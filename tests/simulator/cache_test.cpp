#include <gtest/gtest.h>

#include <algorithm>
#include <deque>

#include "tests/support/dice.hpp"
#include "tests/support/ground_truth.hpp"
#include "tests/support/simulated_cache.hpp"

namespace cacheprobe::sim {
namespace {

TEST(SimulatedCache, AgreesWithAListForEachSet) {
  const CacheGeometry geometry{.sets = 5, .ways = 3, .line = 64_B, .sector = 64_B};
  Cache cache(geometry, 1);
  std::vector<std::deque<std::uint64_t>> sets(geometry.sets);
  Dice dice(1);
  for (int access = 0; access < 5000; ++access) {
    const std::uint64_t line = dice.between(0, 30);
    std::deque<std::uint64_t>& set = sets[line % geometry.sets];
    const bool held = std::erase(set, line) > 0;
    set.push_back(line);
    if (set.size() > geometry.ways) set.pop_front();
    ASSERT_EQ(cache.read({line * 64}), held) << "access " << access;
  }
}

TEST(SimulatedCache, AMissBringsOneFetchOfItsLine) {
  Cache cache({.fetch = 64_B}, 1);
  EXPECT_FALSE(cache.read({40}));
  EXPECT_TRUE(cache.read({0}));
  EXPECT_FALSE(cache.read({64}));
}

TEST(SimulatedCache, OnlyAWholeSectorWrittenHits) {
  Cache cache({}, 1);
  cache.write({0, 16});
  cache.write({32, 32});
  EXPECT_FALSE(cache.read({0}));
  EXPECT_TRUE(cache.read({32}));

  Cache passing({.write_allocate = false}, 1);
  passing.write({32, 32});
  EXPECT_FALSE(passing.read({32}));
}

TEST(SimulatedCache, PersistingLinesOutlastOthersUpToTheirShare) {
  Cache cache({.ways = 4}, 1);
  cache.reserve_persisting(2);
  for (std::uint64_t line = 0; line < 3; ++line) cache.read({line * 128, 1, Keep::persisting});
  for (std::uint64_t line = 10; line < 20; ++line) cache.read({line * 128});
  EXPECT_FALSE(cache.read({0}));
  EXPECT_TRUE(cache.read({128}));
  EXPECT_TRUE(cache.read({256}));
}

// Under LRU each line too many spoils a whole set: here 5 loads of about 1,000, so the fifth passes 2%.
TEST(GroundTruth, ACapacityIsWhereTwoPercentMiss) {
  EXPECT_EQ(true_capacity({.sets = 250, .ways = 4}), 1004 * 128_B);
  EXPECT_EQ(true_capacity({.sets = 4, .ways = 60, .hashed = true}), 30_KiB);
  const Bytes random = true_capacity({.sets = 4, .ways = 250, .replacement = Replacement::random});
  EXPECT_NEAR(random.as_double() / 128, 1010, 3);
}

}  // namespace
}  // namespace cacheprobe::sim
