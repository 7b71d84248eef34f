#include "tuning/replay/remote_replay.hpp"

#include <chrono>

#include "tuning/capture/plain_files.hpp"
#include "wording/text.hpp"

namespace cacheprobe::replay {
namespace {

// Seconds. A variant has hung once it takes this much longer than the kernel did, beyond loading it.
constexpr double loading_patience = 5;
constexpr double hung_factor = 50;
// Recording takes up to a few hundred instructions for each access.
constexpr double recording_launches = 20;
// For copying tens of gigabytes, or assembling a large kernel fifty times on one core.
constexpr double long_patience = 900;

// The program's addresses may by chance be taken in a new process, but hardly in several.
constexpr int most_starts = 4;

struct AddressesTaken : Refused {
  using Refused::Refused;
};

process::Clock::time_point after(double seconds) {
  return process::Clock::now() +
         std::chrono::duration_cast<process::Clock::duration>(std::chrono::duration<double>{seconds});
}

}  // namespace

RemoteReplay::RemoteReplay(const std::filesystem::path& program, const std::filesystem::path& launch, double time,
                           process::StopRequest stop)
    // In its usual cache, the driver would keep the user's kernels, and push out theirs with our variants.
    : invocation_{{program.string(), launch.string()},
                  {"CUDA_CACHE_DISABLE=0", "CUDA_CACHE_PATH=" + (program.parent_path() / "assembled").string()},
                  {},
                  process::Talks::on_channel},
      seconds_(time / 1e9),
      stop_(std::move(stop)) {}

double RemoteReplay::patience(double launches) const { return loading_patience + hung_factor * launches * seconds_; }

std::string RemoteReplay::await(double seconds) {
  std::optional<std::string> line;
  try {
    line = child_->read_line(after(seconds));
  } catch (const process::TimedOut&) {
    child_.reset();
    throw Crashed{"it had not finished after " + number_text(seconds) + " s"};
  }
  if (!line) {
    const std::string end = child_->finish().text();
    child_.reset();
    throw Crashed{"the replay " + end};
  }
  wire::Reader reader{*line};
  const auto answer = reader.take<Answer>();
  if (answer == Answer::done) return std::string{reader.rest()};
  const auto reason = reader.take<std::string>();
  if (answer == Answer::refused) throw Refused{reason};
  child_.reset();
  if (answer == Answer::addresses_taken) throw AddressesTaken{reason};
  throw Crashed{reason};
}

void RemoteReplay::start() {
  for (int starts = 1; !child_; ++starts) {
    child_ = std::make_unique<process::Child>(invocation_, stop_);
    try {
      await(long_patience);
    } catch (const AddressesTaken&) {
      if (starts == most_starts) throw;
    } catch (const Crashed& error) {
      throw Refused{error.what()};  // no kernel of the user's has run yet
    }
  }
  if (settling_.empty()) return;
  child_->write_line(settling_);
  await(long_patience);
}

template <class Result, class... Arguments>
Result RemoteReplay::ask(double seconds, Call call, const Arguments&... arguments) {
  if (!child_) start();
  child_->write_line(wire::pack(call, arguments...));
  return wire::Reader{await(seconds)}.take<Result>();
}

Card RemoteReplay::card() { return ask<Card>(long_patience, Call::card); }

std::vector<std::string> RemoteReplay::assemble(const std::vector<std::string>& files) {
  return ask<std::vector<std::string>>(long_patience, Call::assemble, files);
}

bool RemoteReplay::settle(const Variant& baseline, const Checking& checking) {
  // Only the first launch can wait for something that is not there. Later ones may have much memory to load again.
  const bool faithful =
      ask<bool>(settling_.empty() ? 6 * patience(1) : long_patience, Call::settle, baseline, checking);
  settling_ = wire::pack(Call::settle, baseline, checking);
  return faithful;
}

Checked RemoteReplay::check(const Variant& variant) { return ask<Checked>(patience(1), Call::check, variant); }

std::vector<double> RemoteReplay::time(const Variant& variant, const Sampling& sampling) {
  return ask<std::vector<double>>(patience(sampling.samples + 1), Call::time, variant, sampling);
}

Trace RemoteReplay::trace(const Variant& variant, const std::uint32_t& sites) {
  return ask<Trace>(patience(recording_launches), Call::trace, variant, sites);
}

std::vector<Touched> RemoteReplay::touched(const std::vector<Span>& spans) {
  return ask<std::vector<Touched>>(long_patience, Call::touched, spans);
}

double RemoteReplay::dram_bytes_per_ns(const std::uint64_t& taken) {
  return ask<double>(long_patience, Call::dram, taken);
}

std::uint64_t RemoteReplay::l1_left(const int& carveout) {
  return ask<std::uint64_t>(long_patience, Call::l1_left, carveout);
}

std::uint64_t RemoteReplay::l2_left(const std::uint64_t& taken) {
  return ask<std::uint64_t>(long_patience, Call::l2_left, taken);
}

bool runs_alone(const std::filesystem::path& program, const std::filesystem::path& launch,
                const process::StopRequest& stop) {
  try {
    const auto captured = wire::Reader{capture::load_file(launch)}.take<capture::Launch>();
    RemoteReplay replay{program, launch, 0, [&] { return stop() || !exists(launch); }};
    replay.settle({"", captured.dynamic_shared, captured.carveout}, {});
    return true;
  } catch (const std::runtime_error&) {
    if (stop()) throw process::Stopped{};
    return false;
  }
}

}  // namespace cacheprobe::replay
