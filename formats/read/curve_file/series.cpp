// What tells apart several curves over the same sizes: a column, or the sizes coming round again.
#include <map>
#include <ranges>
#include <utility>

#include "formats/read/curve_file/stages.hpp"
#include "wording/escape.hpp"
#include "wording/text.hpp"

namespace cacheprobe::sheets {
namespace {

constexpr std::size_t fewest_sizes = 3;      // a column with fewer to a value holds remarks, times or results
constexpr std::size_t most_bare_sweeps = 3;  // of more with nothing between them, a few may be outliers
constexpr double widest_drift = 1.05;        // between runs of one sweep, at half of their sizes
constexpr double smallest_edge = 1.15;

using Ratios = std::vector<double>;  // of pairs of latencies, the greater to the less

std::size_t over(const Ratios& ratios, double limit) {
  return static_cast<std::size_t>(std::ranges::count_if(ratios, [&](double ratio) { return ratio > limit; }));
}
bool differ(const Ratios& all) { return over(all, smallest_edge) > 0 || 2 * over(all, widest_drift) > all.size(); }
bool no_repeats(const Ratios& all) {
  const std::size_t far = over(all, widest_repeat_ratio);
  if (all.size() < fewest_sizes) return false;
  return (far > 1 && 20 * far >= all.size()) || 2 * over(all, smallest_edge) > all.size();
}

// The curves that a label for each record would make within each series. A point is one label's median at one size.
struct Comparison {
  std::size_t points = 0, sizes = 0;
  std::set<std::pair<std::size_t, std::string_view>> curves{};
  std::map<std::string_view, Ratios> by_label{};  // each point against the first of its size
  Ratios in_turn{};                               // neighbouring sizes with different labels
  Ratios spread{};                                // at each size, without the outer quarters of its points

  Comparison(std::span<const Record> records, const Texts& labels) {
    std::map<std::pair<std::size_t, double>, std::map<std::string_view, std::vector<double>>> at_sizes;
    for (auto label = labels.begin(); const Record& one : records) {
      curves.emplace(one.series, *label);
      at_sizes[{one.series, one.size}][*label++].push_back(one.latency);
    }
    const auto ratio = [](double a, double b) { return a == b ? 1 : std::max(a, b) / std::min(a, b); };
    std::pair<std::string_view, double> first;
    for (const auto& [size, here] : at_sizes) {
      const auto before = std::exchange(first, {here.begin()->first, median(here.begin()->second)});
      if (sizes++ > 0 && before.first != first.first) in_turn.push_back(ratio(before.second, first.second));
      std::vector<double> latencies{first.second};
      for (const auto& [label, repeats] : here | std::views::drop(1)) {
        latencies.push_back(median(repeats));
        by_label[label].push_back(ratio(first.second, latencies.back()));
      }
      std::ranges::sort(latencies);
      spread.push_back(ratio(latencies[here.size() / 4], latencies[here.size() - 1 - here.size() / 4]));
      points += here.size();
    }
  }

  [[nodiscard]] bool shares_sizes() const { return points >= sizes + fewest_sizes; }
  [[nodiscard]] bool any(bool (*test)(const Ratios&)) const {
    return std::ranges::any_of(by_label | std::views::values, test);
  }
};

// Words and known settings part any rows that share their sizes. A column that has each of its values at nearly every
// size is a setting too, whatever its name. Any other has to come with latencies that repeats could not give.
bool parts_curves(std::span<const Record> records, const Labels& labels, const Sheet& sheet) {
  const std::string& heading = sheet.headings[labels.column];
  const bool setting = !sheet.numeric(labels.column) || mentions(heading, a_setting);
  const bool result = !setting && (latency_rank(heading) > 0 || names_a_rate(heading) || names_a_spread(heading));
  const std::set<std::string>& values = labels.values;
  const bool repeat = !setting && mentions(heading, a_repeat);
  if (values.size() < 2 || values.size() >= (repeat ? most_bare_sweeps + 1 : most_labels)) return false;
  const Comparison made(records, labels.cells);
  if (repeat) return made.any(no_repeats);
  if ((made.shares_sizes() ? values.size() : made.curves.size()) * fewest_sizes > made.points) return false;
  if (!made.shares_sizes()) return !result && 2 * made.in_turn.size() > made.sizes && no_repeats(made.in_turn);
  const bool grid = 5 * made.points >= 4 * values.size() * made.sizes;
  if (setting && (grid || !values.contains(""))) return true;
  return (grid && made.any(differ)) || (!result && made.any(no_repeats));
}

struct Sweeps {
  Texts labels{};  // for each record
  std::size_t count = 0;
  bool apart = false;  // other lines lie between some of them
};

// A sweep ends where its sizes come round again.
Sweeps sweeps_of(std::span<const Record> records, const Sheet& sheet) {
  Sweeps sweeps;
  Texts& labels = sweeps.labels;
  std::set<std::pair<std::size_t, double>> seen;
  for (std::size_t i = 0; i < records.size(); ++i) {
    seen.emplace(records[i].series, records[i].size);
    const Record& next = records[std::min(i + 1, records.size() - 1)];
    const bool again =
        seen.size() >= fewest_sizes && next.size != records[i].size && seen.contains({next.series, next.size});
    if (!again && i + 1 < records.size()) continue;
    sweeps.apart |= next.line > records[i].line + 1;
    labels.resize(i + 1, fmt::format("{}s {}-{}", sheet.row_word(), records[labels.size()].line, records[i].line));
    seen.clear();
    ++sweeps.count;
  }
  return sweeps;
}

void split(std::span<Record> records, const Texts& labels, const std::string& by, ImportedCurve& read) {
  std::map<std::pair<std::size_t, std::string_view>, std::size_t> known;
  std::vector<Series> parts;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const auto [part, fresh] = known.try_emplace({records[i].series, labels[i]}, parts.size());
    const std::string& outer = read.curve.series[std::exchange(records[i].series, part->second)].label;
    if (fresh) parts.push_back({.label = outer + (outer.empty() ? "" : ", ") + printable(labels[i])});
    if (parts.size() <= most_curve_series) continue;
    fail(records[i].line, "more than {} series with {}; give --lines, or --series-column none", most_curve_series, by);
  }
  read.curve.series = std::move(parts);
  read.notes[0] += "; " + by;
}

}  // namespace

std::optional<std::size_t> series_column(const Sheet& sheet, const CurveHints& hints) {
  if (lower_case(hints.series_column) == "none") return std::nullopt;
  if (!hints.series_column.empty()) return sheet.named("--series-column", hints.series_column, false);
  const Positions headed = sheet.best([&](std::size_t i) { return lower_case(sheet.headings[i]) == "series"; });
  return headed.empty() ? std::nullopt : std::optional{headed[0]};
}

void Reading::part_series() {
  read.curve.series.resize(1);
  if (lower_case(hints.series_column) == "none") return;
  const auto named = series_column(sheet, hints);
  // The fewest values first, so that a column which only follows from another adds nothing.
  std::ranges::stable_sort(others, {}, [&](const Labels& one) { return one.column == named ? 0 : one.values.size(); });
  for (const Labels& one : others) {
    if (one.column != named && !parts_curves(records, one, sheet)) continue;
    split(records, one.cells, "a curve per value of " + sheet.describe(one.column), read);
  }
  const Sweeps sweeps = sweeps_of(records, sheet);
  if (sweeps.count < 2 || sweeps.count > most_curve_series) return;
  const Comparison curves(records, sweeps.labels);
  const bool titled = records.back().titled || (sheet.commented && curves.any(differ));
  const bool are_curves = sweeps.apart || sweeps.count <= most_bare_sweeps
                              ? curves.any(no_repeats) || (curves.shares_sizes() && titled)
                              : no_repeats(curves.spread);
  if (are_curves) split(records, sweeps.labels, "a curve per sweep", read);
}

}  // namespace cacheprobe::sheets
