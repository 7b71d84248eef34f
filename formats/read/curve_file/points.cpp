// Reads every row of figures. Any other row is a Fault, unless it repeats the headings or belongs to a footer.
#include <map>
#include <numeric>
#include <tuple>

#include "formats/print/text/sizes.hpp"
#include "formats/read/curve_file/stages.hpp"
#include "wording/text.hpp"

namespace cacheprobe::sheets {
namespace {

// Beyond these a figure is a slip, and arithmetic on it would overflow or lose whole bytes.
constexpr Interval sizes_allowed{1, 0x1p53};
constexpr Interval latencies_allowed{1e-12, 1e12};
constexpr std::size_t most_columns_searched = 64;  // no table has its settings further along

// Some tools give the time beyond a first-level hit's. That is 0 at several sizes, and only before latency has risen.
constexpr std::size_t fewest_zeros = 3;
constexpr double risen_share = 0.02;

[[noreturn]] void bad_cell(const Row& row, std::size_t column, std::string_view wanted) {
  fail(row.line.number, "column {} has {} where a {} should be; correct the row, or choose rows with --lines",
       column + 1, excerpt(row.cell(column)), wanted);
}

bool is_missing(std::string_view cell) {
  return cell.empty() || is_among(lower_case(cell.substr(0, cell.find_first_of(" ,;"))), "- na n/a #n/a nan -nan null");
}

// A summary or a remark under the table, as against a row with one mistyped figure.
bool may_be_footer(const Row& row, bool sized, const Row& first, const Columns& columns) {
  if (sized) return lower_case(row.cell(0).substr(0, 5)) == "total" && row.cell(0) != first.cell(0);
  return !read_number(row.cell(columns.latency)) ||
         mentions(row.cell(0), "total|totals|sum|summary|avg|average|mean|median|min|minimum|max|maximum|count");
}

// The value of a cell, and its unit. That may be in the next cell, as in "4,KiB", where a lone "B" could be a name.
std::pair<double, std::string> figure_in(const Row& row, std::size_t column, Marks mark, const std::string& what) {
  const auto suits = [&](std::string_view unit) { return what == "size" ? !!size_unit(unit) : !!latency_unit(unit); };
  const std::string_view next = row.cell(column + 1);
  std::string cell{row.cell(column)};
  if (next.size() > 1 && suits(next) && read_number(cell).value_or(Number{}).unit.empty())
    cell.append(" ").append(next);
  const auto number = read_number(cell, mark);
  if (number && (number->unit.empty() || suits(number->unit))) return {number->value, std::string{number->unit}};
  if (number || !read_number(cell)) bad_cell(row, column, what);
  fail(row.line.number, "the {} here is no number with a decimal {}; write all of a column one way", what,
       mark == "." ? "point" : "comma");
}

// Of several loads some hit and some miss, so their mean is the latency. The slowest may be a cold miss, and is left
// out. `unit` is the column's so far; the first cell to name one sets it.
double latency_in(const Row& row, const Columns& columns, Marks mark, LatencyUnit& unit) {
  std::vector<double> loads;
  for (std::size_t i = columns.latency; i < (columns.timed_loads ? row.cells.size() : columns.latency + 1); ++i) {
    if (is_missing(row.cells[i])) continue;
    const auto [time, own] = figure_in(row, i, mark, "latency");
    if (!own.empty() && unit.base.empty()) unit = *latency_unit(own);
    if (!own.empty() && latency_unit(own)->base != unit.base) bad_cell(row, i, "latency in " + std::string{unit.base});
    loads.push_back(own.empty() ? time * unit.multiple : time);
  }
  if (loads.size() > 1) loads.erase(std::ranges::max_element(loads));
  return std::accumulate(loads.begin(), loads.end(), 0.0) / static_cast<double>(loads.size());
}

// "2,048" and "2048.0" are one setting.
void add_label(std::string_view cell, Marks mark, Labels& to) {
  const auto number = cell.find_first_of(",.") == cell.npos ? std::nullopt : read_number(cell, mark);
  to.cells.emplace_back(number && number->unit.empty() ? fmt::format("{}", number->value)
                                                       : cell.substr(0, longest_heading));
  if (to.values.size() < most_labels) to.values.insert(to.cells.back());
}

// Tables may be headed "stride=64" and "stride=128". A title in other words may head another kind of table.
std::string without_digits(std::string_view title) {
  std::string words{title};
  std::erase_if(words, [](char letter) { return is_digit(letter) || letter == ' '; });
  return words;
}

// `records` are one series', in order of size.
void add_points(std::span<const Record> records, ImportedCurve& read) {
  const double slowest = std::ranges::max_element(records, {}, &Record::latency)->latency;
  const auto risen = std::ranges::find_if(records, [&](auto& one) { return one.latency > risen_share * slowest; });
  const auto zeros = static_cast<std::size_t>(std::ranges::count(records.begin(), risen, 0, &Record::latency));
  std::vector<Point>& points = read.curve.series[records[0].series].points;
  for (auto record = records.begin(); record != records.end(); ++record) {
    const bool extra = record->latency == 0 && record < risen && zeros >= fewest_zeros && slowest > 0;
    const bool possible = extra || latencies_allowed.holds(record->latency);
    if (!possible) fail(record->line, "a latency of {} is not possible; remove the row", record->latency);
    if (points.empty() || points.back().x != record->size) points.push_back({.x = record->size});
    points.back().samples.push_back(record->latency);
  }
  const std::string warning = "the first times are 0, so each is taken as the time extra to the first level's (L1's)";
  if (zeros > 0 && std::ranges::count(read.warnings, warning) == 0) read.warnings.push_back(warning);
}

}  // namespace

void Reading::read_records() {
  const std::pair<Marks, Marks> marks = settle_marks();
  // Where elements are counted, "2K" is 2,048 of them. A --size-unit such as 4B is the size of one.
  const bool counted = names_a_count(sheet.headings[columns.size]) || read_number(hints.size_unit).has_value();
  auto unit = latency_unit_in(columns.from_mt4g ? "cycles" : sheet.headings[columns.latency]).value_or(LatencyUnit{});
  std::map<std::string, std::string_view> titles;
  for (const Row& row : sheet.preamble) titles[without_digits(row.line.text)] = row.line.text;
  std::optional<Row> footer;
  Positions missing;
  bool titled = false;
  sheet.each_row([&](const Row& row) {
    const bool sized = read_number(row.cell(columns.size)).has_value();
    if (!sized && !sheet.json && titles.contains(without_digits(row.line.text))) {
      titled |= titles[without_digits(row.line.text)] != row.line.text;
    } else if (!sheet.json && may_be_footer(row, sized, sheet.sample[0], columns)) {
      if (!footer) footer = row;
    } else if (footer) {
      bad_cell(*footer, columns.size, "size");
    } else if (is_missing(row.cell(columns.latency)) || (sheet.json && is_missing(row.cell(columns.size)))) {
      missing.push_back(row.line.number);
    } else {
      const auto [size, own] = figure_in(row, columns.size, marks.first, "size");
      const bool bare = own.empty() || (counted && own.size() == 1 && size_unit(own) != 1_B);
      records.push_back({size, latency_in(row, columns, marks.second, unit), row.line.number, bare, titled});
      for (Labels& other : others) add_label(row.cell(other.column), marks.first, other);
    }
  });
  if (records.empty()) {
    fail(sheet.first_line(), "no row has both a size in {} and a latency in {}; name others, or use --pattern: {}",
         sheet.describe(columns.size), sheet.describe(columns.latency), sheet.listed(sheet.numeric_columns()));
  }
  read.latency_unit = unit.base;
  if (!missing.empty()) {
    read.notes.push_back(
        fmt::format("left out rows with no latency: {}, from {} {}", missing.size(), sheet.row_word(), missing[0]));
  }
  if (footer) read.notes.push_back(fmt::format("took line {} and what follows for a footer", footer->line.number));
}

ImportedCurve Reading::read_points() {
  read = {.curve = {.name = "fit", .x = {"footprint", Unit::bytes, true}, .y = {"latency"}}, .notes = {""}};
  const auto named = series_column(sheet, hints);
  for (std::size_t i = 0; i < sheet.headings.size(); ++i) {
    const bool taken = i == columns.size || i == columns.latency || (columns.timed_loads && sheet.numeric(i));
    if (i == named || (!taken && i < most_columns_searched)) others.push_back({i});
  }
  read_records();
  if (read.latency_unit == "cycles") read.curve.y.unit = Unit::cycles;
  if (read.latency_unit == "ns") read.curve.y.name = "latency (ns)";

  const auto unit = unit_of_bare_sizes();
  for (Record& record : records) {
    record.size = std::round(record.size * (record.bare_size ? unit.value_or(1_B) : 1_B).as_double());
    if (sizes_allowed.holds(record.size)) continue;
    fail(record.line, "a size of {} bytes is not possible; correct or remove the row", record.size);
  }
  const auto [smallest, largest] = std::ranges::minmax(records, {}, &Record::size);
  read.notes[0] =
      fmt::format("{} rows in {}s {}-{}; sizes of {} to {} from {}{}; latency from {}{}", records.size(),
                  sheet.row_word(), records.front().line, records.back().line, size_text(to_bytes(smallest.size)),
                  size_text(to_bytes(largest.size)), sheet.describe(columns.size), unit ? "" : ", taken as bytes",
                  sheet.describe(columns.latency), columns.timed_loads ? " on, averaged" : "");

  part_series();
  std::ranges::sort(records, {}, [](const Record& one) { return std::tuple{one.series, one.size, one.latency}; });
  for (std::size_t i = 0; i < read.curve.series.size(); ++i) {
    add_points(std::ranges::equal_range(records, i, {}, &Record::series), read);
  }
  add_warnings(!unit);
  return std::move(read);
}

}  // namespace cacheprobe::sheets
