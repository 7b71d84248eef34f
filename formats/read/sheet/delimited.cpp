// CSV and its kin, and aligned columns.
#include <csv.h>

#include <algorithm>
#include <map>
#include <memory>
#include <tuple>

#include "formats/print/text/trimmed.hpp"
#include "formats/read/sheet/sheet.hpp"

namespace cacheprobe::sheets {
namespace {

// The earlier wins a tie: numbers have commas of their own, and any cell may have blanks.
constexpr std::string_view delimiters = "\t;|, ";
constexpr std::size_t sampled_rows = 2'000;
constexpr std::size_t sampled_cells = 200'000;
constexpr std::size_t most_lines_in_a_cell = 8;  // a quote that stays open for longer is a stray one

// Sets the cells of the row that `text` starts, and takes any more of its lines from `rest`. False if it never ends.
bool parse_csv(csv_parser& parser, std::string_view text, Lines& rest, Texts& cells) {
  using State = std::pair<Texts&, bool>;  // the cells, and whether the row has ended
  State state{cells, false};
  const auto add_cell = [](void* bytes, std::size_t length, void* to) {
    static_cast<State*>(to)->first.emplace_back(trimmed({static_cast<const char*>(bytes), length}));
  };
  const auto end_row = [](int /*terminator*/, void* to) { static_cast<State*>(to)->second = true; };
  cells.clear();
  for (Lines after = rest;; text = after.take().text) {
    csv_set_blk_size(&parser, text.size() + 2);  // or a long cell would grow 128 bytes at a time
    for (const std::string_view part : {text, std::string_view{"\n"}}) {
      if (csv_parse(&parser, part.data(), part.size(), add_cell, end_row, &state) < part.size()) throw std::bad_alloc();
    }
    if (state.second) return rest = after, true;
    if (after.text.empty() || after.number == rest.number + most_lines_in_a_cell) break;
  }
  csv_fini(&parser, nullptr, nullptr, nullptr);
  return false;
}

// Stops when `visit` returns false, and returns the lines that are left.
Lines visit_rows(Lines lines, char delimiter, const std::function<bool(const Row&)>& visit) {
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, csv_free);
  csv_set_delim(&parser, static_cast<unsigned char>(delimiter));
  for (Row row; !lines.text.empty();) {
    std::string_view& text = (row.line = lines.take()).text;
    if (text.size() > longest_line.count) fail(row.line.number, "longer than {} MiB", longest_line / 1_MiB);
    const std::string_view start = trimmed(text).substr(0, 4);
    row.comment = start.starts_with('#') && !is_among(start, "#N/A #DIV #VAL #REF #NAM #NUM");  // spreadsheets' errors
    // A "#" that fills a cell is the heading of a column of row numbers.
    if (row.comment && (delimiter == ' ' || text.find(delimiter) != 1)) text.remove_prefix(text.find('#') + 1);
    Lines none;
    if (delimiter == ' ') {
      row.cells = split_words(text);
    } else if (!parse_csv(parser, text, row.comment ? none : lines, row.cells)) {
      std::string unquoted{text};
      std::erase(unquoted, '"');
      parse_csv(parser, unquoted, none, row.cells);
    }
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    if (row.cells.size() > most_columns) fail(row.line.number, "more than {} columns", most_columns);
    if (!row.cells.empty() && !visit(row)) break;
  }
  return lines;
}

struct Split {
  char delimiter = ',';
  std::vector<Row> rows{};
  Lines rest{};
  Positions shape{};        // the columns where most rows have their first two numbers
  std::size_t numbers = 0;  // in those columns of those rows
  double first_number = 0;  // of the last such row
  bool headed = false;      // some row of words has a cell for each of the cells in such a row below it
};

Split split_at(Lines lines, char delimiter, std::size_t fewest_numbers) {
  Split split{.delimiter = delimiter};
  std::map<Positions, std::size_t> counts;
  std::size_t cells = 0;
  std::size_t heading_cells = 0;
  split.rest = visit_rows(lines, delimiter, [&](const Row& row) {
    Positions shape;
    for (std::size_t column = 0; column < row.cells.size() && shape.size() < 2 && !row.comment; ++column) {
      if (read_number(row.cells[column])) shape.push_back(column);
    }
    if (shape.empty() && !row.comment) heading_cells = row.cells.size();
    counts[shape] += shape.size();
    if (shape.size() >= fewest_numbers && counts[shape] >= split.numbers) {
      split.shape = shape;
      split.numbers = counts[shape];
      split.first_number = read_number(row.cells[shape[0]])->value;
      split.headed |= delimiter != ' ' && heading_cells == row.cells.size() && heading_cells > 1;
    }
    cells += row.cells.size();
    split.rows.push_back(row);
    return split.rows.size() < sampled_rows && cells < sampled_cells;
  });
  return split;
}

// A wrong delimiter finds fewer numbers, or finds them in remarks further along the line, or cuts "8,388,608" short.
// Blanks may find as many inside a real table's cells, so its headings count for more.
auto merit(const Split& split) {
  const std::size_t reach = split.shape.empty() ? 0 : most_columns - split.shape.back();
  return std::tuple{split.numbers * (split.headed ? 2 : 1), reach, split.first_number};
}

}  // namespace

void Sheet::each_row(const std::function<void(const Row&)>& visit) const {
  std::ranges::for_each(sample, visit);
  visit_rows(rest, delimiter, [&](const Row& row) {
    if (!row.comment) visit(row);
    return true;
  });
}

Sheet delimited_sheet(Lines lines, std::size_t numbers, Lines above) {
  Split split;
  for (const char delimiter : delimiters) {
    Split tried = split_at(lines, delimiter, numbers);
    if (merit(tried) > merit(split)) split = std::move(tried);
  }
  Sheet sheet{.delimiter = split.delimiter, .rest = split.rest};
  for (Row& row : split.rows) {
    // A row with just the first of its numbers is a damaged row of figures, to be reported, and not a title.
    const bool figures = !row.comment && read_number(row.cell(split.shape[0])) && !row.cell(split.shape.back()).empty();
    const bool in_preamble = sheet.sample.empty() && !figures;
    sheet.commented |= row.comment && !in_preamble && !mentions(row.line.text, a_repeat);
    if (in_preamble || !row.comment) (in_preamble ? sheet.preamble : sheet.sample).push_back(std::move(row));
  }
  if (sheet.sample.empty()) return sheet;
  if (sheet.preamble.empty()) {  // the sizes must not be cut off from their unit
    visit_rows(above, sheet.delimiter, [&](const Row& row) {
      if (!read_number(row.cell(split.shape[0])) && size_unit_in(row.line.text)) sheet.preamble = {row};
      return true;
    });
  }
  sheet.count_values();
  sheet.headings = find_headings(sheet);
  return sheet;
}

}  // namespace cacheprobe::sheets
