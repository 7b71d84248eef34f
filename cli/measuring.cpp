#include "cli/measuring.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <atomic>
#include <csignal>

#include "cacheprobe/formats.hpp"
#include "cli/output.hpp"
#include "wording/names.hpp"

namespace cacheprobe::cli {
namespace {

std::atomic<bool> signalled{false};

bool is_ignored(int signal) {
  struct sigaction inherited{};
  return sigaction(signal, nullptr, &inherited) == 0 && inherited.sa_handler == SIG_IGN;
}

void show_progress(const ExperimentRecord& record, std::size_t finished, std::size_t total) {
  const std::string outcome =
      record.ending == Ending::done ? "" : fmt::format("  {}: {}", name_of(record.ending), record.reason);
  tell(fmt::format("[{:2}/{}] {:<18} {:5.2f} s{}", finished, total, record.name, record.seconds, outcome));
}

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { signalled = true; };
  action.sa_flags = SA_RESTART;
  // A script's background jobs ignore SIGINT without anyone asking, and `kill -INT` should still stop them.
  sigaction(SIGINT, &action, nullptr);
  for (const int signal : {SIGTERM, SIGHUP}) {
    if (!is_ignored(signal)) sigaction(signal, &action, nullptr);
  }
}

bool interrupted() { return signalled; }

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
