#include "cacheprobe/edges.hpp"

#include <gtest/gtest.h>

namespace cacheprobe {
namespace {

TEST(Edges, ALatencyOfZeroOrLessShowsNothing) {
  for (const double latency : {0.0, -1.0}) {
    const std::vector<Point> flat{{32, {latency}}, {64, {latency}}, {128, {latency}}, {256, {latency}}};
    EXPECT_EQ(find_saturation(flat), std::nullopt);
    EXPECT_EQ(find_line(flat), std::nullopt);
    EXPECT_EQ(find_most_that_fit(flat), std::nullopt);
  }
}

}  // namespace
}  // namespace cacheprobe
