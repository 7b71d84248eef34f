#pragma once

// Runs the user's command with our library inside it.

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "tuning/capture/launch.hpp"
#include "tuning/capture/tools.hpp"
#include "tuning/process/child.hpp"
#include "tuning/process/scratch_folder.hpp"

namespace cacheprobe::capture {

struct Request {
  std::vector<std::string> command{};
  std::string kernel{};      // a NamePattern
  std::uint64_t launch = 0;  // from 1; or 0 for a typical one
};

struct Seen {
  process::Exit exit{};
  std::string obstacle{};                // of a process that could not be watched
  std::vector<KernelSummary> kernels{};  // over all processes, the costliest first
};

// Whether the launch in this file runs to its end.
using Rehearsal = std::function<bool(const std::filesystem::path&)>;

// The captured launches are left in `folder`. Throws InputError if the command cannot be started.
Seen run_command(const Request& request, const Tools& tools, const process::ScratchFolder& folder,
                 const Rehearsal& rehearsal, const process::StopRequest& stop);

// Where run_command() has put it.
std::filesystem::path replay_program(const process::ScratchFolder& folder);

}  // namespace cacheprobe::capture
