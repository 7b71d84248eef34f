#include "formats/curve_file/sheet.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "formats/curve_file/cells.hpp"
#include "formats/curve_file/fault.hpp"

namespace cacheprobe::curve_file {
namespace {

constexpr std::size_t surveyed_rows = 2'000;
constexpr std::size_t surveyed_cells = 200'000;

// The earlier wins a tie. A comma is last because numbers have commas of their own.
constexpr std::string_view delimiters = "\t;| ,";

// The columns of a row's first two numbers.
using Pattern = std::pair<std::size_t, std::size_t>;

std::optional<Pattern> pattern_of(const Row& row) {
  std::optional<std::size_t> first;
  for (std::size_t column = 0; column < row.cells.size() && !row.comment; ++column) {
    if (!read_number(row.cells[column])) continue;
    if (first) return Pattern{*first, column};
    first = column;
  }
  return std::nullopt;
}

struct Split {
  char delimiter = ',';
  std::vector<Row> rows{};
  Pattern pattern{};  // the commonest
  std::size_t matches = 0;
  std::optional<Fault> fault{};  // what cut it short
};

Split split_at(std::string_view text, char delimiter) {
  Split split{.delimiter = delimiter};
  std::map<Pattern, std::size_t> counts;
  RowReader reader{text, delimiter};
  try {
    for (std::size_t cells = 0; split.rows.size() < surveyed_rows && cells < surveyed_cells;) {
      std::optional<Row> row = reader.next();
      if (!row) break;
      cells += row->cells.size();
      if (const auto pattern = pattern_of(*row); pattern && ++counts[*pattern] >= split.matches) {
        split.pattern = *pattern;
        split.matches = counts[*pattern];
      }
      split.rows.push_back(std::move(*row));
    }
  } catch (const Fault& fault) {
    split.fault = fault;  // perhaps only the wrong delimiter's doing
  }
  return split;
}

std::vector<bool> numeric_columns(const std::vector<Row>& body) {
  std::vector<int> votes;
  for (const Row& row : body) {
    votes.resize(std::max(votes.size(), row.cells.size()));
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      if (!row.cells[column].empty()) votes[column] += read_number(row.cells[column]) ? 2 : -1;
    }
  }
  std::vector<bool> numeric(votes.size());
  std::transform(votes.begin(), votes.end(), numeric.begin(), [](int lead) { return lead > 0; });
  return numeric;
}

double numeric_share(const Split& split) {
  const auto first = std::ranges::find(split.rows, std::optional{split.pattern}, pattern_of);
  if (first == split.rows.end()) return 0;
  const auto numbers =
      std::ranges::count_if(first->cells, [](const auto& cell) { return read_number(cell).has_value(); });
  return static_cast<double>(numbers) / static_cast<double>(first->cells.size());
}

// A wrong delimiter can find numbers inside remarks, but with more text among them and before them.
auto merit(const Split& split) {
  return std::tuple{split.matches, numeric_share(split), -static_cast<double>(split.pattern.first)};
}

Split best_split(std::string_view text) {
  Split best = split_at(text, delimiters.front());
  for (const char delimiter : delimiters.substr(1)) {
    Split split = split_at(text, delimiter);
    if (merit(split) > merit(best) || (best.matches == 0 && split.fault)) best = std::move(split);
  }
  if (best.matches > 0) return best;
  if (best.fault) throw Fault(*best.fault);
  if (best.rows.empty()) throw Fault(0, "it is empty; a curve needs rows of a size and a latency");
  throw Fault(best.rows.front().line, "neither " + excerpt(best.rows.front().text) +
                                          " nor a later row holds two numbers; a curve needs rows of a size and a "
                                          "latency, split by commas, semicolons, tabs or spaces");
}

}  // namespace

Sheet survey(std::string_view text) {
  Split split = best_split(text);
  // A row with just the first of its numbers is a damaged row of figures, to be reported, and not a title.
  const auto starts_body = [&](const Row& row) {
    return !row.comment && read_number(row.cell(split.pattern.first)) && !row.cell(split.pattern.second).empty();
  };
  Sheet sheet{.delimiter = split.delimiter};
  for (Row& row : split.rows) {
    if (sheet.body.empty() && !starts_body(row)) {
      sheet.preamble.push_back(std::move(row));
    } else if (!row.comment) {
      sheet.body.push_back(std::move(row));
    }
  }
  sheet.numeric = numeric_columns(sheet.body);
  return sheet;
}

}  // namespace cacheprobe::curve_file
