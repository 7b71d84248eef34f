#include <fmt/ranges.h>
#include <re2/re2.h>

#include <utility>

#include "formats/print/text/trimmed.hpp"
#include "formats/read/curve_file/stages.hpp"
#include "formats/store/files/files.hpp"

namespace cacheprobe {
namespace sheets {
namespace {

constexpr std::size_t longest_line_shown = 160;
constexpr std::size_t fewest_table_rows = 5;
constexpr std::size_t most_tables_shown = 12;

Lines chosen_lines(Lines all, const std::string& range) {
  if (range.empty()) return all;
  const auto ends = range_in(range);
  if (!ends) throw InputError("--lines " + excerpt(range) + " is no range, as 1-40 is");
  const Lines rest = all.from(ends->first);
  if (rest.text.empty()) fail(0, "--lines {} starts after the last line, {}", range, rest.number - 1);
  return rest.before(rest.from(std::min(ends->second, most_curve_lines) + 1));
}

Sheet table_in(Lines lines, Lines above) {
  if (auto json = json_sheet(lines.text); json && !json->sample.empty()) return std::move(*json);
  Sheet sheet = delimited_sheet(lines, 2, above);
  if (sheet.sample.empty() && lines.text.find("\":") != std::string::npos) require_json(lines.text);
  if (sheet.sample.empty()) fail(lines.number, "no line has a size and a latency as cells");
  const bool one_row = sheet.sample.size() == 1 && sheet.preamble.empty() && sheet.values.size() > 2;
  if (one_row) fail(sheet.first_line(), "all of its numbers are in one row");
  return sheet;
}

// Each long run of lines with two numbers, together with the lines of headings above it.
Texts table_ranges(Lines lines) {
  static const RE2 two_numbers(R"(\b\d[\d.]*[^\d.].*?\b\d|\d.*\b(?i:nan|n/a)\b)", RE2::Latin1);
  Texts ranges;
  for (std::size_t start = lines.number, rows = 0; rows > 0 || !lines.text.empty();) {
    const auto [text, number] = lines.take();
    if (RE2::PartialMatch({text.data(), text.size()}, two_numbers)) {
      ++rows;
    } else if (rows > 0) {
      if (std::exchange(rows, 0) >= fewest_table_rows) ranges.push_back(fmt::format("{}-{}", start, number - 1));
      start = number;
    }
  }
  return ranges;
}

Texts found_in(Lines lines, const Sheet& sheet, const Fault& fault) {
  Texts found;
  if (sheet.json || lines.text.empty()) return found;
  const std::string_view shown = lines.from(fault.line).take().text.substr(0, longest_line_shown);
  if (fault.line > 0) found.push_back(fmt::format("{} | {}", fault.line, shown));
  const auto width = [](const Row& row) { return row.cells.size(); };
  const bool even = std::ranges::adjacent_find(sheet.sample, std::not_equal_to{}, width) == sheet.sample.end();
  if (!sheet.sample.empty() && even && sheet.preamble.size() < fewest_table_rows) return found;
  if (const Texts tables = table_ranges(lines); !tables.empty() && tables.size() <= most_tables_shown) {
    found.push_back(fmt::format("Rows of numbers are in lines {}; --lines reads one range.", fmt::join(tables, ", ")));
  }
  found.emplace_back(R"(If it is no table, capture each size and latency with --pattern, such as '(\d+),([\d.]+)',)");
  found.emplace_back(R"(or '(?s)size=(\d+).*?took ([\d.]+)' to go across lines.)");
  return found;
}

}  // namespace
}  // namespace sheets

ImportedCurve parse_curve(std::string content, std::string_view name, const CurveHints& hints) {
  using namespace sheets;
  Lines lines;
  Sheet sheet;
  try {
    const Lines all{content = plain_text(std::move(content))};
    if (trimmed(all.text).empty()) fail(0, "it is empty; a curve needs rows of a size and a latency");
    const Lines beyond = all.from(most_curve_lines + 1);
    if (!beyond.text.empty()) fail(beyond.number, "more than {} lines; keep fewer sizes", most_curve_lines);
    lines = chosen_lines(all, hints.lines);
    if (hints.pattern.empty()) sheet = table_in(lines, all.before(all.from(lines.number)));
    const Columns columns = hints.pattern.empty() ? choose_columns(sheet, hints) : match_pattern(lines, hints, sheet);
    return Reading{sheet, columns, hints}.read_points();
  } catch (const Fault& fault) {
    throw CurveRefusal(fmt::format("{}: {}{}", name, sheet.place(fault), fault.cause), found_in(lines, sheet, fault));
  }
}

ImportedCurve load_curve(const std::filesystem::path& file, const CurveHints& hints) {
  if (file == "-") return parse_curve(read_stdin(largest_curve_file), "stdin", hints);
  return parse_curve(read_file(file, largest_curve_file), file.string(), hints);
}

}  // namespace cacheprobe
