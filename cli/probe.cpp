#include <fmt/chrono.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <random>

#include "cacheprobe/analysis.hpp"
#include "cacheprobe/cuda.hpp"
#include "cacheprobe/errors.hpp"
#include "cacheprobe/formats.hpp"
#include "cacheprobe/probes.hpp"
#include "cli/commands.hpp"
#include "cli/device_choice.hpp"
#include "cli/earlier_run.hpp"
#include "cli/interrupt.hpp"
#include "cli/output.hpp"
#include "cli/results.hpp"
#include "formats/files/files.hpp"
#include "formats/text/grid.hpp"
#include "wording/figures.hpp"

namespace cacheprobe::cli {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

// The span over which a thorough run looks for the reach of address translation. It leaves room for a display.
Bytes thorough_memory(int index) {
  const std::vector<GpuSummary> gpus = list_gpus();
  const auto gpu = std::ranges::find(gpus, index, &GpuSummary::index);
  return gpu == gpus.end() ? Bytes{} : std::min(32_GiB, gpu->memory / 2);
}

struct ProbeArguments {
  ProbeOptions options{};
  std::string device = "0";
  int seed = static_cast<int>(std::random_device{}() >> 1U);
  std::string out{};
  std::string format = "text";
  Clock::time_point start = Clock::now();
};

// Each of several cards gets a folder of its own under --out.
fs::path folder_for(const Device& device, const ProbeArguments& arguments) {
  if (arguments.out.empty()) return new_results_folder(device);
  if (arguments.device == "all") return new_results_folder(device, arguments.out);
  require_room_for_run(arguments.out);
  return arguments.out;
}

void show_progress(const ExperimentRecord& record, std::size_t finished, std::size_t total) {
  const std::string outcome =
      record.ending == Ending::done ? "" : fmt::format("  {}: {}", name_of(record.ending), record.reason);
  tell(fmt::format("[{:2}/{}] {:<18} {:5.2f} s{}", finished, total, record.name, record.seconds, outcome));
}

// Returns whether all that was asked for was measured and written.
bool probe_device(const ProbeArguments& arguments, int index, Clock::time_point start) {
  const std::time_t started = std::time(nullptr);
  auto gpu = open_gpu(index, arguments.options.thorough ? thorough_memory(index) : Bytes{});
  const fs::path folder = folder_for(gpu->device(), arguments);
  tell(fmt::format("Measuring GPU {}: {}", index, gpu->device().name));
  Run run = probe(*gpu, arguments.options);
  run.conditions.started = fmt::format("{:%FT%TZ}", fmt::gmtime(started));
  run.conditions.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  run = as_saved(std::move(run));
  const bool saved = save_measured_run(run, folder);
  gpu.reset();

  const Table table = analyse(run);
  const bool written = saved && attempt([&] {
                         FolderUpdate update(folder);
                         write_outputs(run, table, update);
                       });
  const bool printed = attempt([&] { print(summary_of(table, parse_table_format(arguments.format))); });
  if (saved) tell("Results are in " + folder.string());
  return written && printed && !interrupted() && std::ranges::all_of(run.experiments, &ExperimentRecord::settled);
}

int probe_devices(ProbeArguments& arguments) {
  if (arguments.seed < 0) throw InputError{"--seed takes a number from 0 up"};
  arguments.options.seed = static_cast<std::uint32_t>(arguments.seed);
  arguments.options.on_progress = show_progress;
  arguments.options.stop_requested = interrupted;
  parse_table_format(arguments.format);
  check_options(arguments.options);
  const std::vector<int> indexes = chosen_devices(arguments.device);
  catch_interrupts();
  if (indexes.size() == 1) return probe_device(arguments, indexes[0], arguments.start) ? 0 : 1;

  // A bad folder is the user's mistake, and no card's.
  require_writable(arguments.out.empty() ? default_results : arguments.out);
  bool all_well = true;
  for (const int index : indexes) {
    bool well = false;
    attempt([&] { well = !interrupted() && probe_device(arguments, index, Clock::now()); },
            fmt::format("GPU {}: ", index));
    all_well = all_well && well;
  }
  return all_well ? 0 : 1;
}

}  // namespace

Command probe_command() {
  const auto arguments = std::make_shared<ProbeArguments>();
  ProbeOptions& options = arguments->options;
  return {.name = "probe",
          .summary = "Measure a GPU, and write its run, tables, plots and report",
          .example = "cacheprobe probe --only l1,constant",
          .options = {{"--device", "N", "Which GPU, or 'all' for each in turn (default 0)", &arguments->device},
                      {"--only", "NAME,...", "Only these experiments, and those they build on; `list` names them",
                       &options.only},
                      {"--serial", "", "Measure one thread at a time, as a cross-check", &options.serial},
                      {"--shuffle", "", "Run the experiments in a random order", &options.shuffle},
                      {"--thorough", "", "More repeats and finer edges, for publishing", &options.thorough},
                      {"--seed", "N", "Repeat an earlier run's rings and order (default: random)", &arguments->seed},
                      {"--out", "DIR", "Where to write (default: a new folder under results/)", &arguments->out},
                      table_format_option(arguments->format)},
          .run = [arguments] { return probe_devices(*arguments); }};
}

}  // namespace cacheprobe::cli
