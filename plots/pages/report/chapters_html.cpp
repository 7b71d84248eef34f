#include <fmt/format.h>

#include "plots/pages/html.hpp"
#include "plots/pages/report/parts.hpp"
#include "wording/escape.hpp"
#include "wording/figures.hpp"
#include "wording/text.hpp"

namespace cacheprobe::plots {
namespace {

constexpr int plot_heading_level = 4;  // under a topic's h2 and an experiment's h3

std::string figure_rows(const FigureGroup& group, const Table& table) {
  std::string rows;
  if (!group.meaning.empty())
    rows = fmt::format("<tr class=\"meaning\"><td colspan=\"2\">{}</td></tr>\n", html_text(group.meaning));
  for (const std::string& name : group.names) {
    const Figure& figure = *table.find(name);
    const bool exact =
        figure.status == Status::measured && !has_warning(figure) && figure.interval.low == figure.interval.high;
    const std::string breakable_name = replaced(html_text(name), ".", ".<wbr>");
    rows += fmt::format(
        "<tr id=\"figure-{}\"><th scope=\"row\"><code>{}</code></th><td><b>{}</b> <small>{}</small></td></tr>\n",
        url_path(name), breakable_name, html_text(figure_text(figure)), exact ? "" : html_text(figure_note(figure)));
  }
  return fmt::format("<tbody>{}</tbody>", rows);
}

std::string exhibit_html(const Exhibit& exhibit, const Table& table) {
  std::string plots;
  for (const Plot* plot : exhibit.plots) plots += figure_html(*plot, plot_heading_level);
  std::string figures;
  for (const FigureGroup& group : exhibit.figures) figures += figure_rows(group, table);
  return fmt::format("<div class=\"exhibit\">{}{}</div>\n",
                     plots.empty() ? "" : fmt::format("<div class=\"plots\">{}</div>", plots),
                     figures.empty() ? "" : fmt::format("<table class=\"figures\">{}</table>", figures));
}

// "3 plots, 6 figures", or why the section has nothing to show.
std::string contents_text(const Section& section, const Run& run, const Table& table) {
  std::size_t plots = 0;
  std::size_t figures = 0;
  bool any_value = false;
  for (const Exhibit& exhibit : section.exhibits) {
    plots += exhibit.plots.size();
    for (const FigureGroup& group : exhibit.figures) {
      figures += group.names.size();
      for (const std::string& name : group.names) any_value = any_value || table.valued(name) != nullptr;
    }
  }
  const ExperimentRecord* record = run.find_experiment(section.name);
  if (record != nullptr && record->ending != Ending::done) return std::string(name_of(record->ending));
  if (record == nullptr && plots == 0 && !any_value) return "not in this run";
  const auto counted = [](std::size_t count, std::string_view noun) {
    return count == 0 ? "" : fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
  };
  return counted(plots, "plot") + (plots > 0 && figures > 0 ? ", " : "") + counted(figures, "figure");
}

std::string section_html(const Section& section, const Run& run, const Table& table) {
  std::string exhibits;
  for (const Exhibit& exhibit : section.exhibits) exhibits += exhibit_html(exhibit, table);
  return fmt::format(
      "<details id=\"experiment-{}\" class=\"experiment\"><summary><h3>{}</h3> <small>{}</small></summary>\n"
      "{}</details>\n",
      section.name, html_text(section.title), contents_text(section, run, table), exhibits);
}

}  // namespace

std::string chapters_html(std::span<const Chapter> chapters, const Run& run, const Table& table) {
  std::string html;
  for (const Chapter& chapter : chapters) {
    std::string sections;
    for (const Section& section : chapter.sections) sections += section_html(section, run, table);
    html +=
        fmt::format("<section id=\"topic-{}\" class=\"topic\"><h2>{}</h2>\n<p class=\"notes\">{}</p>\n{}</section>\n",
                    chapter.name, html_text(chapter.title), html_text(chapter.summary), sections);
  }
  return html;
}

}  // namespace cacheprobe::plots
