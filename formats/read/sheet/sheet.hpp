#pragma once

#include <fmt/format.h>

#include <functional>

#include "formats/read/sheet/words.hpp"

// Anyone's table as rows of cells under headings, whatever its format. Curves and indices are both read from these.
namespace cacheprobe::sheets {

inline constexpr Bytes longest_line = 1_MiB;
inline constexpr std::size_t most_columns = 100'000;

// What is wrong with a text, and the flag or the edit that puts it right.
struct Fault {
  std::size_t line = 0;  // from 1; 0 if the fault is the whole text's
  std::string cause{};
};

template <typename... Values>
[[noreturn]] void fail(std::size_t line, fmt::format_string<Values...> cause, Values&&... values) {
  throw Fault{line, fmt::format(cause, std::forward<Values>(values)...)};
}

struct Lines {
  std::string_view text{};
  std::size_t number = 1;  // of the first

  Lines take();  // the first alone, without its ending
  [[nodiscard]] Lines from(std::size_t line) const;
  [[nodiscard]] Lines before(const Lines& later) const {
    return {text.substr(0, text.size() - later.text.size()), number};
  }
};

struct Row {
  Lines line{};  // where it starts, less any comment mark
  bool comment = false;
  Texts cells{};  // without the empty ones at the end

  [[nodiscard]] std::string_view cell(std::size_t i) const { return i < cells.size() ? cells[i] : std::string_view{}; }
};

using Positions = std::vector<std::size_t>;  // of columns, from 0

// The layout is judged by a sample from the top of a text, so that the rest is split only once and never kept.
struct Sheet {
  char delimiter = ',';
  bool json = false;                          // so its rows are numbered in turn, and not by their lines
  bool commented = false;                     // a comment among the rows may head another curve
  std::vector<Row> preamble{};                // titles, comments and headings
  std::vector<Row> sample{};                  // the first rows of figures; none if the text is no table
  Lines rest{};                               // after the sample
  std::vector<std::vector<double>> values{};  // each column's in the sample; none unless a third of it is numbers
  Texts headings{};                           // each column's; empty where it has none

  void each_row(const std::function<void(const Row&)>& visit) const;  // from the first of the sample, comments aside
  void count_values();                                                // sets `values`
  [[nodiscard]] bool numeric(std::size_t column) const { return !values[column].empty(); }
  [[nodiscard]] Positions numeric_columns() const { return best(std::bind_front(&Sheet::numeric, this)); }
  [[nodiscard]] std::size_t first_line() const { return sample.empty() ? 0 : sample[0].line.number; }
  [[nodiscard]] std::string_view row_word() const { return json ? "record" : "line"; }
  [[nodiscard]] std::string place(const Fault& fault) const;       // "line 3: ", or nothing
  [[nodiscard]] std::string describe(std::size_t column) const;    // "column 2 ('ns')"
  [[nodiscard]] std::string listed(const Positions& among) const;  // each described, with its range

  // The columns of the highest rank, if it is above 0.
  [[nodiscard]] Positions best(const std::function<int(std::size_t)>& rank_of) const;
  // The column that a flag names by its heading, a part of that, or its position. None if `name` is empty.
  [[nodiscard]] std::optional<std::size_t> named(std::string_view flag, std::string_view name, bool numbers) const;
};

// UTF-8 with "\n" at the end of each line, however the file was saved.
std::string plain_text(std::string bytes);

// "12-40" or "12-", counted from 1.
std::optional<std::pair<std::size_t, std::size_t>> range_in(const std::string& text);

std::optional<Sheet> json_sheet(std::string_view text);  // none unless it is JSON, or a JSON value on each line
void require_json(std::string_view text);                // throws a Fault that says where it is not
// A row of figures has at least `numbers` numbers, 1 or 2. `above` are lines left out, which may hold the headings.
Sheet delimited_sheet(Lines lines, std::size_t numbers, Lines above = {});
Texts find_headings(const Sheet& sheet);

}  // namespace cacheprobe::sheets
