#include "experiments/declarations.hpp"
#include "experiments/placement/set_asides.hpp"
#include "formats/print/table/latency_units.hpp"
#include "formats/print/text/json.hpp"
#include "plots/charts/charts.hpp"
#include "plots/pages/outline.hpp"
#include "plots/pages/pages.hpp"
#include "wording/figures.hpp"
#include "wording/text.hpp"

namespace cacheprobe {
namespace {

// Only a measured amount has a value here: the ratio of two bounds, flags or masks means nothing.
Json compared_value(const Figure& figure, Unit unit, std::string_view suffix = "") {
  Json::Members members{{"text", figure_text(figure) + std::string(figure.has_value() ? suffix : "")},
                        {"note", figure_note(figure)}};
  if (figure.status == Status::measured && unit != Unit::count && unit != Unit::mask) {
    members.insert(members.end(),
                   {{"value", figure.value}, {"low", figure.interval.low}, {"high", figure.interval.high}});
  }
  if (has_warning(figure)) members.emplace_back("caution", figure.reason);
  return Json::object(members);
}

Json compared_figure(const std::string& name, std::string_view meaning, const Table& table) {
  const Figure& figure = *table.find(name);
  Json::Members members{{"name", name}, {"meaning", meaning}, {"stored", compared_value(figure, figure.unit)}};
  if (const std::optional<Figure> time = in_nanoseconds(table, name))
    members.emplace_back("ns", compared_value(*time, figure.unit, " ns"));
  return Json::object(members);
}

Json compared_axis(const Axis& axis) {
  return Json::object({{"name", capitalised(axis.name)},
                       {"unit", name_of(axis.unit)},
                       {"logarithmic", axis.logarithmic},
                       {"categories", Json::list({axis.categories.begin(), axis.categories.end()})}});
}

Json compared_series(const Series& series, const Device& device) {
  return Json::object({{"name", experiments::label_on_any_gpu(series, device)},
                       {"label", series.label},
                       {"x", Json::list(series.points, [](const Point& point) { return point.x; })},
                       {"y", Json::list(series.points, [](const Point& point) { return median(point); })}});
}

Json compared_curve(const plots::Plot& plot, const Run& run) {
  const Curve curve = experiments::as_declared(*plot.curve);
  const ExperimentRecord* record = run.find_experiment(curve.experiment);
  const bool own_clock = record != nullptr && record->sm_clock_mhz > 0;
  return Json::object(
      {{"name", curve.name},
       {"title", plot.title},
       {"caption", plot.caption},
       {"warning", plot.warning},
       {"joined", plot.charts.front().joined},
       {"clock_mhz", own_clock ? record->sm_clock_mhz : run.conditions.sm_clock_mhz},
       {"x", compared_axis(curve.x)},
       {"y", compared_axis(curve.y)},
       {"series", Json::list(curve.series, [&](const Series& one) { return compared_series(one, run.device); })}});
}

Json compared_section(const plots::Section& section, const Run& run, const Table& table) {
  std::vector<Json> figures;
  std::vector<Json> curves;
  for (const plots::Exhibit& exhibit : section.exhibits) {
    for (const plots::FigureGroup& group : exhibit.figures) {
      for (const std::string& name : group.names) figures.push_back(compared_figure(name, group.meaning, table));
    }
    for (const plots::Plot* plot : exhibit.plots) {
      if (plot->curve != nullptr) curves.push_back(compared_curve(*plot, run));
    }
  }
  return Json::object({{"name", section.name},
                       {"title", section.title},
                       {"figures", Json::list(figures)},
                       {"curves", Json::list(curves)}});
}

}  // namespace

std::string comparison_script(const Run& run, const Table& table) {
  const std::vector<plots::Plot> all = plots::run_plots(run, table);
  const Json chapters = Json::list(plots::outline_of(all, table), [&](const plots::Chapter& chapter) {
    const Json sections =
        Json::list(chapter.sections, [&](const auto& one) { return compared_section(one, run, table); });
    return Json::object({{"name", chapter.name}, {"title", chapter.title}, {"sections", sections}});
  });
  return "// One GPU's figures and curves, for the comparison in ../index.html.\ndocument.currentScript.chapters = " +
         chapters.text() + ";\n";
}

}  // namespace cacheprobe
