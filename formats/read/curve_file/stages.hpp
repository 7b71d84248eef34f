#pragma once

#include <algorithm>
#include <cmath>
#include <set>

#include "formats/read/curve_file/curve_file.hpp"
#include "formats/read/sheet/sheet.hpp"

// Reading goes from a sheet of cells, to the columns that matter, to records, to points. Any stage may throw a Fault.
namespace cacheprobe::sheets {

struct Columns {
  std::size_t size = 0;
  std::size_t latency = 1;
  bool timed_loads = false;     // every cell from `latency` on is one load's time, or one repeat's
  bool from_mt4g = false;       // so sizes are bytes, and times are cycles
  bool loads_disagree = false;  // more than repeats would
  bool rivalled = false;        // another column could be the latency, or a count to divide it by
};

Columns choose_columns(const Sheet& sheet, const CurveHints& hints);
Columns match_pattern(Lines lines, const CurveHints& hints, Sheet& sheet);  // a row for each match
std::optional<std::size_t> series_column(const Sheet& sheet, const CurveHints& hints);

struct Record {
  double size = 0;
  double latency = 0;
  std::size_t line = 0;
  bool bare_size = false;  // it has no unit of its own
  bool titled = false;     // a title other than the first comes before it
  std::size_t series = 0;
};

// A column that may tell curves apart.
struct Labels {
  std::size_t column = 0;
  Texts cells{};                   // each record's
  std::set<std::string> values{};  // up to `most_labels` of them
};
inline constexpr std::size_t most_labels = 1'000;  // no setting has more values

struct Reading {
  const Sheet& sheet;
  const Columns& columns;
  const CurveHints& hints;
  std::vector<Record> records{};  // in the text's order, until they are made into points
  std::vector<Labels> others{};
  ImportedCurve read{};

  ImportedCurve read_points();                                 // through all of the following
  [[nodiscard]] std::pair<Marks, Marks> settle_marks() const;  // the decimal marks of the sizes and of the latencies
  void read_records();
  [[nodiscard]] std::optional<Bytes> unit_of_bare_sizes() const;  // none if nothing says, and they are plainly bytes
  void part_series();
  void add_warnings(bool taken_as_bytes);  // signs that the points are not curves of a load's latency
};

inline constexpr double widest_latency_ratio = 200;  // from the fastest cache to the slowest memory
inline constexpr double longest_latency = 10'000;    // in cycles or nanoseconds
inline constexpr double widest_repeat_ratio = 1.5;   // repeats of one measurement agree far better
inline constexpr Interval plainly_bytes{128, 2048};  // sweeps in KiB or MiB start lower, or end lower

inline bool all_whole(const std::vector<double>& values) {
  return std::ranges::all_of(values, [](double value) { return std::fmod(value, 1) == 0; });
}

// The ends of the range are left out, since they may be outliers.
inline bool ranges_widely(const std::vector<double>& values) {
  const double low = quantile(values, 0.1);
  return low > 0 && quantile(values, 0.9) > widest_latency_ratio * low;
}

}  // namespace cacheprobe::sheets
