#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cacheprobe/units.hpp"

namespace cacheprobe {

struct Axis {
  std::string name{};
  Unit unit = Unit::count;
  bool logarithmic = false;
  std::vector<std::string> categories{};  // if any, a point's x is an index into them

  friend bool operator==(const Axis&, const Axis&) = default;
};

struct Point {
  double x = 0;
  std::vector<double> samples{};  // every repeat; never empty

  friend bool operator==(const Point&, const Point&) = default;
};

struct Series {
  std::string label{};
  std::map<std::string, double, std::less<>> parameters{};
  std::vector<Point> points{};  // by rising x, each x once

  friend bool operator==(const Series&, const Series&) = default;
};

struct Curve {
  std::string name{};        // "l1.footprint"
  std::string experiment{};  // the one that measured it
  std::string title{};
  std::string caption{};  // two sentences on how to read it
  Axis x{};
  Axis y{};
  std::vector<Series> series{};

  [[nodiscard]] const Series* find(std::string_view label) const {
    const auto found = std::ranges::find(series, label, &Series::label);
    return found == series.end() ? nullptr : &*found;
  }
  friend bool operator==(const Curve&, const Curve&) = default;
};

// The value below which `share` of the values lie, interpolated. There must be at least one.
double quantile(std::vector<double> values, double share);

// In linear time.
double median(std::vector<double> values);

inline double median(const Point& point) { return median(point.samples); }

}  // namespace cacheprobe
