#include "tuning/capture/command.hpp"

#include <glob.h>
#include <sys/statvfs.h>

#include <csignal>
#include <cstdlib>
#include <iterator>
#include <map>

#include "cacheprobe/errors.hpp"
#include "tuning/capture/plain_files.hpp"
#include "wording/text.hpp"

namespace cacheprobe::capture {
namespace {

constexpr const char* cupy_variable = "CUPY_COMPILE_WITH_PTX";
constexpr const char* injection_variable = "CUDA_INJECTION64_PATH";
// After Ctrl-C, the command may want to save its work.
constexpr std::chrono::seconds time_to_stop{10};
constexpr std::chrono::milliseconds look_interval{1};

std::string environment(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// CUPTI is not on the loader's path in a toolkit, nor in the wheel that PyTorch or `pip install nvidia-cuda-cupti`
// adds.
std::string cupti_files(const Request& request) {
  std::error_code unknown;
  const std::filesystem::path own =
      std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path().parent_path();
  const std::filesystem::path command = request.command.front();
  const std::filesystem::path commands =
      command.has_parent_path() ? absolute(command, unknown).parent_path().parent_path() : "";
  std::vector<std::string> prefixes{environment("CUDA_HOME"),
                                    environment("VIRTUAL_ENV"),
                                    environment("CONDA_PREFIX"),
                                    commands,
                                    own,
                                    "/usr/local/cuda",
                                    "/usr/local",
                                    environment("HOME") + "/.local"};
  for (const std::string& folder : parts_of(environment("PATH"), ':'))
    prefixes.push_back(std::filesystem::path{folder}.parent_path());
  std::ranges::move(parts_of(environment("LD_LIBRARY_PATH"), ':'), std::back_inserter(prefixes));
  // What is found here is loaded into the user's program, so it must not depend on the working folder.
  std::erase_if(prefixes, [](const std::string& prefix) { return !prefix.starts_with('/'); });
  std::string files;
  for (const std::string& prefix : prefixes) {
    glob_t found{};
    glob((prefix +
          "/{.,lib64,lib,lib/*-linux-gnu,extras/CUPTI/lib64,lib/python3*/*-packages/nvidia/*/lib}/libcupti.so.1[2-9]")
             .c_str(),
         GLOB_BRACE, nullptr, &found);
    for (std::size_t i = 0; i < found.gl_pathc; ++i) files += std::string{found.gl_pathv[i]} + "\n";
    globfree(&found);
  }
  return files;
}

std::vector<std::string> install(const Request& request, const Tools& tools, const process::ScratchFolder& folder) {
  if (tools.injected.empty()) {
    throw NoGpuError{
        "this cacheprobe was built without CUPTI, which `tune` needs: install the toolkit's CUPTI "
        "(libcupti-dev, or cuda-cupti-dev) and build again, or use the wheel"};
  }
  if (!environment(injection_variable).empty()) {
    throw std::runtime_error{std::string{"another profiler is attached through "} + injection_variable +
                             ", and CUDA takes only one: run `cacheprobe tune` by itself"};
  }
  struct statvfs disk{};
  if (statvfs(folder.path().c_str(), &disk) == 0 && (disk.f_flag & ST_NOEXEC) != 0) {
    throw InputError{"programs may not run from " + folder.path().parent_path().string() +
                     ": set TMPDIR to another folder"};
  }
  folder.write("injected.so", tools.injected);
  folder.write(helpers_file, tools.helpers);
  folder.write(replay_program(folder).filename(), tools.replay);
  std::filesystem::permissions(replay_program(folder), std::filesystem::perms::owner_all);
  const auto set = [](const char* name, const std::string& value) { return name + ("=" + value); };
  const std::string cupti = cupti_files(request);
  std::vector<std::string> variables{set(injection_variable, folder.path() / "injected.so"),
                                     set(folder_variable, folder.path()), set(kernel_variable, request.kernel),
                                     set(launch_variable, std::to_string(request.launch)), set(cupti_variable, cupti)};
  // It takes CUPTI to make that PTX load on a driver that is older than CuPy's compiler.
  if (!cupti.empty() && environment(cupy_variable).empty()) variables.push_back(set(cupy_variable, "1"));
  return variables;
}

void rehearse_if_asked(const process::ScratchFolder& folder, const Rehearsal& rehearsal) {
  std::error_code gone;
  const std::filesystem::path link = folder.path() / rehearsal_link;
  const std::filesystem::path file = std::filesystem::read_symlink(link, gone);
  if (file.empty()) return;
  if (rehearsal(file)) std::filesystem::rename(file, file.string() + passed_suffix, gone);
  std::filesystem::remove(file, gone);
  std::filesystem::remove(link, gone);
}

process::Exit run_to_its_end(const process::Invocation& invocation, const process::ScratchFolder& folder,
                             const Rehearsal& rehearsal, const process::StopRequest& stop) {
  process::Child child{invocation};
  try {
    while (!child.ends_by(process::Clock::now() + look_interval)) {
      if (stop && stop()) throw process::Stopped{};
      rehearse_if_asked(folder, rehearsal);
    }
    return child.finish();
  } catch (const process::Stopped&) {
    folder.write(stop_file, "");
    // Ctrl-C has reached the command too, but a signal to us alone has not.
    for (const auto wait : {std::chrono::seconds{1}, time_to_stop}) {
      if (!child.ends_by(process::Clock::now() + wait)) child.send_signal(SIGTERM);
    }
    throw;
  }
}

// Of several processes that ran a kernel, the one that spent longest in it gives the launch.
void gather(const process::ScratchFolder& folder, Seen& seen) {
  std::vector<KernelSummary> all;
  for (const auto& entry : std::filesystem::directory_iterator{folder.path()}) {
    if (!entry.is_directory() || !std::filesystem::exists(entry.path() / summary_file)) continue;
    const auto summary = wire::Reader{load_file(entry.path() / summary_file)}.take<Summary>();
    if (!summary.obstacle.empty()) seen.obstacle = summary.obstacle;
    all.insert(all.end(), summary.kernels.begin(), summary.kernels.end());
  }
  std::ranges::stable_sort(all, {}, [](const KernelSummary& k) { return std::pair{k.launch_file.empty(), -k.time}; });
  std::map<std::string, std::size_t> places;
  for (const KernelSummary& kernel : all) {
    const auto [place, is_new] = places.emplace(kernel.symbol, seen.kernels.size());
    if (is_new) {
      seen.kernels.push_back(kernel);
    } else {
      seen.kernels[place->second].launches += kernel.launches;
      seen.kernels[place->second].outside_graphs += kernel.outside_graphs;
      seen.kernels[place->second].time += kernel.time;
    }
  }
  std::ranges::stable_sort(seen.kernels, std::greater{}, &KernelSummary::time);
}

}  // namespace

std::filesystem::path replay_program(const process::ScratchFolder& folder) {
  return folder.path() / "cacheprobe-replay";
}

Seen run_command(const Request& request, const Tools& tools, const process::ScratchFolder& folder,
                 const Rehearsal& rehearsal, const process::StopRequest& stop) {
  const process::Invocation invocation{
      request.command, install(request, tools, folder), {}, process::Talks::to_the_user};
  Seen seen;
  try {
    seen.exit = run_to_its_end(invocation, folder, rehearsal, stop);
  } catch (const std::system_error& error) {
    throw InputError{"cannot run '" + request.command.front() + "': " + error.code().message()};
  }
  gather(folder, seen);
  return seen;
}

}  // namespace cacheprobe::capture
