#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cacheprobe/curve.hpp"

// Curves drawn from formulas, for testing the fitter and the curve reader on their own.
namespace cacheprobe::drawn {

// The share of loads that miss, by footprint over capacity.
using Misses = std::function<double(double)>;

double cliff(double load);
double four_way_lru(double load);
double random_replacement(double load);
double randomly_hashed_16_ways(double load);

struct Hierarchy {
  std::vector<double> latencies{};   // one more than there are caches
  std::vector<double> capacities{};  // nominal
  Misses misses = four_way_lru;

  [[nodiscard]] double latency(double footprint) const;
  // Where 2% of the loads miss that cache.
  [[nodiscard]] double onset(std::size_t cache) const;
  // Whole footprints, each `ratio` times the last.
  [[nodiscard]] std::vector<Point> sweep(double first, double last, double ratio) const;
};

// Gaussian, as a share of each sample.
std::vector<Point> with_noise(std::vector<Point> points, double deviation, unsigned seed);

std::string as_csv(const std::vector<Point>& points);

}  // namespace cacheprobe::drawn
