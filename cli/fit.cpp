#include <fmt/format.h>

#include <array>
#include <memory>

#include "analysis/fit/levels.hpp"
#include "analysis/transformed.hpp"
#include "cacheprobe/formats.hpp"
#include "cli/command.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "formats/print/levels/level_grid.hpp"
#include "formats/print/text/grid.hpp"
#include "formats/read/curve_file/curve_file.hpp"
#include "formats/store/files/files.hpp"
#include "plots/gnuplot/plots.hpp"

namespace cacheprobe::cli {
namespace {

struct FitOptions {
  std::string file{};
  CurveHints hints{};
  std::string out{};
  bool move_aside = false;
  std::string format = "text";

  [[nodiscard]] std::string name() const { return file == "-" ? "stdin" : file; }
};

std::vector<Option> fit_options(FitOptions& options) {
  CurveHints& hints = options.hints;
  return {{"FILE", "", "A table, JSON or a log of sizes and latencies; - is stdin", &options.file, true},
          {"--lines", "A-B", "Read only these lines, counted from 1", &hints.lines},
          {"--pattern", "REGEX",
           "Read every match of this RE2 regular expression, whose two groups are the size and the latency. "
           "Start it with (?s) to let . cross lines",
           &hints.pattern},
          {"--size-column", "COLUMN", "The column of sizes: its heading or JSON key, or its position from 1",
           &hints.size_column},
          {"--latency-column", "COLUMN", "The column of latencies: its heading or JSON key, or its position from 1",
           &hints.latency_column},
          {"--series-column", "COLUMN", "Fit one curve per value of this column; 'none' fits all rows as one curve",
           &hints.series_column},
          {"--size-unit", "UNIT", "The unit of sizes that have none: B, KiB, MiB, GiB, or an element size such as 4B",
           &hints.size_unit},
          {"--decimal", "MARK", "The decimal separator, point or comma, for numbers such as 1,024", &hints.decimal},
          {"--out", "DIR", "Plot the curve and its levels in this folder", &options.out},
          move_aside_option(options.move_aside),
          format_option(options.format)};
}

void plot(const Curve& curve, std::span<const std::vector<Level>> levels, const FitOptions& options) {
  const std::string file_name = std::filesystem::path(options.name()).filename().string();
  std::vector<FittedCurve> fits;
  for (std::size_t i = 0; i < curve.series.size(); ++i) {
    const bool alone = curve.series.size() == 1;
    const Curve one{.name = alone ? curve.name : fmt::format("{}-{}", curve.name, i + 1),
                    .title = alone ? file_name : file_name + ": " + curve.series[i].label,
                    .x = curve.x,
                    .y = curve.y,
                    .series = {curve.series[i]}};
    fits.push_back({one, levels[i]});
  }
  const std::string advice = write_fit_plots(fits, {options.out, options.move_aside}).advice;
  tell(advice.empty() ? "Plotted in " + options.out : advice);
}

// Tells what is doubtful about the figures and about each series' levels, and returns the same for the JSON.
Grid warn(const ImportedCurve& imported, std::span<const std::vector<Level>> levels, const std::string& file) {
  Grid grid{.name = "warnings", .columns = {{"warning"}}};
  const auto add = [&](const std::string& warning) {
    tell(file + ": warning: " + warning);
    grid.rows.push_back({{warning}});
  };
  for (const std::string& warning : imported.warnings) add(warning);
  const Curve& curve = imported.curve;
  for (std::size_t i = 0; i < curve.series.size(); ++i) {
    const std::string subject = curve.series.size() == 1 ? "" : curve.series[i].label + ": ";
    for (const std::string& warning : fit_warnings(curve.series[i].points, levels[i])) add(subject + warning);
  }
  return grid;
}

int fit(const FitOptions& options) {
  const Format format = parse_format(options.format);
  ImportedCurve imported;
  try {
    imported = load_curve(options.file, options.hints);
  } catch (const CurveRefusal& refusal) {
    tell_error(refusal);
    for (const std::string& line : refusal.found) tell("  " + line);
    return 2;  // as for any InputError
  }
  if (!options.out.empty()) require_writable(options.out);
  for (const std::string& note : imported.notes) tell(options.name() + ": " + note);

  const auto levels = transformed(imported.curve.series, [](const Series& one) { return find_levels(one.points); });
  const std::array grids{level_grid(imported, levels), warn(imported, levels, options.name())};
  print(format == Format::json ? render(grids, format) : render(grids.front(), format));
  if (!options.out.empty()) plot(imported.curve, levels, options);
  return 0;
}

}  // namespace

Command fit_command() {
  const auto options = std::make_shared<FitOptions>();
  return {.name = "fit",
          .summary = "Find the cache levels in any benchmark's latency-versus-size data",
          .example = "cacheprobe fit examples/latency.csv --out results/fit",
          .options = fit_options(*options),
          .run = [options] { return fit(*options); }};
}

}  // namespace cacheprobe::cli
