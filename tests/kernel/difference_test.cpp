#include "cacheprobe/placement/difference.cuh"

#include <gtest/gtest.h>

#include <limits>
#include <vector>

namespace cacheprobe::placement {
namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr float infinite = std::numeric_limits<float>::infinity();

// As two threads would find it.
template <typename T>
OutputDifference compared(const std::vector<T>& expected, const std::vector<T>& found,
                          NumberFormat format = format_of<T>()) {
  Comparison comparison{expected.data(), found.data(), expected.size(), format};
  comparison.typical = comparison.scan(0, 1).typical_magnitude();
  OutputDifference result = comparison.scan(1, 2);
  result.merge(comparison.scan(0, 2));
  return result;
}

TEST(Difference, IsRelativeAndSaysWhere) {
  const OutputDifference result = compared<double>({1, 2, 100, 4}, {1, 2.001, 125, 4});
  EXPECT_DOUBLE_EQ(result.worst, 0.2);
  EXPECT_EQ(result.index, 2);
  EXPECT_EQ(result.found, 125);
}

TEST(Difference, ForgivesACancelledSumButIsNotBlindedByAHugeValue) {
  EXPECT_LT(compared<float>({1, 2, 3, 0, 1}, {1, 2, 3, 1e-7F, 1}).worst, 1e-6);
  std::vector<float> distances(100, 1);
  distances[0] = std::numeric_limits<float>::max();
  std::vector<float> wrong = distances;
  wrong[5] = 2;
  EXPECT_GT(compared(distances, wrong).worst, 0.1);
}

TEST(Difference, NanMatchesOnlyNanAndInfinityOnlyItself) {
  EXPECT_EQ(compared<float>({not_a_number, infinite, 0}, {-not_a_number, infinite, -0.0F}).worst, 0);
  for (const float other : {1.0F, -infinite, not_a_number}) {
    EXPECT_GT(compared<float>({infinite}, {other}).worst, 2);
    EXPECT_GT(compared<float>({other}, {infinite}).worst, 2);
  }
  EXPECT_EQ(compared<float>({not_a_number}, {not_a_number}).written, 0);
}

TEST(Difference, SeesTheLastBitOfALongIntegerAndTheSignOfAShortOne) {
  EXPECT_GT(compared<std::uint64_t>({~0ULL}, {~0ULL - 1}).worst, 0);
  EXPECT_EQ(compared<short>({-3}, {3}).expected, -3);
}

TEST(Difference, DecodesHalfPrecision) {
  const OutputDifference half = compared<std::uint16_t>({0xC100}, {0x0001}, format_of<__half>());
  EXPECT_EQ(half.expected, -2.5);
  EXPECT_EQ(half.found, 0x1p-24);
  EXPECT_EQ(compared<std::uint16_t>({0x3FC0}, {0}, format_of<__nv_bfloat16>()).expected, 1.5);
}

}  // namespace
}  // namespace cacheprobe::placement
