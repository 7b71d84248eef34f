#include <fmt/format.h>
#include <gnuplot-iostream.h>

#include <algorithm>
#include <cmath>
#include <locale>
#include <stdexcept>

#include "plots/charts/layout.hpp"
#include "plots/charts/lettering.hpp"
#include "plots/gnuplot/commands.hpp"
#include "plots/gnuplot/gnuplot.hpp"

namespace cacheprobe::plots {
namespace {

constexpr double edge = 14;            // of blank paper round the plot
constexpr double heading_height = 54;  // the title and the subtitle
constexpr double subtitle_y = 37;
constexpr double title_size = 15;
constexpr double panel_title_height = 30;
constexpr double below_axes = 46;     // ticks' labels and the axis' title
constexpr double right_of_axes = 26;  // half the last tick's label
constexpr double y_title_width = 26;
constexpr double sample_length = 28;  // of a legend's line
constexpr double legend_gap = 6;
constexpr double legend_row_height = 19;
constexpr double widest_legend_label = 300;
constexpr double png_scale = 1.5;          // sharp on a slide; encoding the pixels is most of the time that plots take
constexpr double points_per_pixel = 0.75;  // cairo takes a font's size in points, and SVG in pixels

constexpr double cairo_marker_scale = 1.25;  // makes its markers as large as SVG's

struct LegendGrid {
  std::vector<const Trace*> entries{};
  double column_width = 0;
  std::size_t columns = 1;

  [[nodiscard]] double height() const {
    return legend_row_height * std::ceil(static_cast<double>(entries.size()) / static_cast<double>(columns));
  }
};

LegendGrid legend_grid(const Plot& plot) {
  LegendGrid grid{.entries = legend(plot)};
  double widest = 0;
  for (const Trace* entry : grid.entries) widest = std::max(widest, text_width(entry->label));
  grid.column_width = sample_length + 3 * legend_gap + std::min(widest, widest_legend_label);
  const double fitting = std::max(1.0, std::floor((plot.width - 2 * edge) / grid.column_width));
  const auto count = static_cast<double>(std::max<std::size_t>(1, grid.entries.size()));
  grid.columns = static_cast<std::size_t>(std::ceil(count / std::ceil(count / fitting)));  // rows of equal length
  return grid;
}

std::string legend_commands(const Plot& plot, const LegendGrid& grid, const Canvas& canvas, double top) {
  const double left = (plot.width - grid.column_width * static_cast<double>(grid.columns)) / 2 + edge;
  std::string text;
  for (std::size_t index = 0; index < grid.entries.size(); ++index) {
    const Trace& entry = *grid.entries[index];
    const std::size_t row = index / grid.columns;
    const double x = left + grid.column_width * static_cast<double>(index % grid.columns);
    const double y = top + legend_row_height * (static_cast<double>(row) + 0.5);
    if (plot.charts.front().joined) {
      text += fmt::format("set arrow from {} to {} nohead {}\n", canvas.at({x, y}), canvas.at({x + sample_length, y}),
                          line_options(entry.style));
    }
    if (!plot.charts.front().joined || entry.style != crowd_style) {
      text += canvas.text({x + sample_length / 2, y}, "", "point " + marker_options(entry.style));
    }
    text += canvas.text({x + sample_length + legend_gap, y}, shortened(entry.label, widest_legend_label), "left");
  }
  return text;
}

std::string terminals(const Plot& plot, double height) {
  return fmt::format(R"(if (!exists("kinds")) {{ kinds = "svg png" }}
do for [kind in kinds] {{
if (kind eq "svg") {{
  set terminal svg size {1:.0f},{2:.0f} dynamic font "Arial,{5}" noenhanced background "white"
}} else {{
  set terminal pngcairo size {3:.0f},{4:.0f} font "Arial,{5}" noenhanced background "white" \
      fontscale {6} linewidth {7} pointscale {8} dashlength 2
}}
set output "{0}.".kind
set multiplot
)",
                     plot.name, plot.width, height, png_scale * plot.width, png_scale * height, font_size,
                     png_scale * points_per_pixel, png_scale, png_scale * cairo_marker_scale);
}

}  // namespace

Script script_for(const Plot& plot) {
  const double above_axes = plot.charts.size() > 1 ? panel_title_height : 0;
  double tallest = 0;
  double left_of_axes = 0;
  for (const Chart& chart : plot.charts) {
    tallest = std::max(tallest, chart.height);
    left_of_axes = std::max(left_of_axes, y_title_width + room_for(ticks(chart.y, Direction::up, chart.height)));
  }
  const auto columns = static_cast<double>(plot.columns);
  const Spot cell{(plot.width - edge / 2) / columns, above_axes + tallest + below_axes};
  const double text_room = plot.width - 2 * edge;
  const auto warning = plot.warning.empty() ? std::vector<std::string>{} : wrapped(plot.warning, text_room);
  const double charts_top = heading_height + line_height * static_cast<double>(warning.size());
  const double legend_top = charts_top + cell.y * std::ceil(static_cast<double>(plot.charts.size()) / columns);
  const LegendGrid grid = legend_grid(plot);
  const double height = std::ceil(legend_top + grid.height() + edge / 2);
  const Canvas canvas{plot.width, height};

  Script script{.opening = fmt::format("# \"gnuplot {0}.gp\" draws {0}.svg and {0}.png into the current folder.\n"
                                       "reset\nset encoding utf8\nunset key\n"
                                       "set border 3 front lc rgb '{1}' lw 1\nset grid back lt 1 lc rgb '{2}' lw 0.8\n",
                                       plot.name, soft_ink, grid_ink),
                .drawing = terminals(plot, height)};
  script.drawing += canvas.text({edge, 18}, shortened(plot.title, text_room * font_size / title_size),
                                fmt::format("left font 'Arial,{}'", title_size));
  script.drawing +=
      canvas.text({edge, subtitle_y}, shortened(plot.subtitle, text_room), fmt::format("left tc rgb '{}'", soft_ink));
  for (std::size_t line = 0; line < warning.size(); ++line) {
    script.drawing += canvas.text({edge, subtitle_y + line_height * static_cast<double>(line + 1)}, warning[line],
                                  "left tc rgb '#b00000'");
  }
  script.drawing += legend_commands(plot, grid, canvas, legend_top);
  for (std::size_t index = 0; index < plot.charts.size(); ++index) {
    const std::size_t row = index / plot.columns;
    const Spot corner{edge / 2 + cell.x * static_cast<double>(index % plot.columns),
                      charts_top + cell.y * static_cast<double>(row)};
    if (above_axes > 0) {
      script.drawing += canvas.text({corner.x + cell.x / 2, corner.y + above_axes - font_size},
                                    shortened(plot.charts[index].title, cell.x), "center");
    }
    add_chart(script, plot.charts[index], canvas, {corner.x + left_of_axes, corner.y + above_axes},
              cell.x - left_of_axes - right_of_axes);
  }
  script.drawing += "unset multiplot\nunset output\n}\n";
  return script;
}

std::filesystem::path write_script(const Plot& plot, const std::filesystem::path& folder) {
  constexpr int digits = 11;  // any size up to 64 GiB, to the byte
  std::filesystem::create_directories(folder);
  std::filesystem::path file = folder / (plot.name + script_extension);
  const Script script = script_for(plot);
  Gnuplot out(">" + file.string());
  out.imbue(std::locale::classic());
  out << std::defaultfloat << std::setprecision(digits) << script.opening;
  for (const DataBlock& block : script.data) {
    out << block.name << " << e\n";
    out.send1d(block.rows);
  }
  out << script.drawing << std::flush;
  if (!out.good()) throw std::runtime_error(fmt::format("cannot write {}.gp: check that the disk has room", plot.name));
  return file;
}

}  // namespace cacheprobe::plots
