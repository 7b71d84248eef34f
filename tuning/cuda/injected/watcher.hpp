#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "tuning/capture/names.hpp"
#include "tuning/capture/tally.hpp"
#include "tuning/cuda/injected/allocations.hpp"
#include "tuning/cuda/injected/launch_call.hpp"
#include "tuning/cuda/injected/memory_store.hpp"
#include "tuning/cuda/injected/modules.hpp"
#include "tuning/cuda/injected/rehearsal.hpp"
#include "tuning/cuda/injected/variables.hpp"

namespace cacheprobe::injected {

// Counts a process's launches, and captures those of its costliest kernels. It only reads the program's memory, and
// every wait has a limit. It allocates nothing on the GPU but its own small module.
class Watcher {
 public:
  Watcher(const std::string& parent_folder, const std::string& kernel, std::uint64_t launch);

  // Around the program's own call, on its thread.
  void before_launch(const LaunchCall& call);
  void after_launch(const LaunchCall& call, bool succeeded);
  // From CUPTI, on any thread.
  void finished(const char* symbol, const capture::Shape& shape, double time, bool in_graph, std::uint32_t correlation);

  // For what follows the program's modules and memory. It waits while a launch is being captured.
  template <class Change>
  void change(const Change& change) {
    const std::scoped_lock lock{capturing_};
    change(modules_, allocations_);
  }
  void note_variables(std::string_view cubin) { variables_.note(cubin); }
  void context_ending(CUcontext context);

  // Writes what is known so far, since the process may end without notice.
  void save_summary(const std::string& obstacle = "");

 private:
  using Clock = std::chrono::steady_clock;

  struct Kernel {
    capture::Tally tally{};
    bool selected = false;
    bool hopeless = false;
    bool was_too_large = false;  // finding out takes a pass over its memory, so that is done once
    int failures = 0;
    std::string obstacle{};
    std::string file{};
    std::vector<capture::Piece> pieces{};
  };
  struct Pending {
    Kernel* kernel = nullptr;
    capture::Launch launch{};
    std::uint64_t removals = 0;
  };

  Kernel& kernel_named(const char* symbol);
  // As it would be if the kernel had taken `growth` times as long.
  [[nodiscard]] capture::Standing standing_of(const Kernel& kernel, double growth) const;
  [[nodiscard]] std::uint64_t memory_earned(const Kernel& kernel, bool can_guess) const;
  // Counts the launch, and gives the most memory that is worth keeping for it: 0 if it is not wanted.
  std::uint64_t memory_allowed(const LaunchCall& call, Kernel*& kernel, std::uint64_t& number);
  helpers::Helpers& helpers_of(CUcontext context);
  std::optional<Pending> copy_launch(const LaunchCall& call, std::uint64_t most_memory);
  void complete(Pending& pending, const LaunchCall& call);
  void keep_if_better(Pending& pending, const LaunchCall& call);
  void drop(Kernel& kernel);
  void give_up(Kernel& kernel, const std::exception& error);
  void refresh();

  static thread_local std::optional<Pending> pending_;

  std::string folder_;
  std::string helpers_file_;
  capture::NamePattern pattern_;
  bool by_name_;
  std::uint64_t launch_;
  Clock::time_point start_ = Clock::now();
  std::atomic<std::chrono::seconds> patience_;
  Variables variables_;

  std::mutex capturing_;  // guards these; it is taken before the other
  Modules modules_;
  Allocations allocations_;
  MemoryStore store_;
  Rehearsals rehearsals_;
  std::map<CUcontext, helpers::Helpers> helpers_;
  int files_ = 0;

  std::mutex counting_;  // guards these
  std::map<std::string, Kernel, std::less<>> kernels_;
  std::map<std::uint32_t, double> awaited_;  // the times of launches that are being captured, by correlation
  std::set<CUcontext> contexts_;
  Clock::duration spent_{};
  Clock::time_point refreshed_ = start_;
};

}  // namespace cacheprobe::injected
