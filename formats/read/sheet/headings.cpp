// A column is named by the row of headings above it, or by the words in front of its numbers.
#include <algorithm>

#include "formats/print/text/trimmed.hpp"
#include "formats/read/sheet/sheet.hpp"
#include "wording/escape.hpp"
#include "wording/text.hpp"

namespace cacheprobe::sheets {
namespace {

// Blanks part the words of a heading as well as the headings. Try wide gaps, then giving each unit to the word before,
// then ending a heading at each unit, as in "Array size (KiB) Mean latency (ns)".
Texts regroup(const Row& row, std::size_t columns) {
  if (row.cells.size() <= columns) return row.cells;
  Texts spaced;
  for (std::string_view rest = trimmed(row.line.text); !rest.empty() && spaced.size() <= columns;) {
    const std::string_view start = rest.substr(0, longest_heading);
    spaced.emplace_back(start.substr(0, std::min(start.find("  "), start.find('\t'))));
    rest = trimmed(rest.substr(spaced.back().size()));
  }
  Texts joined, phrases;
  const auto add = [](Texts& to, const std::string& word, bool join) {
    (join ? to.back().append(" ") : to.emplace_back()) += word;
  };
  bool after_unit = true;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    const bool unit = is_only_a_unit(row.cells[i]);
    add(joined, row.cells[i], unit && !after_unit && joined.size() + row.cells.size() - i > columns);
    add(phrases, row.cells[i], !after_unit);
    after_unit = unit;
  }
  return spaced.size() == columns ? spaced : joined.size() == columns ? joined : phrases;
}

// None if the row is a title or a remark.
Texts headings_in(const Row& row, const Sheet& sheet) {
  const std::size_t columns = sheet.values.size();
  // Data frames have no heading above their row labels, which pandas counts from 0 and R from "1".
  const bool labelled = sheet.sample.back().cell(0) == std::to_string(sheet.sample.size() - 1) ||
                        sheet.sample[0].line.text.starts_with("\"1\"");
  Texts cells = sheet.delimiter == ' ' ? regroup(row, columns) : row.cells;
  if (labelled && cells.size() + 1 == columns && size_rank(row.cell(0)) > 0) cells.insert(cells.begin(), "");
  const auto named = std::ranges::count_if(cells, [](const auto& cell) { return !cell.empty() && !read_number(cell); });
  // "size,64,128,256" heads a curve for each stride, while "size,1,2,3" only counts repeats.
  const auto last = read_number(row.cell(columns - 1));
  const bool settings = columns > 2 && !row.comment && last && last->value >= static_cast<double>(columns);
  if ((named < 2 && !settings) || ((sheet.delimiter == ' ' || named < 2) && cells.size() != columns)) return {};
  cells.resize(columns);
  for (std::string& cell : cells) cell = printable(cell.substr(0, longest_heading));
  return cells;
}

// Whether `unit` can stand under `heading` in a row of units. A title above "bytes,cycles" need not pass for headings.
bool completes(const std::string& heading, const std::string& unit) {
  if (unit.empty()) return true;
  if (!is_only_a_unit(unit) || size_unit_in(heading)) return false;
  return (latency_unit_in(unit) ? size_rank : latency_rank)(heading) == 0;
}

void add_labels(const Sheet& sheet, Texts& headings) {
  const Row& row = sheet.sample[sheet.sample.size() / 2];
  for (std::size_t column = 0; column < std::min(row.cells.size(), headings.size()); ++column) {
    if (!sheet.numeric(column)) continue;
    const std::string label = label_after(std::span{row.cells}.first(column));
    const bool key = label.ends_with('=') || label.ends_with(':');
    const bool in_each_row = column > 0 && sheet.sample[0].cell(column - 1) == row.cell(column - 1);
    if (key || (in_each_row && headings[column].empty())) headings[column] = label;
    if (column > 0 && std::ranges::count(plus_or_minus, row.cells[column - 1]) > 0) headings[column] = "+/-";
    const std::string_view next = row.cell(column + 1);  // "4096 floats"
    const bool own = !read_number(next) && !next.ends_with('=') && !(key && next.ends_with(':'));
    if (own && names_a_count(next)) headings[column] = printable(next.substr(0, longest_heading));
  }
}

// gpu-benches heads its figures with the clock rates that it saw, and with no names.
void name_gpu_benches_columns(const Sheet& sheet, Texts& headings) {
  const Texts names{"iterations", "MHz", "footprint (KiB)", "total time (ms)", "latency (cycles)"};
  const auto lists_clocks = [](const Row& row) { return lower_case(row.cells[0].substr(0, 6)) == "clock:"; };
  if (std::ranges::any_of(headings, size_rank) || std::ranges::none_of(sheet.preamble, lists_clocks)) return;
  for (std::size_t column = 0, named = 0; named < names.size() && column < headings.size(); ++column) {
    if (sheet.numeric(column) && headings.size() >= names.size()) headings[column] = names[named++];
  }
}

}  // namespace

Texts find_headings(const Sheet& sheet) {
  const auto telling = [](const Texts& cells) {
    return std::ranges::count_if(cells, [](const auto& cell) { return size_rank(cell) + latency_rank(cell) > 0; });
  };
  Texts found;
  for (const Row& row : sheet.preamble) {
    const Texts cells = headings_in(row, sheet);
    if (cells.empty()) continue;
    if (std::ranges::equal(found, cells, completes)) {
      for (std::size_t i = 0; i < cells.size(); ++i) found[i] += cells[i].empty() ? "" : " " + cells[i];
    } else if (telling(cells) >= std::min(telling(found), 2L)) {
      found = cells;
    }
  }
  found.resize(sheet.values.size());
  if (sheet.delimiter == ' ') add_labels(sheet, found);
  name_gpu_benches_columns(sheet, found);
  return found;
}

}  // namespace cacheprobe::sheets
