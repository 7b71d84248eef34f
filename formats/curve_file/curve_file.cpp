#include <re2/re2.h>

#include <algorithm>

#include "formats/curve_file/stages.hpp"
#include "formats/files/files.hpp"
#include "wording/text.hpp"

namespace cacheprobe {
namespace curve_file {
namespace {

// Each trial reads the text again, so these keep a refusal about as quick as a reading.
constexpr int most_trials = 30;
constexpr std::size_t most_suggestions = 4;
constexpr std::size_t fewest_rows = 3;
constexpr std::size_t longest_line_shown = 160;

using Suggestions = std::vector<CurveSuggestion>;

std::vector<Line> split_lines(std::string_view text) {
  const auto ends_line = [](char letter) { return letter == '\r' || letter == '\n'; };
  std::vector<Line> lines;
  if (text.starts_with("\ufeff")) text.remove_prefix(3);
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line{text.begin(), std::ranges::find_if(text, ends_line)};
    text.remove_prefix(std::min(text.size(), line.size() + (text.substr(line.size()).starts_with("\r\n") ? 2 : 1)));
    if (number > most_curve_lines) fail(number, "more than {} lines; keep fewer sizes", most_curve_lines);
    if (line.find('\0') != line.npos) fail(number, "this is not UTF-8 text; save the table as \"CSV UTF-8\"");
    if (line.size() > longest_curve_line.count) fail(number, "longer than {}", size_text(longest_curve_line));
    lines.push_back({number, line});
  }
  return lines;
}

Lines chosen_lines(Lines all, const std::string& range) {
  if (range.empty()) return all;
  std::size_t first = 0;
  std::size_t last = most_curve_lines;
  const bool valid =
      RE2::FullMatch(range, R"((\d+)-)", &first) || RE2::FullMatch(range, R"((\d+)-(\d+))", &first, &last);
  if (!valid || first == 0 || last < first) throw InputError("--lines " + excerpt(range) + " is no range, as 1-40 is");
  if (first > all.size()) throw InputError(fmt::format("--lines {} starts after the last line, {}", range, all.size()));
  return all.subspan(first - 1, std::min(last, all.size()) - first + 1);
}

ImportedCurve read_lines(Lines all, const CurveHints& hints) {
  const Lines lines = chosen_lines(all, hints.lines);
  Columns columns;
  const Sheet sheet =
      hints.pattern.empty() ? split_table(lines, {all.data(), lines.data()}) : match_pattern(lines, hints, columns);
  if (hints.pattern.empty()) columns = choose_columns(sheet, hints);
  columns.series = series_columns(sheet, columns, hints);
  return read_points(sheet, columns, hints);
}

// The range of each run of lines with two numbers, from the end of the run before, so that it has its headings.
Texts table_ranges(Lines lines) {
  static const RE2 two_numbers(R"(\b\d[\d.]*[^\d.].*?\b\d|\d.*\b(?i:nan|n/a)\b)", RE2::Latin1);
  const auto has_figures = [](const Line& line) { return RE2::PartialMatch(std::string{line.text}, two_numbers); };
  Texts ranges;
  for (auto start = lines.begin(), end = start; end != lines.end() && ranges.size() < most_trials;) {
    const auto run = std::find_if(end, lines.end(), has_figures);
    end = std::find_if_not(run, lines.end(), has_figures);
    if (static_cast<std::size_t>(end - run) < fewest_rows) continue;
    ranges.push_back(fmt::format("{}-{}", start->number, end[-1].number));
    start = end;
  }
  return ranges;
}

std::vector<CurveHints> each_of(const CurveHints& hints, std::string CurveHints::* flag, const Texts& values) {
  std::vector<CurveHints> all;
  for (const std::string& value : values) all.emplace_back(hints).*flag = value;
  return all;
}

// Those of `remedies` that read the text, if need be with a remedy for the next fault, and so on. What earns a warning
// is kept only if nothing else works.
Suggestions working(Lines all, const std::vector<CurveHints>& remedies, std::size_t wanted, int& trials) {
  Suggestions sound, doubted;
  for (std::size_t i = 0; i < remedies.size() && sound.size() < wanted && ++trials <= most_trials; ++i) {
    Suggestions found;
    try {
      const ImportedCurve read = read_lines(all, remedies[i]);
      if (read.curve.series[0].points.size() >= fewest_rows) found = {{remedies[i], read.notes[0], read.warnings}};
    } catch (const Fault& fault) {
      found = working(all, each_of(remedies[i], fault.flag, fault.values), 1, trials);
    } catch (const InputError&) {
      continue;  // a proposed range may be empty, or a pattern too large
    }
    if (!found.empty()) (found[0].warnings.empty() ? sound : doubted).push_back(found[0]);
  }
  doubted.resize(std::min(doubted.size(), wanted));
  return sound.empty() ? doubted : sound;
}

// The fault's own remedies, or else each of the tables in the text, or the figures of its lines that are alike.
Suggestions suggestions_for(Lines all, const CurveHints& hints, const Fault& fault) {
  int trials = 0;
  auto own = working(all, each_of(hints, fault.flag, fault.values), most_suggestions, trials);
  if (!own.empty() && own[0].warnings.empty()) return own;
  const Lines lines = chosen_lines(all, hints.lines);
  std::vector<CurveHints> remedies = each_of(hints, &CurveHints::lines, table_ranges(lines));
  if (const auto proposal = propose_pattern(lines, hints)) remedies.insert(remedies.begin(), *proposal);
  auto others = working(all, remedies, most_suggestions, trials = 0);
  return others.empty() ? own : others;
}

}  // namespace
}  // namespace curve_file

ImportedCurve parse_curve(std::string_view content, std::string_view name, const CurveHints& hints) {
  using namespace curve_file;
  std::vector<Line> lines;
  try {
    return read_lines(lines = split_lines(content), hints);
  } catch (const Fault& fault) {
    const std::size_t at = fault.line;
    CurveRefusal refusal(fmt::format("{}: {}{}", name, at == 0 ? "" : fmt::format("line {}: ", at), fault.cause));
    if (lines.empty()) throw CurveRefusal(refusal);
    if (at > 0) refusal.offending_line = fmt::format("{} | {}", at, lines[at - 1].text.substr(0, longest_line_shown));
    refusal.suggestions = suggestions_for(lines, hints, fault);
    throw CurveRefusal(refusal);
  }
}

ImportedCurve load_curve(const std::filesystem::path& file, const CurveHints& hints) {
  if (file == "-") return parse_curve(read_stdin(largest_curve_file), "stdin", hints);
  return parse_curve(read_file(file, largest_curve_file), file.string(), hints);
}

}  // namespace cacheprobe
