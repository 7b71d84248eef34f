#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "analysis/fit/plateaus.hpp"

namespace cacheprobe::fit {
namespace {

constexpr double deviations_per_mad = 1.4826;  // for Gaussian noise
constexpr double bisquare_cutoff = 4.685;      // Tukey's: 95% as efficient as least squares on Gaussian noise
constexpr int rounds = 8;                      // a start at the median settles in three or four
constexpr int median_draws = 255;              // puts the weighted median within 0.2% of its rank
constexpr double widest_cell = 0.5;            // octaves; a lone sample does not speak for a long gap
constexpr double narrowest_cell = 1e-9;        // gives a repeated footprint some weight
constexpr double slope_damping = 1e-12;        // keeps the equations solvable when one footprint has all the weight

// Each sample's share of the stretch's width.
Eigen::ArrayXd cell_shares(const Eigen::ArrayXd& octave) {
  const Eigen::Index last = octave.size() - 1;
  Eigen::ArrayXd widths(octave.size());
  for (Eigen::Index i = 0; i <= last; ++i) {
    const double width = (octave[std::min(i + 1, last)] - octave[std::max<Eigen::Index>(i - 1, 0)]) / 2;
    widths[i] = std::clamp(width, narrowest_cell, widest_cell);
  }
  return widths / widths.sum();
}

// Drawing at even steps of weight avoids a sort, and so keeps the fit linear in the number of samples.
double weighted_median(const Eigen::ArrayXd& values, const Eigen::ArrayXd& shares) {
  std::vector<double> drawn;
  double reached = 0;
  for (Eigen::Index i = 0; i < values.size(); ++i) {
    reached += shares[i];
    drawn.resize(static_cast<std::size_t>(std::lround(reached * median_draws)), values[i]);
  }
  return median(drawn);
}

// Weighted least squares, by Cramer's rule: Eigen's solvers take seconds to compile.
Line least_squares(const Eigen::ArrayXd& x, const Eigen::ArrayXd& y, const Eigen::ArrayXd& weights) {
  const double total = weights.sum();
  const double sum_x = (weights * x).sum();
  const double sum_y = (weights * y).sum();
  const double sum_xx = (weights * x.square()).sum() + slope_damping;
  const double sum_xy = (weights * x * y).sum();
  const double determinant = (total * sum_xx) - (sum_x * sum_x);
  return {.latency = ((sum_xx * sum_y) - (sum_x * sum_xy)) / determinant,
          .slope = ((total * sum_xy) - (sum_x * sum_y)) / determinant};
}

// Any two samples lie on a line, which would hide their noise.
Line level_pair(const Sample& a, const Sample& b) {
  const double difference = std::abs(a.latency - b.latency);
  return {.latency = std::midpoint(a.rising, b.rising),
          .scatter = difference / std::numbers::sqrt2,
          .standard_error = difference / 2};
}

}  // namespace

Line fit_line(Stretch stretch) {
  if (stretch.size() == 2) return level_pair(stretch.front(), stretch.back());
  Eigen::ArrayXd x(std::ssize(stretch));
  Eigen::ArrayXd y(std::ssize(stretch));
  for (Eigen::Index i = 0; const Sample& sample : stretch) {
    x[i] = sample.octave;
    y[i++] = sample.latency;
  }
  const Eigen::ArrayXd shares = cell_shares(x);
  Line line{.latency = weighted_median(y, shares)};
  x -= (shares * x).sum();  // from the centre

  for (int round = 0; round < rounds; ++round) {
    const Eigen::ArrayXd residuals = y - line.latency - (line.slope * x);
    line.scatter = deviations_per_mad * weighted_median(residuals.abs(), shares);
    if (line.scatter == 0) break;
    const Eigen::ArrayXd trust = (1 - (residuals / (bisquare_cutoff * line.scatter)).square()).max(0).square();
    const Line correction = least_squares(x, residuals, shares * trust);
    line.latency += correction.latency;
    line.slope += correction.slope;
  }
  // Where most of a few samples are outliers, their neighbours know better.
  line.latency = std::clamp(line.latency, stretch.front().rising, stretch.back().rising);
  // The median residual of a few samples is often far too small, and knows nothing of their differences.
  line.scatter = std::max(line.scatter, relative_noise(stretch) * line.latency);
  line.standard_error = line.scatter * std::sqrt(shares.square().sum());
  return line;
}

}  // namespace cacheprobe::fit
