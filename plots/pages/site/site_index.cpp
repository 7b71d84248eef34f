#include <fmt/format.h>

#include <array>

#include "experiments/placement/persisting.hpp"
#include "experiments/sizes/constant.hpp"
#include "experiments/sizes/l1.hpp"
#include "experiments/sizes/l2.hpp"
#include "experiments/sizes/l2_all_sms.hpp"
#include "experiments/sizes/shared.hpp"
#include "experiments/throughput/bandwidth.hpp"
#include "formats/print/citation/project_address.hpp"
#include "formats/print/summary/cache_levels.hpp"
#include "formats/print/table/latency_units.hpp"
#include "plots/pages/html.hpp"
#include "plots/pages/pages.hpp"
#include "wording/escape.hpp"
#include "wording/figures.hpp"
#include "wording/text.hpp"

namespace cacheprobe {
namespace {

using namespace experiments;

using plots::html_text;

struct SiteColumn {
  std::string_view heading{};  // under that of its group
  std::string_view title{};    // on its own
  FigureKey figure;
};

// In groups by unit, as site.html heads them: sizes, latencies, bandwidths.
constexpr std::array<SiteColumn, 13> site_columns{{{"Constant L1", "Constant L1", constant::l1.capacity()},
                                                   {"Constant L1.5", "Constant L1.5", constant::l15.capacity()},
                                                   {"L1", "L1", l1::cache.capacity()},
                                                   {"L2, all SMs", "L2, all SMs", l2_all_sms::capacity},
                                                   {"L2, near", "L2, near", l2::near_capacity},
                                                   {"L2, whole", "L2, whole", l2::cache.capacity()},
                                                   {"Persisting L2", "Persisting L2", persisting::max_retained},
                                                   {"L1", "L1 latency", l1::cache.latency()},
                                                   {"Shared", "Shared latency", shared::memory.latency()},
                                                   {"L2", "L2 latency", l2::cache.latency()},
                                                   {"DRAM", "DRAM latency", l2::dram_latency},
                                                   {"L2", "L2 reads", bandwidth::read(l2::cache)},
                                                   {"DRAM", "DRAM reads", bandwidth::dram_read}}};

std::string columns_in(Unit unit) {
  return std::to_string(std::ranges::count(site_columns, unit, [](const auto& column) { return column.figure.unit; }));
}

std::string column_headings() {
  std::string html;
  for (const SiteColumn& column : site_columns) {
    html += fmt::format(R"(<th data-key="{0}" data-figure data-title="{1}"><button aria-label="{1}">{2}</button></th>)",
                        column.figure.name(), column.title, column.heading);
  }
  return html;
}

// Sizes carry their unit. The others have it in their heading, or on a phone after the value.
std::string value_html(Figure figure, std::string_view unit, std::string_view css_class) {
  if (figure.unit != Unit::bytes) figure.unit = Unit::count;
  const std::string note = html_text(figure_note(figure));
  if (!figure.has_value()) {
    return fmt::format(R"(<span class="{}" title="{}">{}</span>)", css_class, note,
                       figure.status == Status::unsupported ? "–" : "?");
  }
  const std::string range = fmt::format("<small>{}</small>", interval_text(figure));
  return fmt::format(R"(<span class="{}" data-value="{}" data-unit="{}" title="{}">{}{}</span>)", css_class,
                     figure.value, unit, note, html_text(figure_text(figure)),
                     figure.unit == Unit::bytes && is_loose(figure) ? range : "");
}

std::string figure_cell(const SiteColumn& column, const Table& table) {
  const std::string name = column.figure.name();
  const Figure* figure = table.find(name);
  std::string html = "–";
  if (const std::optional<Figure> time = in_nanoseconds(table, name)) {
    html = value_html(*time, "ns", "in-ns") + value_html(*figure, "cycles", "in-cycles");
  } else if (figure != nullptr) {
    html = value_html(*figure, figure->unit == Unit::bytes ? "" : name_of(figure->unit), "");
  }
  return fmt::format(R"(<td data-label="{}">{}</td>)", column.title, html);
}

std::string number_cell(std::string_view label, const std::string& number) {
  return fmt::format(R"(<td data-label="{0}"><span data-value="{1}">{1}</span></td>)", label, number);
}

std::string gpu_row(const std::string& folder, const std::string& label, const Table& table) {
  const Conditions& conditions = table.conditions;
  const bool warned = conditions.partial || !conditions.warnings.empty();
  const std::string report = url_path(folder) + '/' + report_file_name;
  std::string html = plots::filled(
      "site-gpu.html", {{"folder", html_text(folder)},
                        {"address", url_path(folder)},
                        {"report", report},
                        {"label", html_text(label)},
                        {"date", html_text(date_text(conditions))},
                        {"warnings", warned ? fmt::format(R"( · <a href="{}#warnings">warnings</a>)", report) : ""}});
  html += number_cell("Compute", table.device.compute_capability()) +
          number_cell("SMs", std::to_string(table.device.sm_count())) +
          number_cell("SM clock, MHz", number_text(conditions.sm_clock_mhz));
  for (const SiteColumn& column : site_columns) html += figure_cell(column, table);
  return fmt::format("<tr data-gpu=\"{}\">{}</tr>\n", url_path(folder), html);
}

}  // namespace

std::string site_index(const TablesByGpu& gpus) {
  const auto labels = catalogue_labels(gpus);
  std::string rows;
  Cautions cautions;
  for (const auto& [folder, table] : gpus) {
    rows += gpu_row(folder, labels.at(folder), table);
    for (const SiteColumn& column : site_columns) cautions.add(table.find(column.figure.name()));
  }
  const std::string legend = cautions.legend();
  const std::string address = html_text(project_address());
  const std::string project = address.empty() ? "cacheprobe" : fmt::format(R"(<a href="{0}">{0}</a>)", address);
  const std::string body = plots::filled(
      "site.html", {{"project", project},
                    {"sizes", columns_in(Unit::bytes)},
                    {"latencies", columns_in(Unit::cycles)},
                    {"bandwidths", columns_in(Unit::gigabytes_per_second)},
                    {"headings", column_headings()},
                    {"rows", rows},
                    {"cautions", legend.empty() ? "" : "<p class=\"warning\">" + html_text(legend) + "</p>"},
                    {"l2_note", html_text(partitioned_l2_note)},
                    {"main_curves", fmt::format("{} {} {} {}", l1::footprint.name(), l2::footprint.name(),
                                                constant::footprint.name(), bandwidth::by_footprint.name())}});
  return plots::html_page({.title = "GPU caches, measured - cacheprobe",
                           .body = body,
                           .style = "site.css",
                           .scripts = {"overlay-chart.js", "comparison.js", "catalogue.js"},
                           .loads_own_scripts = true});
}

}  // namespace cacheprobe
