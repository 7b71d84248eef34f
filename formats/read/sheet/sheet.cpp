#include "formats/read/sheet/sheet.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <limits>
#include <ranges>

#include "cacheprobe/errors.hpp"
#include "formats/print/text/trimmed.hpp"
#include "formats/store/files/files.hpp"
#include "wording/text.hpp"

namespace cacheprobe::sheets {

std::string plain_text(std::string bytes) try {
  std::string text = as_utf8(std::move(bytes));
  if (text.find('\0') != text.npos) fail(0, "this is not plain text; save it as UTF-8");
  if (text.find('\x1b') != text.npos) RE2::GlobalReplace(&text, R"(\x1b\[[\d;]*m)", "");  // a terminal's colours
  if (text.find('\r') == text.npos) return text;
  text = replaced(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  return text;
} catch (const InputError& broken) {
  throw Fault{0, broken.what()};
}

Lines Lines::take() {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return {line, number++};
}

Lines Lines::from(std::size_t line) const {
  Lines later = *this;
  while (later.number < line && !later.text.empty()) later.take();
  return later;
}

std::optional<std::pair<std::size_t, std::size_t>> range_in(const std::string& text) {
  std::size_t first = 0, last = std::numeric_limits<int>::max();
  const bool valid = RE2::FullMatch(text, R"((\d+)-)", &first) || RE2::FullMatch(text, R"((\d+)-(\d+))", &first, &last);
  return valid && first > 0 && last >= first ? std::optional{std::pair{first, last}} : std::nullopt;
}

void Sheet::count_values() {
  Positions filled;
  for (const Row& row : sample) {
    if (std::ranges::none_of(row.cells, [](const auto& cell) { return read_number(cell).has_value(); })) continue;
    values.resize(std::max(values.size(), row.cells.size()));
    filled.resize(values.size());
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      if (!row.cells[column].empty()) ++filled[column];
      if (const auto number = read_number(row.cells[column])) values[column].push_back(number->value);
    }
  }
  for (std::size_t column = 0; column < values.size(); ++column) {
    if (3 * values[column].size() <= filled[column]) values[column].clear();
  }
}

std::string Sheet::place(const Fault& fault) const {
  return fault.line == 0 ? "" : fmt::format("{} {}: ", row_word(), fault.line);
}

std::string Sheet::describe(std::size_t column) const {
  return fmt::format("column {}{}", column + 1, headings[column].empty() ? "" : " (" + excerpt(headings[column]) + ")");
}

std::string Sheet::listed(const Positions& among) const {
  constexpr std::size_t most_listed = 12;
  std::string text;
  for (const std::size_t column : among | std::views::take(most_listed)) {
    text += ", " + describe(column);
    if (!numeric(column)) continue;
    const auto [least, most] = std::ranges::minmax(values[column]);
    text +=
        least == most ? fmt::format(" always {:.10g}", least) : fmt::format(" from {:.10g} to {:.10g}", least, most);
  }
  return text.erase(0, 2) + (among.size() > most_listed ? " and more" : "");
}

Positions Sheet::best(const std::function<int(std::size_t)>& rank_of) const {
  Positions columns;
  int highest = 1;
  for (std::size_t column = 0; column < headings.size(); ++column) {
    const int rank = rank_of(column);
    if (rank > highest) columns.clear();
    highest = std::max(highest, rank);
    if (rank == highest) columns.push_back(column);
  }
  return columns;
}

std::optional<std::size_t> Sheet::named(std::string_view flag, std::string_view name, bool numbers) const {
  const std::string wanted = lower_case(trimmed(name));
  const auto allowed = [&](std::size_t column) { return !numbers || numeric(column); };
  if (wanted.empty()) return std::nullopt;
  const Positions matches = best([&](std::size_t column) {
    const std::string heading = lower_case(headings[column]);
    if (!allowed(column)) return 0;
    if (std::ranges::all_of(wanted, is_digit)) return std::to_string(column + 1) == wanted ? 1 : 0;
    const bool whole = heading.substr(0, heading.find_last_not_of("=:") + 1) == wanted;
    return static_cast<int>(whole) + static_cast<int>(heading.find(wanted) != heading.npos);
  });
  if (matches.size() == 1) return matches[0];
  fail(first_line(), "{} {} matches {} column; give the heading or the position of one of these: {}", flag,
       excerpt(name), matches.empty() ? "no" : "more than one", listed(matches.empty() ? best(allowed) : matches));
}

}  // namespace cacheprobe::sheets
