#include "tuning/cuda/injected/watcher.hpp"

#include <link.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <utility>

#include "tuning/capture/plain_files.hpp"
#include "tuning/cuda/injected/cupti.hpp"

namespace cacheprobe::injected {
namespace {

using namespace std::chrono_literals;
using capture::Tally;

// More are kept than will be judged, since their order may still change.
constexpr std::size_t most_kept = 8;
constexpr std::size_t most_kept_by_name = 32;
constexpr double least_share = 0.03;

// A launch with more memory takes a second or more to keep. Past the budget for guessing, it waits until its kernel is
// close to being judged. A kernel that later gains on the rest through graphs or longer launches can be missed.
constexpr std::uint64_t cheap_to_keep = 1U << 30U;
constexpr std::uint64_t any_size = UINT64_MAX;

// Launches whose time is not yet known are captured only while all capturing has taken less than this, and this share
// of the program's time.
constexpr auto guessing_budget = 1s;
constexpr double guessing_share = 0.05;

// A kernel that takes longer may be waiting for one that the program has yet to launch. After one such, others may too.
constexpr auto first_patience = 20s;
constexpr auto later_patience = 1s;

// A later launch may be of another kind, but each try costs the program a wait.
constexpr int most_failures = 3;

constexpr auto refresh_interval = 100ms;

// While another thread captures a graph, calls such as ours would otherwise spoil it.
class RelaxedCaptureMode {
 public:
  RelaxedCaptureMode() : exchange_(DRIVER(cuThreadExchangeStreamCaptureMode)) { exchange_(&mode_); }
  RelaxedCaptureMode(const RelaxedCaptureMode&) = delete;
  RelaxedCaptureMode& operator=(const RelaxedCaptureMode&) = delete;
  ~RelaxedCaptureMode() { exchange_(&mode_); }

 private:
  CUresult (*exchange_)(CUstreamCaptureMode*);
  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

std::string new_folder_in(const std::string& parent) {
  std::string folder = parent + "/process-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw std::system_error{errno, std::generic_category(), parent};
  return folder;
}

bool has_cupy() {
  const auto is_cupy = [](dl_phdr_info* library, std::size_t, void*) {
    return std::strstr(library->dlpi_name, "/cupy/") == nullptr ? 0 : 1;
  };
  return dl_iterate_phdr(is_cupy, nullptr) != 0;
}

}  // namespace

thread_local std::optional<Watcher::Pending> Watcher::pending_;

Watcher::Watcher(const std::string& parent_folder, const std::string& kernel, std::uint64_t launch)
    : folder_(new_folder_in(parent_folder)),
      helpers_file_(parent_folder + "/" + capture::helpers_file),
      pattern_(kernel),
      by_name_(!kernel.empty()),
      launch_(launch),
      patience_(first_patience),
      store_(folder_ + "/" + capture::memory_file),
      rehearsals_(folder_) {}

Watcher::Kernel& Watcher::kernel_named(const char* symbol) {
  const auto found = kernels_.find(symbol);
  if (found != kernels_.end()) return found->second;
  Kernel kernel{.selected = pattern_.matches(symbol), .hopeless = std::strstr(symbol, "ncclDevKernel") != nullptr};
  if (kernel.hopeless) kernel.obstacle = "it works with other GPUs, and cannot be replayed alone";
  return kernels_.emplace(symbol, std::move(kernel)).first->second;
}

capture::Standing Watcher::standing_of(const Kernel& kernel, double growth) const {
  const double time = growth * kernel.tally.time();
  double total = 1;
  std::size_t ahead = 0;
  for (const auto& [symbol, other] : kernels_) {
    total += other.tally.time();
    ahead += other.selected && other.tally.time() > time ? 1 : 0;
  }
  return {ahead, time / total};
}

std::uint64_t Watcher::memory_earned(const Kernel& kernel, bool can_guess) const {
  const capture::Standing now = standing_of(kernel, 1);
  if (by_name_) return now.ahead < most_kept_by_name ? any_size : 0;
  if (now.share > 0 && standing_of(kernel, Tally::growth_between_looks).is_costly()) return any_size;
  if (now.ahead >= most_kept || now.share <= least_share) return 0;
  if (can_guess) return any_size;
  return kernel.was_too_large ? 0 : cheap_to_keep;
}

std::uint64_t Watcher::memory_allowed(const LaunchCall& call, Kernel*& kernel, std::uint64_t& number) {
  std::unique_lock lock{counting_};
  kernel = &kernel_named(call.symbol);
  Tally::Wish wish = kernel->tally.launching({call.grid, call.block}, call.handle);
  number = kernel->tally.plain_launches();
  if (launch_ != 0) wish = number == launch_ ? Tally::Wish::guess : Tally::Wish::none;
  const bool is_stale = Clock::now() > refreshed_ + refresh_interval;
  const bool is_eligible = wish != Tally::Wish::none && kernel->selected && !kernel->hopeless;
  const bool needs_time = is_eligible && number > 1 && !kernel->tally.is_timed();
  // Loading a module waits for the kernels that are running, and at a context's first launch there are none.
  const bool is_first = contexts_.insert(call.context).second;
  if (is_stale || needs_time || is_first) {
    lock.unlock();
    if (is_first) helpers_of(call.context);
    if (needs_time) helpers_of(call.context).wait(call.stream, patience_);
    refresh();
    lock.lock();
  }
  if (!is_eligible) return 0;
  const bool can_guess = spent_ < guessing_budget + guessing_share * (Clock::now() - start_);
  if (wish == Tally::Wish::guess && can_guess) return any_size;
  // One that is kept already has no claim on time past the budget, unless it is known to be unlike the others.
  return wish == Tally::Wish::better || kernel->file.empty() ? memory_earned(*kernel, can_guess) : 0;
}

helpers::Helpers& Watcher::helpers_of(CUcontext context) {
  const std::scoped_lock lock{capturing_};
  return helpers_.try_emplace(context, helpers_file_).first->second;
}

std::optional<Watcher::Pending> Watcher::copy_launch(const LaunchCall& call, std::uint64_t most_memory) {
  Pending pending{.launch = describe(call)};
  helpers::Helpers& helpers = helpers_of(call.context);
  helpers.wait(call.stream, patience_);
  CUfunction function = function_of(call);
  CUmodule module = nullptr;
  CHECKED(cuFuncGetModule, &module, function);

  const std::scoped_lock lock{capturing_};
  const Clock::time_point start = Clock::now();
  pending.launch.image = modules_.save_image({module, call.handle, function}, folder_);
  pending.launch.from_cupy = has_cupy();
  pending.removals = allocations_.removals();
  allocations_.find_reachable(pending.launch, variables_.of(module, call.symbol), helpers);
  if (pending.launch.memory_size() > most_memory) return std::nullopt;
  pending.launch = rehearsals_.keep(std::move(pending.launch), store_, helpers, patience_);
  const std::scoped_lock count{counting_};
  spent_ += Clock::now() - start;
  awaited_[call.correlation] = 0;
  return pending;
}

void Watcher::before_launch(const LaunchCall& call) {
  const RelaxedCaptureMode relaxed;
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  if (DRIVER(cuStreamIsCapturing)(call.stream, &status) != CUDA_SUCCESS || status != CU_STREAM_CAPTURE_STATUS_NONE)
    return;
  Kernel* kernel = nullptr;
  std::uint64_t number = 0;
  try {
    const std::uint64_t most_memory = memory_allowed(call, kernel, number);
    if (most_memory == 0) return;
    pending_ = copy_launch(call, most_memory);
    if (!pending_) {
      const std::scoped_lock lock{counting_};
      kernel->was_too_large = true;
      return;
    }
    pending_->kernel = kernel;
    pending_->launch.number = number;
  } catch (const std::exception& error) {
    if (kernel == nullptr) throw;
    give_up(*kernel, error);
  }
}

void Watcher::complete(Pending& pending, const LaunchCall& call) {
  const helpers::Helpers& helpers = helpers_of(call.context);
  try {
    helpers.wait(call.stream, patience_);
  } catch (const helpers::StillRunning& error) {
    throw helpers::StillRunning{std::string{error.what()} +
                                ", so it may be waiting for other work: try a smaller input"};
  }
  CUPTI(cuptiActivityFlushAll)(0);
  const std::scoped_lock lock{capturing_};
  // Another thread may have freed what we would read. The hashes then stay 0, for unknown.
  if (allocations_.removals() != pending.removals) return;
  const std::vector<std::uint64_t> hashes = helpers.hash(pending.launch.spans_of_pieces());
  for (std::size_t i = 0; i < hashes.size(); ++i) pending.launch.pieces[i].hash_after = hashes[i];
}

void Watcher::keep_if_better(Pending& pending, const LaunchCall& call) {
  const std::scoped_lock lock{capturing_, counting_};
  Kernel& kernel = *pending.kernel;
  const double told = awaited_[call.correlation];
  const double time = told > 0 ? told : kernel.tally.time() / static_cast<double>(kernel.tally.launches());
  if (!kernel.tally.prefers(time, call.handle)) return;
  const std::string file = folder_ + "/launch" + std::to_string(++files_);
  capture::save_file(file, wire::pack(pending.launch));
  drop(kernel);
  kernel.file = file;
  kernel.pieces = std::exchange(pending.launch.pieces, {});
  kernel.tally.keep(time, call.handle);

  std::vector<Kernel*> kept;
  for (auto& [symbol, other] : kernels_) {
    if (!other.file.empty()) kept.push_back(&other);
  }
  if (kept.size() > (by_name_ ? most_kept_by_name : most_kept)) {
    drop(**std::ranges::min_element(kept, {}, [](const Kernel* each) { return each->tally.time(); }));
  }
}

void Watcher::after_launch(const LaunchCall& call, bool succeeded) {
  if (!pending_) return;
  Pending pending = *std::exchange(pending_, std::nullopt);
  const RelaxedCaptureMode relaxed;
  try {
    if (!succeeded) throw std::runtime_error{"the program's own launch of it failed"};
    complete(pending, call);
    keep_if_better(pending, call);
  } catch (const std::exception& error) {
    give_up(*pending.kernel, error);
  }
  {
    const std::scoped_lock lock{capturing_, counting_};
    awaited_.erase(call.correlation);
    store_.release(pending.launch.pieces);
  }
  save_summary();
}

void Watcher::drop(Kernel& kernel) {
  store_.release(std::exchange(kernel.pieces, {}));
  if (!kernel.file.empty()) unlink(std::exchange(kernel.file, "").c_str());
  kernel.tally.drop();
}

void Watcher::give_up(Kernel& kernel, const std::exception& error) {
  const std::scoped_lock lock{counting_};
  kernel.obstacle = error.what();
  kernel.hopeless = ++kernel.failures == most_failures;
  if (dynamic_cast<const helpers::StillRunning*>(&error) == nullptr) return;
  kernel.hopeless = true;
  patience_ = later_patience;
}

void Watcher::finished(const char* symbol, const capture::Shape& shape, double time, bool in_graph,
                       std::uint32_t correlation) {
  if (std::string_view{symbol} == "cacheprobe_hash") return;
  const std::scoped_lock lock{counting_};
  kernel_named(symbol).tally.finished(shape, time, in_graph);
  if (const auto found = awaited_.find(correlation); found != awaited_.end()) found->second = time;
}

void Watcher::context_ending(CUcontext context) {
  const std::scoped_lock lock{capturing_, counting_};
  contexts_.erase(context);
  helpers_.erase(context);
  allocations_.remove_all_of(context);
}

void Watcher::refresh() {
  CUPTI(cuptiActivityFlushAll)(0);
  save_summary();
}

void Watcher::save_summary(const std::string& obstacle) {
  const std::scoped_lock lock{counting_};
  refreshed_ = Clock::now();
  capture::Summary summary{obstacle};
  for (const auto& [symbol, kernel] : kernels_) {
    const Tally& tally = kernel.tally;
    summary.kernels.push_back({symbol, tally.launches(), tally.plain_launches(), tally.time(), kernel.file,
                               tally.kept_time(), kernel.obstacle});
  }
  capture::save_file(folder_ + "/" + capture::summary_file, wire::pack(summary));
}

}  // namespace cacheprobe::injected
