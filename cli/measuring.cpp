#include "cli/measuring.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "cacheprobe/formats.hpp"
#include "cli/interrupt.hpp"
#include "cli/output.hpp"
#include "wording/figures.hpp"

namespace cacheprobe::cli {
namespace {

void show_progress(const ExperimentRecord& record, std::size_t finished, std::size_t total) {
  const std::string outcome =
      record.ending == Ending::done ? "" : fmt::format("  {}: {}", name_of(record.ending), record.reason);
  tell(fmt::format("[{:2}/{}] {:<18} {:5.2f} s{}", finished, total, record.name, record.seconds, outcome));
}

}  // namespace

Run measure_run(Gpu& gpu, int index, ProbeOptions options, const Start& start) {
  options.on_progress = show_progress;
  options.stop_requested = interrupted;
  tell(fmt::format("Measuring GPU {}: {}", index, gpu.device().name));
  Run run = probe(gpu, options);
  run.conditions.started = fmt::format("{:%FT%TZ}", fmt::gmtime(std::chrono::system_clock::to_time_t(start.date)));
  run.conditions.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start.instant).count();
  return as_saved(std::move(run));
}

}  // namespace cacheprobe::cli
