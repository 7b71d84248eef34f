#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "analysis/readings/unknown.hpp"
#include "experiments/curves.hpp"
#include "experiments/structure/gpcs.hpp"
#include "plots/charts/charts.hpp"
#include "plots/charts/plot_names.hpp"
#include "wording/text.hpp"

namespace cacheprobe::plots {
namespace {

constexpr double most_ids = 1000;  // several times any GPU's
constexpr double row_height = 24;
constexpr double half_tile = 0.47;
constexpr double dark_from = 0.55;  // of the ramp: darker tiles need white text

// From pale to dark, which reads the same to every eye and in grey.
std::string shade(double share) {
  constexpr std::array pale{240.0, 246.0, 252.0};
  constexpr std::array dark{8.0, 60.0, 120.0};
  const auto channel = [&](std::size_t index) { return std::lround(std::lerp(pale.at(index), dark.at(index), share)); };
  return fmt::format("#{:02x}{:02x}{:02x}", channel(0), channel(1), channel(2));
}

struct Tiling {
  Axis columns{};
  Axis rows{};
  std::map<double, Spot> places{};  // by SM id
  std::string_view caption{};
};

// An id is its row's label plus its column's.
Tiling tiles_by_id(int last_id) {
  constexpr int columns = 10;
  Tiling tiling{.columns = {.name = "last digit of the SM's id"},
                .caption = "the pattern shows which SMs lie close together on the chip."};
  for (int column = 0; column < columns; ++column) tiling.columns.categories.push_back(std::to_string(column));
  for (int id = 0; id <= last_id; ++id) {
    if (id % columns == 0) tiling.rows.categories.push_back(fmt::format("SM {}", id));
    tiling.places[id] = {1.0 * (id % columns), std::floor(1.0 * id / columns)};
  }
  return tiling;
}

// GPCs are the columns, since a phone has room for their numbers but not for those of a GPC's SMs.
Tiling tiles_by_gpc(const experiments::gpcs::Groups& groups) {
  Tiling tiling{
      .columns = {.name = "GPC"},
      .rows = {.name = "the GPC's SMs, in the order of their ids"},
      .caption =
          "each column is one GPC, so rows of one shade mean that an SM's place within its GPC sets its latency."};
  std::vector<std::string>& rows = tiling.rows.categories;
  for (std::size_t column = 0; column < groups.size(); ++column) {
    tiling.columns.categories.push_back(std::to_string(column));
    for (std::size_t row = 0; row < groups[column].size(); ++row) {
      if (row == rows.size()) rows.push_back(std::to_string(row));
      tiling.places[groups[column][row]] = {static_cast<double>(column), static_cast<double>(row)};
    }
  }
  return tiling;
}

}  // namespace

Plot sm_map_plot(const Curve& curve, const Run& run) {
  Plot plot{.name = sm_map_plot_name, .title = "Map of L2 latency by SM, in cycles"};
  const Chart by_sm = curve_chart(curve);
  if (by_sm.sideways || by_sm.traces.empty() || by_sm.traces.front().dots.empty()) return plot;
  const std::vector<Dot>& sms = by_sm.traces.front().dots;
  if (sms.front().at.x < 0 || sms.back().at.x >= most_ids) return plot;

  const auto groups = analysis::if_known([&] { return experiments::gpcs::groups_of(experiments::Curves{run}); });
  const Tiling tiling = groups ? tiles_by_gpc(*groups) : tiles_by_id(static_cast<int>(sms.back().at.x));
  plot.caption = fmt::format(
      "Each tile is one SM, and gives the cycles that it waits for a hit in L2. Darker tiles wait longer: {}",
      tiling.caption);
  const auto count = [](const Axis& axis) { return static_cast<double>(axis.categories.size()); };
  Chart chart{.x = {.axis = tiling.columns, .from = -0.5, .to = count(tiling.columns) - 0.5},
              .y = {.axis = tiling.rows, .from = count(tiling.rows) - 0.5, .to = -0.5},
              .grid = false,
              .height = row_height * count(tiling.rows)};
  const auto [fastest, slowest] = std::ranges::minmax(sms, {}, [](const Dot& sm) { return sm.at.y; });
  const double range = std::max(slowest.at.y - fastest.at.y, 1.0);
  for (const Dot& sm : sms) {
    if (!tiling.places.contains(sm.at.x)) continue;
    const auto [column, row] = tiling.places.at(sm.at.x);
    const double share = (sm.at.y - fastest.at.y) / range;
    chart.patches.push_back({.x = {column - half_tile, column + half_tile},
                             .y = {row - half_tile, row + half_tile},
                             .colour = shade(share),
                             .text = number_text(sm.at.y),
                             .text_colour = share < dark_from ? ink : "#ffffff"});
  }
  plot.charts.push_back(std::move(chart));
  return plot;
}

}  // namespace cacheprobe::plots
