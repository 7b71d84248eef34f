#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/summary/overview.hpp"
#include "plots/charts/charts.hpp"
#include "plots/pages/html.hpp"
#include "plots/pages/pages.hpp"
#include "plots/pages/report_assets.hpp"

namespace cacheprobe {
namespace {

using plots::html_text;
using plots::Links;
using plots::Plot;

std::string list_html(const std::vector<std::string>& lines, std::string_view kind) {
  std::string items;
  for (const std::string& line : lines) items += fmt::format("<li>{}</li>\n", html_text(line));
  return items.empty() ? "" : fmt::format("<ul class=\"{}\">\n{}</ul>\n", kind, items);
}

std::string summary_html(const Overview& summary, const Links& links) {
  std::string rows = "<thead><tr>";
  for (const std::string& column : summary.columns) rows += fmt::format("<th>{}</th>", html_text(column));
  rows += "</tr></thead>\n";
  for (const std::vector<Overview::Entry>& row : summary.rows) {
    rows += "<tr>";
    for (const Overview::Entry& entry : row) {
      rows +=
          fmt::format("<{0}>{1}</{0}>", &entry == row.data() ? "th" : "td", links.to_figure(entry.figure, entry.text));
    }
    rows += "</tr>\n";
  }
  return fmt::format("<div class=\"scrolls\"><table id=\"summary\" class=\"numbers\">\n{}</table></div>\n{}", rows,
                     list_html(summary.notes, "notes"));
}

std::string answer_table_html(const AnswerTable& table) {
  if (table.rows.empty()) return "";
  std::string rows = "<thead><tr>";
  for (const std::string& column : table.columns) rows += fmt::format("<th>{}</th>", html_text(column));
  rows += "</tr></thead>\n";
  for (const std::vector<std::string>& row : table.rows) {
    rows += "<tr>";
    for (const std::string& cell : row)
      rows += fmt::format("<{0}>{1}</{0}>", &cell == row.data() ? "th" : "td", html_text(cell));
    rows += "</tr>\n";
  }
  return fmt::format("<p class=\"notes\">{}:</p>\n<div class=\"scrolls\"><table class=\"numbers\">\n{}</table></div>\n",
                     html_text(table.caption), rows);
}

std::string answers_html(std::span<const Answer> answers, const Links& links) {
  std::string html;
  for (const Answer& answer : answers) {
    std::vector<std::string> evidence;
    evidence.reserve(answer.curves.size());
    for (const std::string& curve : answer.curves) evidence.push_back(links.to_curve(curve, curve));
    html += fmt::format(
        "<section class=\"answer\"><h3>{}. {}</h3>\n<p>{}{}</p>\n{}{}</section>\n", answer.number,
        html_text(answer.question), answer.settled ? "" : "<b>Not settled.</b> ", html_text(answer.text),
        answer_table_html(answer.table),
        evidence.empty() ? "" : fmt::format("<p class=\"notes\">Curves: {}</p>", fmt::join(evidence, ", ")));
  }
  return html;
}

// A plot of several charts only gathers what the page shows one by one.
std::string plots_html(const std::vector<Plot>& all) {
  std::string contents;
  std::string figures;
  for (const Plot& plot : all) {
    if (plot.charts.size() != 1) continue;
    contents += fmt::format("<li><a href=\"#plot-{}\">{}</a></li>\n", plot.name, html_text(plot.title));
    figures += plots::figure_html(plot);
  }
  return fmt::format(
      "<p class=\"notes\">A point is the median of its repeats, and a whisker spans them. A broad pale stroke is a "
      "fitted "
      "level; a dashed upright is a fitted size, and the shade beside it is its interval.</p>\n"
      "<details class=\"contents\"><summary>List of plots</summary><ul>\n{}</ul></details>\n{}\n<div "
      "class=\"plots\">\n{}</div>\n",
      contents, plots::marker_definitions(), figures);
}

}  // namespace

std::string report_page(const Run& run, const Table& table, std::span<const Answer> answers) {
  const std::vector<Plot> all = plots::run_plots(run, table);
  const Links links(all, table);
  const Overview summary = overview(table);
  const std::size_t warnings = summary.warnings.size();
  const std::string body = fmt::format(
      R"(<h1>{}</h1>
<p class="notes">{}</p>
{}<nav><a href="#answers">Answers</a> <a href="#plots">Plots</a> <a href="#figures">All figures</a>
<a href="#conditions">Conditions</a></nav>
{}{}<h2 id="answers">Answers</h2>
{}<h2 id="plots">Plots</h2>
{}<h2 id="figures">All figures</h2>
<p class="notes">Each value links to the curve behind it. Beside it is its interval, or why it has none.</p>
{}<h2 id="conditions">Conditions</h2>
{}<h2 id="warnings">Warnings</h2>
{}<div id="reading" role="status" hidden></div>
)",
      html_text(summary.title), html_text(summary.conditions),
      warnings == 0 ? ""
                    : fmt::format("<p class=\"warning\">This run has <a href=\"#warnings\">{} warning{}</a>.</p>\n",
                                  warnings, warnings == 1 ? "" : "s"),
      summary_html(summary, links), plots::diagram_html(table, links), answers_html(answers, links), plots_html(all),
      plots::figures_html(table, links), plots::conditions_html(run),
      warnings == 0 ? "<p>None.</p>\n" : list_html(summary.warnings, "warning"));
  return plots::html_page(summary.title + " - cacheprobe", plots::report_style, body, plots::report_script);
}

}  // namespace cacheprobe
