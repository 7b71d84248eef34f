#include "formats/print/tuning/ranking.hpp"

#include <algorithm>

#include "formats/print/text/layout.hpp"
#include "formats/print/text/numbers.hpp"
#include "wording/escape.hpp"
#include "wording/names.hpp"
#include "wording/phrases.hpp"

namespace cacheprobe::tuning {
namespace {

// With the verdict, the reason and a few lines of code, these fill one screen.
constexpr std::size_t most_rows_shown = 4;
constexpr std::size_t most_faults_shown = 3;

std::string status_of(const Entry& entry) {
  if (!entry.timings.empty()) return std::string{name_of(Status::measured)};
  return std::string{name_of(entry.fate == Fate::skipped ? Status::unsupported : Status::unresolved)};
}

Cell microseconds_cell(double nanoseconds) {
  return {rounded(nanoseconds / 1e3), number_text(nanoseconds / 1e3, nanoseconds >= 1e6   ? 0
                                                                     : nanoseconds >= 1e4 ? 1
                                                                                          : 2)};
}

std::string standing_text(const Entry& entry, const Ranking& ranking) {
  if (entry.fate == Fate::differs) return "WRONG OUTPUT";
  if (entry.candidate == ranking.choice().candidate) return "chosen";
  if (entry.objection == Objection::one_condition) return "gains only in one";
  const double factor = entry.time() / ranking.choice().time();
  const std::string text = number_text(factor, factor >= 10 ? 0 : 2);
  return text == "1" || (entry.best && factor > 1) ? "no difference" : text + "x the time";
}

std::vector<Field> fields_of(const Row& row, const Ranking& ranking, const Words& words) {
  const Entry& entry = row.entry;
  const std::string settings = ranking.settings_of(entry.candidate);
  std::vector<Field> fields{{{"name"}, {ranking.name_of(entry.candidate)}},
                            {{"", words.title}, {full_label(entry.candidate, ranking, words)}},
                            {{"status"}, {status_of(entry)}},
                            {{"variant"}, {settings.empty() ? "plain" : settings}},
                            {{"reason"}, {entry.reason}}};
  if (entry.timings.empty()) return fields;
  const bool both = entry.timings.size() > 1;
  const Timing& timing = entry.timings.front();
  fields.insert(fields.end(), {{{"microseconds", "Microseconds", true}, microseconds_cell(timing.time)},
                               {{"microseconds_low"}, microseconds_cell(timing.interval.low)},
                               {{"microseconds_high"}, microseconds_cell(timing.interval.high)}});
  if (both) fields.push_back({{"microseconds_flushed", "L2 flushed", true}, microseconds_cell(entry.timings[1].time)});
  fields.insert(fields.end(), {{{"best", "Against the choice"}, {entry.best, standing_text(entry, ranking)}},
                               {{"gain"}, {rounded(row.gain)}}});
  if (words.fields) std::ranges::move(words.fields(entry), std::back_inserter(fields));
  return fields;
}

Grid grid_of(const std::vector<Row>& rows, const Ranking& ranking, const Words& words, bool by_csv_keys) {
  Grid grid;
  for (const Field& field : fields_of({ranking.baseline()}, ranking, words)) grid.columns.push_back(field.column);
  if (by_csv_keys) {
    grid.columns.clear();
    for (const std::string& key : words.csv_keys) grid.columns.push_back({key});
  }
  for (const Row& row : rows) {
    std::vector<Field> fields = fields_of(row, ranking, words);
    std::vector<Cell>& cells = grid.rows.emplace_back();
    for (const Column& column : grid.columns) {
      const auto found = std::ranges::find_if(fields, [&](const Field& field) {
        return field.column.key == column.key && (!column.key.empty() || field.column.title == column.title);
      });
      cells.push_back(found == fields.end() ? Cell{} : found->cell);
    }
  }
  return grid;
}

std::vector<Row> rows_for_people(const Ranking& ranking, bool all) {
  std::vector<Row> shown;
  const std::string baseline = ranking.name_of(ranking.baseline().candidate);
  for (const Row& row : ranking.rows()) {
    const Entry& entry = row.entry;
    if (entry.timings.empty()) continue;
    const bool always = all || entry.yardstick || entry.candidate == ranking.choice().candidate;
    const bool as_baseline =
        !entry.yardstick && entry.fate == Fate::timed && ranking.name_of(entry.candidate) == baseline;
    if (always || (entry.fate == Fate::timed && shown.size() < most_rows_shown) ||
        entry.candidate == ranking.baseline().candidate) {
      shown.push_back(row);
    }
    if (as_baseline && entry.candidate != ranking.baseline().candidate) shown.push_back({ranking.baseline()});
  }
  std::ranges::stable_sort(shown, {}, [&](const Row& row) {
    const Entry& entry = row.entry;
    return std::tuple{entry.yardstick, entry.fate, entry.candidate != ranking.choice().candidate, entry.time()};
  });
  return shown;
}

// What went wrong is always told, and what was only skipped on request.
std::vector<std::string> notes_of(const Ranking& ranking, const Words& words, bool all, std::size_t rows_shown) {
  std::vector<std::string> notes;
  std::size_t faults = 0;
  std::size_t skipped = 0;
  std::size_t timed = 0;
  for (const Row& row : ranking.rows()) {
    const Entry& entry = row.entry;
    if (entry.fate == Fate::timed) {
      ++timed;
      continue;
    }
    const bool is_skipped = entry.fate == Fate::skipped;
    ++(is_skipped ? skipped : faults);
    if (!all && (is_skipped || faults > most_faults_shown)) continue;
    const char* const what = is_skipped                   ? " was not timed: "
                             : entry.fate == Fate::failed ? " failed: "
                                                          : " disagrees: ";
    notes.push_back(full_label(entry.candidate, ranking, words) + what + entry.reason + ".");
  }
  std::vector<std::string> rest;
  if (timed > rows_shown) rest.push_back(std::to_string(timed - rows_shown) + " more that were timed");
  if (faults > most_faults_shown) rest.push_back(std::to_string(faults - most_faults_shown) + " more that went wrong");
  if (skipped > 0) rest.push_back(std::to_string(skipped) + " that could not be tried");
  if (!words.further_snippets.empty()) rest.emplace_back("the plain code");
  if (!all && !rest.empty()) notes.push_back("--all shows " + list_text(rest) + ".");
  return notes;
}

std::string for_people_text(const Ranking& ranking, const Words& words, Format format, bool all) {
  const bool markdown = format == Format::markdown;
  const auto lines = [&](const std::string& text) { return markdown ? markdown_text(text) + "\n\n" : wrapped(text); };
  const char* const gap = markdown ? "" : "\n";
  const auto block = [&](const std::string& text) { return text.empty() ? "" : lines(text) + gap; };
  const auto code = [&](const std::vector<Snippet>& snippets, const char* indent) {
    std::string text;
    for (const Snippet& snippet : snippets) {
      if (!snippet.lead.empty()) text += lines(snippet.lead);
      if (markdown) text += "```" + snippet.language + "\n";
      for (const std::string& line : parts_of(snippet.code, '\n'))
        text += (markdown ? "" : indent) + printable(line) + "\n";
      text += markdown ? "```\n\n" : "\n";
    }
    return text;
  };
  const std::vector<Row> rows = rows_for_people(ranking, all);
  std::string text = block(verdict_of(ranking, words)) + code(words.snippets, "  ");
  if (!words.heading.empty()) text += lines(words.heading);
  text += render(grid_of(rows, ranking, words, false), format) + (markdown ? "\n" : "");
  for (const std::string& note : notes_of(ranking, words, all, rows.size())) text += lines(note);
  text += gap + block(words.reason) + block(words.scope);
  for (const std::string& caution : cautions_of(ranking, words)) text += block(caution);
  if (all) text += code(words.further_snippets, "");
  text += code(words.closing, "");
  text.pop_back();
  return text;
}

}  // namespace

Json row_json(const Row& row, const Ranking& ranking, const Words& words) {
  Json::Members members;
  for (const auto& [column, cell] : fields_of(row, ranking, words)) {
    if (column.key.empty() || (column.key == "reason" && row.entry.reason.empty())) continue;
    members.emplace_back(column.key, json_of(cell));
  }
  if (words.members) std::ranges::move(words.members(row.entry), std::back_inserter(members));
  return Json::object(members);
}

Json::Members json_members(const Ranking& ranking, const Words& words) {
  std::vector<Json> best;
  std::vector<Json> rows;
  for (const Row& row : ranking.rows()) {
    if (row.entry.best) best.emplace_back(ranking.name_of(row.entry.candidate));
    if (!row.entry.yardstick) rows.push_back(row_json(row, ranking, words));
  }
  std::vector<Json> timed;
  for (const Entry& entry : ranking.entries) {
    if (!entry.timings.empty() && !entry.yardstick) timed.push_back(row_json(ranking.row_of(entry), ranking, words));
  }
  const std::vector<std::string> cautions = cautions_of(ranking, words);
  Json::Members members = words.document;
  members.insert(members.end(), {{"best", Json::list(best)},
                                 {"placements", Json::list(rows)},
                                 {"timed", Json::list(timed)},
                                 {"choice", ranking.name_of(ranking.choice().candidate)},
                                 {"verdict", verdict_of(ranking, words)},
                                 {"reason", words.reason},
                                 {"cautions", Json::list({cautions.begin(), cautions.end()})}});
  return members;
}

std::string render(const Ranking& ranking, const Words& words, Format format, bool all) {
  if (format == Format::json) return Json::object(json_members(ranking, words)).document();
  if (for_people(format)) return for_people_text(ranking, words, format, all);
  return render(grid_of(ranking.rows(), ranking, words, !words.csv_keys.empty()), format);
}

}  // namespace cacheprobe::tuning
