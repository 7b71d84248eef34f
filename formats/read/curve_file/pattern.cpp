// --pattern. RE2 never backtracks, and takes a fixed amount of stack.
#include <re2/re2.h>

#include <array>
#include <memory>

#include "formats/print/text/sizes.hpp"
#include "formats/print/text/trimmed.hpp"
#include "formats/read/curve_file/stages.hpp"

namespace cacheprobe::sheets {
namespace {

// This bounds the work for each byte of text. A step is about one character, with repeats such as {9} written out.
constexpr int most_pattern_steps = 500;
constexpr double same_size = 0.05;  // as 1.4 MB and 1,448 KB are

struct Match {
  std::string_view text{};
  std::array<re2::StringPiece, 4> groups{};  // the whole, and then each group

  bool find(const RE2& regex, std::size_t from, std::size_t to) {
    return from <= to && regex.Match({text.data(), text.size()}, from, to, RE2::UNANCHORED, groups.data(), 4);
  }
  [[nodiscard]] std::size_t start(std::size_t i) const {
    return static_cast<std::size_t>(groups[groups[i].empty() ? 0 : i].data() - text.data());
  }
  [[nodiscard]] std::size_t end(std::size_t i) const { return start(i) + groups[i].size(); }

  // A group takes in all of a number that it touches, or ".*(\d+)" would leave one digit, and the unit after that.
  [[nodiscard]] std::string figure(std::size_t column, bool is_size) const {
    static const RE2 rest(
        R"((?i)^(\d*(?:\.\d+)?(?:e[-+]?\d+)?)(?:(?:[ \t,_("]*([a-z\xc2\xb5]{2,})| ?([kmgb]))(?:$|[^\w=]))?)",
        RE2::Latin1);
    const auto in_number = [&](std::size_t i) {
      return is_digit(text[i]) || (text[i] == '.' && text.substr(i, 2) != "..");
    };
    std::size_t from = start(column + 1);
    const std::size_t to = end(column + 1);
    if (from == to) return "";
    while (from > 0 && to - from < longest_heading && in_number(from) && in_number(from - 1)) --from;
    std::string digits, unit, letter;
    const std::string after{in_number(to - 1) ? text.substr(to, longest_heading) : ""};
    RE2::PartialMatch(after, rest, &digits, &unit, &letter);
    const bool counts = is_size ? size_unit(unit += letter).has_value() : latency_unit(unit).has_value();
    return std::string{trimmed(text.substr(from, to - from))} + digits + (counts ? " " + unit : "");
  }
};

// Finds the first match too. A pattern that does not ask to cross lines stays within them if it can, or "(\S+)\s+(\S+)"
// would pair a title with the first size.
std::unique_ptr<RE2> compile(const CurveHints& hints, Match& match) {
  const std::string flag = "--pattern " + excerpt(hints.pattern);
  RE2::Options options(RE2::Latin1);  // so that "." matches any byte of any encoding
  options.set_log_errors(false);
  options.set_never_nl(!RE2::PartialMatch(hints.pattern, R"(\\n|\(\?[a-z]*s|\\s\\S|\\S\\s)"));
  for (;; options.set_never_nl(false)) {
    auto regex = std::make_unique<RE2>("(?m)" + hints.pattern, options);
    if (!regex->ok()) throw InputError(flag + " is no regular expression in RE2's syntax: " + excerpt(regex->error()));
    if (regex->ProgramSize() > most_pattern_steps) throw InputError(flag + " is too large");
    const int groups = regex->NumberOfCapturingGroups();
    const bool usable = groups == 2 || (groups == 3 && !hints.series_column.empty());
    if (!usable) throw InputError(flag + " needs two groups, or three with --series-column; write (?:...) for others");
    if (match.find(*regex, 0, match.text.size())) return regex;
    if (!options.never_nl()) fail(0, "{} matches nothing; start it with (?s) if . is to cross lines", flag);
  }
}

// The groups are columns, headed by the words in front of them, so the flags can put them in another order.
Columns name_groups(const Match& match, const CurveHints& hints, Sheet& sheet) {
  for (std::size_t group = 1; group <= sheet.values.size(); ++group) {
    std::string_view before = match.text.substr(0, match.start(group));
    before = before.substr(0, before.find_last_not_of("0123456789.") + 1);
    sheet.headings.push_back(label_after(split_words(before.substr(before.rfind('\n') + 1))));
  }
  const auto series = series_column(sheet, hints);
  const auto size = sheet.named("--size-column", hints.size_column, true);
  const auto latency = sheet.named("--latency-column", hints.latency_column, true);
  Positions unnamed{0, 1, 2};
  std::erase_if(unnamed, [&](std::size_t i) { return i == series || i == size || i == latency; });
  const Columns columns{size ? *size : unnamed[0], latency ? *latency : unnamed[size ? 0 : 1]};
  if (size != columns.latency && std::max(columns.size, columns.latency) < sheet.values.size()) return columns;
  fail(0, "--pattern needs a group for each of the columns that are named");
}

}  // namespace

Columns match_pattern(Lines lines, const CurveHints& hints, Sheet& sheet) {
  Match match{lines.text};
  const auto regex = compile(hints, match);
  sheet.values.assign(static_cast<std::size_t>(regex->NumberOfCapturingGroups()), {0});
  const Columns columns = name_groups(match, hints, sheet);
  std::size_t counted = 0, line = lines.number;
  do {
    line += static_cast<std::size_t>(std::ranges::count(lines.text.substr(counted, match.start(0) - counted), '\n'));
    counted = match.start(0);
    Row row{.line = {lines.text.substr(counted, match.groups[0].size()), line}};
    for (std::size_t i = 0; i < sheet.values.size(); ++i) {
      const bool figure = i == columns.size || i == columns.latency;
      row.cells.push_back(figure ? match.figure(i, i == columns.size) : std::string(match.groups[i + 1]));
    }
    // Where one size has no latency, ".*?" runs on to the next size's.
    const std::size_t line_end = lines.text.substr(0, match.end(0)).find('\n', match.start(1));
    const auto size = read_number(row.cells[columns.size]);
    Match inner = match;
    const auto other =
        inner.find(*regex, line_end, match.end(0)) ? read_number(inner.figure(columns.size, true)) : size;
    if (size && other && std::abs(other->value - size->value) > same_size * size->value) {
      fail(line, "a match runs from here past another size; remove any size with no latency, or narrow --pattern");
    }
    std::vector<Row>& rows = sheet.sample.empty() && !size ? sheet.preamble : sheet.sample;  // headings may match too
    if (rows.size() == most_curve_lines) fail(line, "more than {} matches", most_curve_lines);
    rows.push_back(std::move(row));
  } while (match.find(*regex, std::max(match.end(0), counted + 1), lines.text.size()));
  if (sheet.sample.empty()) fail(sheet.preamble[0].line.number, "--pattern finds no size here or further on");
  return columns;
}

}  // namespace cacheprobe::sheets
