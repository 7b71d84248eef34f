#include "analysis/transformed.hpp"
#include "formats/read/curve_file/stages.hpp"

namespace cacheprobe::sheets {
namespace {

// Cut a sweep over this ratio of sizes or more into so many parts, and latency is flat over one of them at least.
constexpr double least_sweep_ratio = 8;
constexpr std::size_t sweep_parts = 8;
constexpr double flat_ratio = 1.08;
constexpr double smallest_cache = 2048;  // bytes, as a constant L1 has

std::string unlike_latency(const Series& series, bool has_unit) {
  const std::vector<double> times = medians_of(series.points);
  const std::size_t part = times.size() / sweep_parts;
  bool never_flat = part > 0 && series.points.back().x >= least_sweep_ratio * series.points.front().x;
  for (std::size_t i = part; i < times.size(); ++i) never_flat &= times[i] > flat_ratio * times[i - part];
  if (never_flat || ranges_widely(times) || (has_unit && quantile(times, 0.1) > longest_latency)) {
    return " looks like a running total, or the times of whole walks, which need dividing by their count of loads";
  }
  const auto third = (std::ssize(times) + 2) / 3;
  const double end = median({times.end() - third, times.end()});
  const bool falls = third > 1 && median({times.begin(), times.begin() + third}) > widest_repeat_ratio * end;
  return falls ? " falls as the size grows, as a bandwidth does" : "";
}

// Several curves in one table look like repeats that disagree, outliers aside, at one size in twenty.
bool repeats_disagree(const Series& series) {
  const auto disagree = [](const Point& point) {
    const std::size_t quarter = point.samples.size() / 4;
    return point.samples[point.samples.size() - 1 - quarter] > widest_repeat_ratio * point.samples[quarter];
  };
  return 20 * std::ranges::count_if(series.points, disagree) >= std::ssize(series.points);
}

bool rises_below_any_cache(const Series& series) {
  const auto end = std::ranges::upper_bound(series.points, smallest_cache, {}, &Point::x);
  return end != series.points.begin() && median(end[-1]) > widest_repeat_ratio * median(series.points.front());
}

}  // namespace

void Reading::add_warnings(bool taken_as_bytes) {
  Texts& warnings = read.warnings;
  std::string unlike;
  for (const Series& series : read.curve.series) {
    if (unlike.empty()) unlike = unlike_latency(series, !read.latency_unit.empty());
  }
  if (!unlike.empty()) warnings.push_back(sheet.describe(columns.latency) + unlike);
  if (!unlike.empty() && columns.rivalled) {
    fail(sheet.first_line(), "{}; add a column with one load's time, or name it with --latency-column. There are {}",
         warnings.back(), sheet.listed(sheet.numeric_columns()));
  }
  if (mentions(sheet.headings[columns.size], "stride")) warnings.emplace_back("edges in strides are not capacities");
  if (std::ranges::any_of(read.curve.series, repeats_disagree)) {
    warnings.emplace_back("rows of one size disagree widely; part different curves with --series-column or --lines");
  }
  if (columns.loads_disagree) {
    warnings.emplace_back("the columns that were averaged disagree widely; if each is a curve, give --latency-column");
  }
  const bool total =
      warnings.empty() && hints.latency_column.empty() && mentions(sheet.headings[columns.latency], a_total);
  if (total) warnings.push_back(sheet.describe(columns.latency) + " is named as a total, so may not be a load's time");
  const std::string taken = sheet.describe(columns.size) + " was taken as bytes, but ";
  if (taken_as_bytes && mentions(sheet.headings[columns.size], "n|len|num|elem")) {
    warnings.push_back(taken + "may be a count; give --size-unit");
  } else if (taken_as_bytes && std::ranges::any_of(read.curve.series, rises_below_any_cache)) {
    warnings.push_back(taken + "then latency rises within the first 2 KiB, which any cache holds; give --size-unit");
  }
}

}  // namespace cacheprobe::sheets
