// Which columns hold the size and the latency: by the hints, the headings or the figures themselves, in that order.
#include <utility>

#include "formats/print/text/sizes.hpp"
#include "formats/read/curve_file/stages.hpp"

namespace cacheprobe::sheets {
namespace {

constexpr std::size_t fewest_timed_loads = 5;  // fewer could be a size in other units, a stride and a latency
constexpr std::size_t fewest_mt4g_loads = 20;  // MT4G times more loads than anyone takes repeats

// A column's heading, and the unit that its cells carry, which outweighs it: "latency at 4 KiB" is a size.
std::string full_name(const Sheet& sheet, std::size_t column) {
  const std::string& heading = sheet.headings[column];
  for (const Row* row : {&sheet.sample.back(), &sheet.sample[sheet.sample.size() / 2]}) {
    const std::string unit{read_number(row->cell(column)).value_or(Number{}).unit};
    if (!unit.empty()) return (size_unit(unit) && latency_rank(heading) > 0 ? "size" : heading) + " in " + unit;
  }
  return heading;
}

bool names_another_thing(const std::string& name) {
  return names_a_rate(name) || names_a_spread(name) || mentions(name, a_repeat);
}

// Empty if it may be one. With a number, as in "stride 128" or "run 1", a heading names the curve below it. So may
// any word of a line that does not name the size, since that line may be a title.
std::string_view kind_unlike_a_latency(const std::string& name, const std::string& size_name) {
  if (names_a_rate(name)) return "rate";
  if (names_a_spread(name)) return "spread";
  if (size_rank(size_name) == 0 || latency_rank(name) > 0 || std::ranges::any_of(name, is_digit)) return "";
  return mentions(name, a_setting) || mentions(name, a_repeat) ? "setting" : "";
}

// Signs that a column holds sizes, the surest first: it is large, wide-ranging, in strict order, in order.
std::array<bool, 4> size_signs(std::vector<double> values) {
  const bool ordered = std::ranges::is_sorted(values) || std::ranges::is_sorted(values, std::greater{});
  std::ranges::sort(values);
  return {quantile(values, 0.9) > longest_latency, ranges_widely(values),
          ordered && std::ranges::adjacent_find(values) == values.end(), ordered && values.front() < values.back()};
}

[[noreturn]] void ask_for(const Sheet& sheet, std::string_view what, const Positions& among) {
  if (among.empty()) fail(sheet.first_line(), "no column of numbers is left for the {}; use --pattern", what);
  fail(sheet.first_line(), "cannot tell which column holds the {0}: {1}; name it with --{0}-column{2}", what,
       sheet.listed(among), what == "size" ? ", or use --pattern if it is part of a name" : "");
}

// Columns that give one size in several units leave no doubt: the finest is the most exact.
Positions finest_if_same(const Sheet& sheet, const Positions& sizes) {
  const auto unit = [&](std::size_t column) { return size_unit_in(sheet.headings[column]).value_or(0_B).as_double(); };
  const std::size_t finest = sizes.empty() ? 0 : std::ranges::min(sizes, {}, unit);
  const auto agrees = [&](std::size_t column) {
    const double ratio = unit(finest) / unit(column);
    const auto near = [&](const Row& row, Marks marks) {  // though truncated, or in "kB" of 1,000 bytes
      const auto size_in = [&](std::size_t i) { return read_number(row.cell(i), marks).value_or(Number{}).value; };
      return std::abs((size_in(finest) * ratio) - size_in(column)) <= 1 + (0.05 * size_in(column));
    };
    const auto same = [&](const Row& row) { return near(row, ".,") || near(row, ",."); };
    return column == finest || (ratio > 0 && ratio < 1 && std::ranges::all_of(sheet.sample, same));
  };
  return !sizes.empty() && std::ranges::all_of(sizes, agrees) ? Positions{finest} : sizes;
}

// A size, then the times of single loads or of repeats. Where everything hits, most of those are much the same.
std::optional<Columns> as_timed_loads(const Sheet& sheet, const Positions& numeric, const Positions& sizes) {
  const bool unnamed = std::ranges::all_of(sheet.headings, &std::string::empty);
  if (!unnamed || numeric.size() < 3 || (!sizes.empty() && sizes[0] != numeric[0])) return std::nullopt;
  const auto [least, most] = std::ranges::minmax(sheet.values[numeric[0]]);
  std::size_t alike = 0, apart = 0;
  bool mt4g = numeric.size() > fewest_mt4g_loads && least >= plainly_bytes.low;
  for (const Row& row : sheet.sample) {
    std::vector<double> loads;
    for (std::size_t column = numeric[0] + 1; column < row.cells.size(); ++column) {
      if (const auto load = read_number(row.cells[column])) loads.push_back(load->value);
    }
    mt4g &= all_whole(loads);
    if (loads.size() < fewest_timed_loads) continue;
    if (quantile(loads, 0.85) <= widest_repeat_ratio * quantile(loads, 0.15)) ++alike;
    if (quantile(loads, 0.75) > widest_repeat_ratio * quantile(loads, 0.25)) ++apart;
  }
  if (alike == 0 || least == most) return std::nullopt;
  return Columns{numeric[0], numeric[1], true, mt4g, !mt4g && 10 * apart > sheet.sample.size()};
}

// Of two columns, the figures may tell which is the size, or show that the headings are really a title.
void judge_by_figures(const Sheet& sheet, Positions both, Positions& sizes, Positions& latencies) {
  if (size_signs(sheet.values[both[0]]) < size_signs(sheet.values[both[1]])) std::swap(both[0], both[1]);
  const auto strong = size_signs(sheet.values[both[0]]);
  const auto weak = size_signs(sheet.values[both[1]]);
  const bool denied = latencies == Positions{both[0]} || sizes == Positions{both[1]};
  if (sizes.empty() && strong != weak && (latencies.empty() || (denied && strong[2] && !weak[2]))) {
    sizes = {both[0]};
    latencies.clear();
  } else if (denied && strong[1] && strong[3] && !weak[1]) {
    ask_for(sheet, "size", both);
  }
}

}  // namespace

Columns choose_columns(const Sheet& sheet, const CurveHints& hints) {
  const auto size = sheet.named("--size-column", hints.size_column, true);
  const auto latency = sheet.named("--latency-column", hints.latency_column, true);
  const auto series = series_column(sheet, hints);
  if (size && size == latency) fail(0, "--size-column and --latency-column name the same column");
  const auto is_free = [&](std::size_t i) { return sheet.numeric(i) && i != size && i != latency && i != series; };
  const auto ranked = [&](int (*rank)(std::string_view)) {
    return sheet.best([&](std::size_t i) { return is_free(i) ? rank(full_name(sheet, i)) : 0; });
  };
  Positions free = sheet.best(is_free);
  Positions sizes = size ? Positions{*size} : finest_if_same(sheet, ranked(size_rank));
  Positions latencies = latency ? Positions{*latency} : ranked(latency_rank);

  const Positions numeric = sheet.best([&](std::size_t i) { return is_free(i) || i == size; });
  if (const auto columns = as_timed_loads(sheet, numeric, sizes); columns && latencies.empty()) return *columns;
  if (free.size() == 2 && !size && !latency) judge_by_figures(sheet, free, sizes, latencies);

  if (latencies.size() == 1) std::erase(free, latencies[0]);
  const auto untimed = [&](std::size_t i) { return latency_rank(full_name(sheet, i)) == 0; };
  if (sizes.empty()) std::ranges::copy_if(free, std::back_inserter(sizes), untimed);
  if (sizes.size() != 1) ask_for(sheet, "size", sizes);
  const std::string size_name = full_name(sheet, sizes[0]);
  if (!size && size_rank(size_name) == 0 && names_another_thing(size_name)) ask_for(sheet, "size", sizes);
  std::erase(free, sizes[0]);
  if (latencies.empty()) latencies = std::exchange(free, {});
  if (latencies.size() != 1) ask_for(sheet, "latency", latencies);
  const std::string name = full_name(sheet, latencies[0]);
  if (const std::string_view kind = kind_unlike_a_latency(name, size_name); !latency && !kind.empty()) {
    fail(sheet.first_line(), "{} is a {}; if a column holds a latency, name it with --latency-column",
         sheet.describe(latencies[0]), kind);
  }
  const auto may_be_latency = [&](std::size_t i) { return !names_another_thing(full_name(sheet, i)); };
  const bool sure = latency || (mentions(name, "latency") && !mentions(name, a_total));
  return {.size = sizes[0], .latency = latencies[0], .rivalled = !sure && std::ranges::any_of(free, may_be_latency)};
}

}  // namespace cacheprobe::sheets
