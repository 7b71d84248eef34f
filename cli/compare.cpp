#include <fmt/format.h>

#include <memory>
#include <optional>

#include "advice/check/standards.hpp"
#include "analysis/compare/compare.hpp"
#include "analysis/compare/models.hpp"
#include "cacheprobe/analysis.hpp"
#include "cacheprobe/errors.hpp"
#include "cacheprobe/formats.hpp"
#include "cli/cards.hpp"
#include "cli/command.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/runs.hpp"
#include "formats/print/check/card_reports.hpp"
#include "formats/print/table/comparison.hpp"
#include "formats/print/text/grid.hpp"
#include "formats/store/catalogue/model_folders.hpp"
#include "formats/store/files/files.hpp"
#include "plots/gnuplot/plots.hpp"
#include "wording/figures.hpp"

namespace cacheprobe::cli {
namespace {

struct CompareOptions {
  std::vector<std::string> runs;
  std::string out;
  std::string catalogue;
  bool move_aside = false;
  std::string format = "text";
  bool differences = false;
  bool side_by_side = false;
  bool check = false;
};

// A recorded run is its model. Others go by their short names.
std::string overlay_label(const std::filesystem::path& file, const Device& device, const std::string& short_name) {
  if (is_recorded(file)) {
    const bool name_is_shared =
        !namesake_folders(catalogue_gpus(recorded_folder()), file.parent_path().filename()).empty();
    return name_is_shared ? fmt::format("{} ({})", gpu_text(device), hardware_text(device)) : gpu_text(device);
  }
  return short_name;
}

void print_side_by_side(std::span<const Table> tables, const CompareOptions& options, Format format) {
  std::vector<FigureComparison> figures = side_by_side(tables);
  if (options.differences) std::erase_if(figures, [](const FigureComparison& figure) { return !figure.differs; });
  print(render(figures, tables, options.runs, format));
}

// Returns which cards are not normal.
std::vector<std::size_t> print_verdicts(std::vector<check::Card> cards, const CompareOptions& options,
                                        const std::filesystem::path& catalogue, Format format) {
  for (std::size_t i = 0; i < cards.size(); ++i) cards[i].name = options.runs[i];
  const std::vector<check::CardReport> reports = judge_cards(cards, catalogue);
  print(render_outliers(reports, format));
  std::vector<std::size_t> indexes;
  for (std::size_t i = 0; i < reports.size(); ++i) {
    if (reports[i].verdict() != check::Verdict::normal) indexes.push_back(i);
  }
  return indexes;
}

int compare(const CompareOptions& options) {
  const Format format = parse_format(options.format);
  const bool wants_columns = options.side_by_side || options.differences;
  if (options.runs.size() < 2 && !options.check)
    throw InputError("give two runs or more; `cacheprobe table` shows one");
  if (options.check && wants_columns)
    throw InputError("--check lists outliers, so it cannot be combined with --side-by-side or --differences");
  const std::filesystem::path catalogue = catalogue_to_judge_by(options.catalogue);
  std::optional<Overlay> overlay;
  if (!options.out.empty()) {
    require_writable(options.out);
    overlay.emplace();
  }

  // Whole tables are slow to infer, and are needed only until the runs turn out to be a fleet.
  bool gives_verdicts = options.check;
  std::vector<Table> tables;
  const std::vector<std::string> short_names = short_run_names(options.runs);
  auto short_name = short_names.begin();
  std::vector<check::Card> cards = read_cards(options.runs, [&](const std::filesystem::path& file, const Run& run) {
    if (overlay) overlay->add(run, overlay_label(file, run.device, *short_name++));
    if (gives_verdicts) return;
    tables.push_back(analyse(run));
    gives_verdicts = !wants_columns && check::is_fleet(devices_of(tables));
  });
  std::vector<std::size_t> outliers;
  if (gives_verdicts) {
    outliers = print_verdicts(std::move(cards), options, catalogue, format);
  } else {
    print_side_by_side(tables, options, format);
  }
  if (overlay) {
    const Plotted plotted = overlay->write({options.out, options.move_aside}, outliers);
    tell(plotted.advice.empty() ? "The overlaid plots are in " + options.out : plotted.advice);
  }
  return options.check && !outliers.empty() ? 1 : 0;
}

}  // namespace

Command compare_command() {
  const auto options = std::make_shared<CompareOptions>();
  return {
      .name = "compare",
      .summary = "Show runs side by side, or name the cards of a fleet that are not normal",
      .example = "cacheprobe compare h100 h200 --differences --out comparison",
      .options = {{"RUN", "", "Two or more runs, each a run.json, its folder or a recorded GPU", &options->runs, true},
                  {"--out", "DIR", "Plot the runs' curves together, in this folder", &options->out},
                  move_aside_option(options->move_aside),
                  {"--differences", "", "Show only the figures that differ", &options->differences},
                  {"--side-by-side", "", "Show every figure, even for four or more runs of one model",
                   &options->side_by_side},
                  {"--check", "", "Judge the cards as `check` does, and exit 1 unless all are normal", &options->check},
                  against_option(options->catalogue),
                  format_option(options->format)},
      .run = [options] { return compare(*options); }};
}

}  // namespace cacheprobe::cli
