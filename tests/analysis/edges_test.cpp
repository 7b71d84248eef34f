#include "analysis/readings/edges.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "analysis/fit/levels.hpp"

namespace cacheprobe::analysis {
namespace {

TEST(Edges, ALatencyOfZeroOrLessShowsNothing) {
  for (const double latency : {0.0, -1.0}) {
    const std::vector<Point> flat{{32, {latency}}, {64, {latency}}, {128, {latency}}, {256, {latency}}};
    EXPECT_EQ(find_saturation(flat), std::nullopt);
    EXPECT_EQ(find_line(flat), std::nullopt);
    EXPECT_EQ(find_most_that_fit(flat), std::nullopt);
  }
}

TEST(Edges, OneSlowStrideIsNoSaturation) {
  std::vector<Point> by_stride{{4, {24}},   {8, {26}},   {16, {30}},  {32, {38}},  {64, {54}},
                               {128, {86}}, {256, {86}}, {512, {86}}, {1024, {86}}};
  EXPECT_EQ(find_saturation(by_stride), 128);
  by_stride[7].samples = {175, 86, 176};
  EXPECT_EQ(find_saturation(by_stride), 128);
  by_stride[7].samples = {175, 176};
  EXPECT_EQ(find_saturation(by_stride), std::nullopt);
}

TEST(Edges, AStrideThatMissesMuchLessThanTheOneBeforeIsNoLine) {
  EXPECT_EQ(find_line(std::vector<Point>{{128, {209}}, {256, {186}}, {512, {115}}, {1024, {115}}}), std::nullopt);
  EXPECT_EQ(find_line(std::vector<Point>{{128, {209}}, {256, {200}}, {512, {115}}, {1024, {115}}}), 256);
}

// A step of 300 cycles whose ramp has a ledge from 84 to 92.
Edge edge_with_ledge(double ledge) {
  std::vector<Point> points;
  for (int x = 8; x <= 400; ++x) {
    const double rise = x < 84 ? 0 : std::clamp(ledge + 6 * (x - 92), ledge, 300.0);
    points.push_back({static_cast<double>(x), {280 + rise}});
  }
  return find_levels(points).front().edge.value_or(Edge{});
}

TEST(Edges, TheMeanOnsetDoesNotJumpWhenALedgeCrossesTheThreshold) {
  const Edge below = edge_with_ledge(5.7);
  const Edge above = edge_with_ledge(6.3);
  EXPECT_GT(below.onset, 1.08 * above.onset);
  EXPECT_NEAR(below.mean_onset, 88, 1);
  EXPECT_NEAR(above.mean_onset, 88, 1);
}

}  // namespace
}  // namespace cacheprobe::analysis
