#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <memory>

#include "advice/shared_memory/l1_beside_shared.hpp"
#include "analysis/transformed.hpp"
#include "cacheprobe/analysis.hpp"
#include "cacheprobe/errors.hpp"
#include "cacheprobe/formats.hpp"
#include "cli/command.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/run_cache.hpp"
#include "cli/runs.hpp"
#include "experiments/sizes/l1.hpp"
#include "formats/print/table/figure_reference.hpp"
#include "formats/print/table/table.hpp"
#include "formats/print/text/numbers.hpp"
#include "wording/figures.hpp"
#include "wording/suggestion.hpp"

namespace cacheprobe::cli {
namespace {

struct GetOptions {
  std::string figure{};
  std::string run{};
  std::string device{};
  std::string shared{};
  std::string blocks{};
  std::string format = "text";
  bool at_least = false;
  bool refresh = false;
};

// So that a misspelt name fails at once, and not after a measurement.
void require_declared(const std::string& name) {
  const std::vector<std::string> declared = declared_figures();
  const auto covers_name = [&](std::string pattern) {
    for (std::size_t start = pattern.find('<'); start != std::string::npos; start = pattern.find('<')) {
      pattern.replace(start, pattern.find('>', start) + 1 - start, "*");
    }
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  };
  if (std::ranges::any_of(declared, covers_name)) return;
  throw InputError{
      fmt::format("there is no figure '{}'{}see `cacheprobe list --figures`", name, suggestion(name, declared))};
}

std::optional<SharedMemoryUse> shared_memory_use(const GetOptions& options) {
  if (options.shared.empty()) {
    if (!options.blocks.empty()) throw InputError{"--blocks needs --shared, the shared memory of each block"};
    return std::nullopt;
  }
  const std::string capacity = experiments::l1::cache.capacity().name();
  if (options.figure != capacity) throw InputError{"--shared applies only to " + capacity};
  SharedMemoryUse use{.per_block = size_of("--shared", options.shared)};
  if (!options.blocks.empty()) {
    use.blocks_per_sm = number_of<std::uint32_t>(options.blocks, "--blocks takes a whole number of blocks per SM");
  }
  return use;
}

Figure figure_in(const Table& table, const std::string& name, const std::optional<SharedMemoryUse>& use) {
  if (use) return l1_beside_shared(table, *use).capacity;
  if (const Figure* figure = table.find(name)) return *figure;
  const std::vector<std::string> names = transformed(table.figures, [](const auto& entry) { return entry.first; });
  throw InputError{
      fmt::format("this run has no figure '{}'{}see `cacheprobe table RUN --all`", name, suggestion(name, names))};
}

Table table_to_read(const GetOptions& options, const std::optional<SharedMemoryUse>& use) {
  if (!options.run.empty()) {
    if (!options.device.empty() || options.refresh) {
      throw InputError{"--run reads a stored run, so it takes neither --device nor --refresh"};
    }
    return analyse(load_run(locate_run(options.run)));
  }
  const std::string device_usage = "--device takes a GPU's number, as `cacheprobe devices` lists it";
  const int device = options.device.empty() ? 0 : number_of<int>(options.device, device_usage);
  return cached_table(device, options.refresh, [&](const Table& table) {
    return (use || table.find(options.figure) != nullptr) &&
           figure_in(table, options.figure, use).status != Status::unresolved;
  });
}

// A bare number cannot say that it is only a bound, so a script gets one only by asking for it.
double bare_number(const Figure& exact, const GetOptions& options) {
  const Figure figure = rounded(exact);
  if (figure.status == Status::at_least && !options.at_least) {
    throw std::runtime_error(fmt::format("{} is known only to be {} ({}); add --at-least to print that bound",
                                         options.figure, figure_text(figure), figure.reason));
  }
  return options.at_least && figure.status == Status::measured ? figure.interval.low : figure.value;
}

int get_figure(const GetOptions& options) {
  const Format format = parse_format(options.format);
  require_declared(options.figure);
  const std::optional<SharedMemoryUse> use = shared_memory_use(options);
  Table table = table_to_read(options, use);
  const Figure figure = figure_in(table, options.figure, use);
  if (!figure.has_value()) {
    throw std::runtime_error(fmt::format("{} is {}: {}", options.figure, name_of(figure.status), figure.reason));
  }
  if (has_warning(figure)) tell(caution_text(figure.reason));
  table.figures = {{options.figure, figure}};
  print(format == Format::text   ? exact_text(bare_number(figure, options)) + '\n'
        : format == Format::json ? render(table, format)
                                 : render(figure_grid(table), format));
  return 0;
}

}  // namespace

Command get_command() {
  const auto options = std::make_shared<GetOptions>();
  return {.name = "get",
          .summary = "Print one figure as a bare number, for a script or a build",
          .example = "cacheprobe get l1.capacity --shared 100KiB",
          .options = {{"FIGURE", "", "The figure's name; `list --figures` shows them all", &options->figure, true},
                      {"--run", "RUN", "Read a stored run or a recorded GPU, instead of this machine's cached run",
                       &options->run},
                      {"--device", "N", "Which GPU (default 0)", &options->device},
                      {"--shared", "SIZE", "For l1.capacity: your kernel's shared memory per block", &options->shared},
                      {"--blocks", "N", "With --shared: resident blocks per SM (default 1)", &options->blocks},
                      {"--at-least", "", "Print a lower bound, even of a figure known only as one", &options->at_least},
                      {"--refresh", "", "Measure again, and replace the cached run", &options->refresh},
                      format_option(options->format)},
          .run = [options] { return get_figure(*options); }};
}

}  // namespace cacheprobe::cli
