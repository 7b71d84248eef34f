#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <map>
#include <system_error>
#include <utility>

#include "analysis/transformed.hpp"
#include "experiments/declarations.hpp"
#include "experiments/placement/set_asides.hpp"
#include "formats/store/files/files.hpp"
#include "plots/charts/charts.hpp"
#include "plots/charts/layout.hpp"
#include "plots/charts/plot_names.hpp"
#include "plots/gnuplot/gnuplot.hpp"
#include "plots/gnuplot/plots.hpp"

namespace cacheprobe {
namespace {

using plots::Spot;

// The medians of one series of one run, in the temporary file.
struct Stretch {
  std::size_t run = 0;
  long offset = 0;
  std::size_t count = 0;
};

struct Panel {
  std::string label{};
  std::vector<Stretch> stretches{};
};

// One curve of every run: a panel for each series.
struct Stack {
  std::string title{};
  Axis x{};
  Axis y{};
  std::vector<Panel> panels{};
};

struct Look {
  std::string label{};
  plots::Style style{};
};

void require(bool done) {
  if (!done) throw std::system_error(errno, std::generic_category(), "cannot keep the curves in a temporary file");
}

// Runs may list their categories in different orders, or lack some.
double common_x(Axis& common, const Axis& own, double x) {
  if (own.categories.empty()) return x;
  const std::string& category = own.categories.at(static_cast<std::size_t>(x));
  const auto index = std::ranges::find(common.categories, category) - common.categories.begin();
  if (std::cmp_equal(index, common.categories.size())) common.categories.push_back(category);
  return static_cast<double>(index);
}

std::vector<Look> looks_of(const std::vector<std::string>& labels, std::span<const std::size_t> stand_out) {
  const bool few = labels.size() <= plots::palette.size();
  std::vector<Look> looks;
  std::size_t named = 0;
  for (std::size_t run = 0; run < labels.size(); ++run) {
    const bool stands_out = std::ranges::count(stand_out, run) > 0 && named < plots::palette.size();
    looks.push_back(few || stands_out ? Look{labels[run], plots::style_of(named++)} : Look{"", plots::crowd_style});
  }
  for (Look& look : looks) {
    if (look.style == plots::crowd_style)
      look.label = fmt::format("{} {}runs", labels.size() - named, named > 0 ? "other " : "");
  }
  return looks;
}

}  // namespace

struct Overlay::Spool {
  OpenFile file{std::tmpfile(), std::fclose};
  std::vector<std::string> labels{};
  std::map<std::string, Stack> stacks{};

  [[nodiscard]] Stretch keep(const std::vector<Spot>& spots) const {
    require(std::fseek(file.get(), 0, SEEK_END) == 0);
    const Stretch stretch{.run = labels.size(), .offset = std::ftell(file.get()), .count = spots.size()};
    require(spots.empty() || std::fwrite(spots.data(), sizeof(Spot), spots.size(), file.get()) == spots.size());
    return stretch;
  }

  [[nodiscard]] std::vector<Point> points_of(const Stretch& stretch) const {
    std::vector<Spot> spots(stretch.count);
    require(std::fseek(file.get(), stretch.offset, SEEK_SET) == 0);
    require(spots.empty() || std::fread(spots.data(), sizeof(Spot), spots.size(), file.get()) == spots.size());
    return transformed(spots, [](Spot spot) { return Point{.x = spot.x, .samples = {spot.y}}; });
  }

  [[nodiscard]] plots::Chart chart_of(const Stack& stack, const Panel& panel, const std::vector<Look>& looks) const {
    Curve curve{.title = panel.label, .x = stack.x, .y = stack.y};
    std::vector<plots::Style> styles;
    for (const Stretch& stretch : panel.stretches) {
      curve.series.push_back({.label = looks[stretch.run].label, .points = points_of(stretch)});
      styles.push_back(looks[stretch.run].style);
    }
    return plots::curve_chart(curve, styles);
  }
};

Overlay::Overlay() : spool_(std::make_unique<Spool>()) { require(spool_->file != nullptr); }
Overlay::~Overlay() = default;

void Overlay::add(const Run& run, std::string label) {
  for (const Curve& curve : run.curves) {
    if (!spool_->stacks.contains(curve.name)) {
      const Curve worded = experiments::as_declared(curve);
      spool_->stacks.emplace(curve.name, Stack{worded.title, worded.x, worded.y, {}});
    }
    Stack& stack = spool_->stacks.at(curve.name);
    const bool comparable = stack.x.unit == curve.x.unit && stack.y.unit == curve.y.unit &&
                            stack.x.categories.empty() == curve.x.categories.empty();
    if (!comparable) continue;
    for (const Series& series : curve.series) {
      const auto spots = transformed(
          series.points, [&](const Point& point) { return Spot{common_x(stack.x, curve.x, point.x), median(point)}; });
      const std::string title = experiments::label_on_any_gpu(series, run.device);
      auto panel = std::ranges::find(stack.panels, title, &Panel::label);
      if (panel == stack.panels.end()) panel = stack.panels.insert(panel, {.label = title});
      panel->stretches.push_back(spool_->keep(spots));
    }
  }
  spool_->labels.push_back(std::move(label));
}

Plotted Overlay::write(const Destination& destination, std::span<const std::size_t> stand_out) const {
  const std::vector<Look> looks = looks_of(spool_->labels, stand_out);
  std::vector<plots::Plot> overlays;
  for (const auto& [name, stack] : spool_->stacks) {
    overlays.push_back({.name = name, .title = stack.title, .subtitle = "The median of each run's repeats"});
  }
  plots::settle_names(overlays);
  FolderUpdate update(destination);
  std::vector<std::filesystem::path> scripts;
  auto next = overlays.begin();
  for (const auto& [name, stack] : spool_->stacks) {
    plots::Plot overlay = std::move(*next++);
    for (const Panel& panel : stack.panels) overlay.charts.push_back(spool_->chart_of(stack, panel, looks));
    if (!overlay.charts.empty())
      scripts.push_back(plots::write_script(plots::in_panels(std::move(overlay)), update.scratch()));
  }
  return plots::draw_and_commit(scripts, update);
}

}  // namespace cacheprobe
