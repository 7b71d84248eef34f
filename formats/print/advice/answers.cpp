#include "formats/print/advice/answers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cacheprobe/formats.hpp"
#include "formats/print/text/grid.hpp"
#include "formats/print/text/json.hpp"
#include "formats/print/text/layout.hpp"
#include "wording/escape.hpp"
#include "wording/text.hpp"

namespace cacheprobe {
namespace {

std::string evidence(const Answer& answer) { return fmt::format("Curves: {}", fmt::join(answer.curves, ", ")); }

std::string table_as(const AnswerTable& table, Format format) {
  Grid grid;
  for (const std::string& title : table.columns)
    grid.columns.push_back({.title = title, .numeric = !grid.columns.empty()});
  for (const std::vector<std::string>& row : table.rows) {
    std::vector<Cell>& cells = grid.rows.emplace_back();
    for (const std::string& text : row) cells.push_back({text});
  }
  return render(grid, format);
}

std::string table_as_text(const AnswerTable& table, std::string_view indent) {
  if (table.rows.empty()) return "";
  std::string text = "\n" + wrapped(table.caption + ":", indent);
  for (const std::string& line : parts_of(table_as(table, Format::text), '\n'))
    text += fmt::format("{}  {}\n", indent, line);
  return text + "\n";
}

std::string table_as_markdown(const AnswerTable& table) {
  if (table.rows.empty()) return "";
  return fmt::format("\n{}:\n\n{}", markdown_text(table.caption), table_as(table, Format::markdown));
}

Json table_as_json(const AnswerTable& table) {
  if (table.rows.empty()) return {};
  const auto list = [](const std::vector<std::string>& texts) { return Json::list({texts.begin(), texts.end()}); };
  return Json::object(
      {{"caption", table.caption}, {"columns", list(table.columns)}, {"rows", Json::list(table.rows, list)}});
}

// A CSV field has no room for a table, so its rows join the text, before any caution.
std::string text_with_table(const Answer& answer) {
  if (answer.table.rows.empty()) return answer.text;
  std::string rows = fmt::format("{}", fmt::join(answer.table.columns, " | "));
  for (const std::vector<std::string>& row : answer.table.rows) rows += fmt::format("; {}", fmt::join(row, " | "));
  std::string text = answer.text;
  const std::size_t caution = answer.caution.empty() ? std::string::npos : text.rfind(" " + answer.caution);
  return text.insert(std::min(caution, text.size()), fmt::format(" {}: {}.", answer.table.caption, rows));
}

std::string as_text(const Answer& answer) {
  constexpr std::string_view indent = "    ";
  return wrapped(answer.question, fmt::format("{:2}. ", answer.number)) + wrapped(answer.text, indent) +
         table_as_text(answer.table, indent) + (answer.curves.empty() ? "" : wrapped(evidence(answer), indent));
}

std::string as_markdown(const Answer& answer) {
  return fmt::format("## {}. {}\n\n{}\n", answer.number, markdown_text(answer.question), markdown_text(answer.text)) +
         table_as_markdown(answer.table) + (answer.curves.empty() ? "" : "\n" + markdown_text(evidence(answer)) + "\n");
}

Json answer_json(const Answer& answer) {
  return Json::object({{"number", answer.number},
                       {"question", answer.question},
                       {"answer", answer.text},
                       {"settled", answer.settled},
                       {"curves", Json::list({answer.curves.begin(), answer.curves.end()})},
                       {"table", table_as_json(answer.table)}});
}

Grid as_grid(std::span<const Answer> answers) {
  Grid grid{.columns = {{"number"}, {"question"}, {"answer"}, {"settled"}, {"curves"}}};
  for (const Answer& answer : answers) {
    grid.rows.push_back({{static_cast<double>(answer.number)},
                         {answer.question},
                         {text_with_table(answer)},
                         {answer.settled},
                         {fmt::format("{}", fmt::join(answer.curves, " "))}});
  }
  return grid;
}

}  // namespace

std::string render(std::span<const Answer> answers, Format format) {
  if (format == Format::json) return Json::object({{"answers", Json::list(answers, answer_json)}}).document();
  if (!for_people(format)) return render(as_grid(answers), format);
  std::string result;
  for (const Answer& answer : answers) {
    result += (result.empty() ? "" : "\n") + (format == Format::text ? as_text(answer) : as_markdown(answer));
  }
  return result;
}

std::string headline_text(std::vector<Answer> answers) {
  std::erase_if(answers, [](const Answer& answer) { return !answer.headline; });
  if (answers.empty()) return "";
  // The first sentence holds the verdict, and more would push the table off the screen.
  for (Answer& answer : answers) {
    answer.text = answer.verdict();
    answer.curves.clear();
    answer.table = {};
  }
  return "\n" + render(answers, Format::text) + "\n" + answers_file_name +
         " has every answer in full, with its numbers.\n";
}

}  // namespace cacheprobe
