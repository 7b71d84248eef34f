#include "formats/curve_file/shapes.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <vector>

#include "cacheprobe/curve.hpp"
#include "formats/curve_file/cells.hpp"
#include "formats/curve_file/plausible.hpp"

namespace cacheprobe::curve_file {
namespace {

// Fewer cells than this could as well be a size in other units, a stride and a latency.
constexpr std::size_t fewest_timed_loads = 5;

// MT4G times more loads than anyone takes repeats.
constexpr std::size_t fewest_mt4g_loads = 20;

// A column with fewer rows to a label holds remarks or time stamps.
constexpr std::size_t fewest_rows_a_series = 3;

std::optional<double> value_of(std::string_view cell) {
  const auto number = read_number(cell);
  if (!number) return std::nullopt;
  return number->with_point ? number->with_point : number->with_comma;
}

std::vector<double> values_of(const Sheet& sheet, std::size_t column) {
  std::vector<double> values;
  for (const Row& row : sheet.body) {
    if (const auto value = value_of(row.cell(column))) values.push_back(*value);
  }
  return values;
}

bool is_ordered(const std::vector<double>& values) {
  return std::ranges::is_sorted(values) || std::ranges::is_sorted(values, std::greater{});
}

// Signs that a column holds sizes, the surest first.
std::vector<bool> signs_of_size(std::vector<double> values) {
  const bool ordered = is_ordered(values);
  std::ranges::sort(values);
  const bool distinct = std::ranges::adjacent_find(values) == values.end();
  return {quantile(values, 0.9) > longest_latency, ranges_widely(values), ordered && distinct,
          ordered && values.front() < values.back()};
}

}  // namespace

std::optional<std::size_t> likelier_size(const Sheet& sheet, std::size_t a, std::size_t b) {
  const auto of_a = signs_of_size(values_of(sheet, a));
  const auto of_b = signs_of_size(values_of(sheet, b));
  if (of_a == of_b) return std::nullopt;
  return of_a > of_b ? a : b;
}

bool look_swapped(const Sheet& sheet, std::size_t size, std::size_t latency) {
  const std::vector<double> sizes = values_of(sheet, size);
  const std::vector<double> latencies = values_of(sheet, latency);
  return ranges_widely(latencies) && !ranges_widely(sizes) && is_ordered(latencies);
}

bool holds_timed_loads(const Sheet& sheet, std::size_t size) {
  // Where everything hits, most loads take much the same time.
  const auto alike = [&](const Row& row) {
    std::vector<double> loads;
    for (std::size_t column = size + 1; column < row.cells.size(); ++column) {
      if (const auto load = value_of(row.cells[column])) loads.push_back(*load);
    }
    return loads.size() >= fewest_timed_loads && quantile(loads, 0.85) <= 1.5 * quantile(loads, 0.15);
  };
  const std::vector<double> sizes = values_of(sheet, size);
  return std::ranges::min(sizes) < std::ranges::max(sizes) && std::ranges::any_of(sheet.body, alike);
}

bool is_mt4g_shape(const Sheet& sheet, std::size_t size) {
  const auto whole = [](const Row& row) {
    return std::ranges::all_of(row.cells,
                               [](const auto& cell) { return std::fmod(value_of(cell).value_or(0), 1) == 0; });
  };
  return sheet.numeric.size() > size + fewest_mt4g_loads && std::ranges::all_of(sheet.body, whole) &&
         std::ranges::min(values_of(sheet, size)) >= least_first_bytes;
}

bool same_sizes(const Sheet& sheet, std::size_t fine, std::size_t coarse, double ratio) {
  return std::ranges::all_of(sheet.body, [&](const Row& row) {
    const auto exact = read_number(row.cell(fine));
    const auto rough = read_number(row.cell(coarse));
    const auto agree = [&](std::optional<double> a, std::optional<double> b) {
      return a && b && std::abs((*a / ratio) - *b) <= 1 + (0.05 * *b);  // a "kB" may be 1,000 bytes
    };
    return !exact || !rough || agree(exact->with_point, rough->with_point) ||
           agree(exact->with_comma, rough->with_comma);
  });
}

bool labels_series(const Sheet& sheet, std::size_t column, std::size_t size) {
  std::map<std::string_view, std::string_view> first_label;
  std::set<std::string_view> labels;
  std::size_t relabelled = 0;
  for (const Row& row : sheet.body) {
    const std::string_view label = row.cell(column);
    if (label.empty() || !read_number(row.cell(size))) continue;
    labels.insert(label);
    if (first_label.try_emplace(row.cell(size), label).first->second != label) ++relabelled;
  }
  return relabelled >= fewest_rows_a_series && labels.size() * fewest_rows_a_series <= sheet.body.size();
}

}  // namespace cacheprobe::curve_file
