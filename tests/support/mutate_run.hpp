#pragma once

#include <array>
#include <cmath>
#include <random>

#include "cacheprobe/run.hpp"

namespace cacheprobe {

// One odd change to a run that has curves. Unlike changed bytes, most get past the reader to the analysis.
inline void mutate(Run& run, std::minstd_rand& random) {
  const auto pick = [&](auto& items) { return items.begin() + static_cast<std::ptrdiff_t>(random() % items.size()); };
  constexpr std::array oddities{0.0, 1.0, -1.0, 0.5, 1e-300, 1e15, -1e15, 4294967296.0};
  const double odd = *pick(oddities);
  const auto curve = pick(run.curves);
  const auto series = pick(curve->series);
  auto& points = series->points;
  const std::array sizes{&run.device.l2_size, &run.device.max_set_aside, &run.device.constant_bank,
                         &run.device.shared_per_sm};
  switch (random() % 14) {
    case 0:
      run.curves.erase(curve);
      break;
    case 1:
      run.curves.erase(pick(run.curves), run.curves.end());
      break;
    case 2:
      curve->series.erase(series);
      break;
    case 3:
      points.erase(pick(points), points.end());
      break;
    case 4:
      points.erase(points.begin(), pick(points));
      break;
    case 5:
      pick(points)->samples = {odd};
      break;
    case 6:
      for (Point& point : points) point.samples = {odd};
      break;
    case 7:
      (odd > 1 ? points.back() : points.front()).x = odd;
      break;
    case 8:
      for (Point& point : points) point.x *= odd;
      break;
    case 9:
      series->parameters.clear();
      break;
    case 10:
      for (auto& parameter : series->parameters) parameter.second = odd;
      break;
    case 11:
      curve->x.categories.clear();
      break;
    case 12:
      **pick(sizes) = to_bytes(std::abs(odd));
      break;
    default:
      run.conditions.sm_clock_mhz = odd;
  }
}

}  // namespace cacheprobe
