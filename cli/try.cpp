#include <cstdlib>
#include <memory>

#include "cacheprobe/cuda.hpp"
#include "cacheprobe/errors.hpp"
#include "cli/command.hpp"
#include "cli/measuring.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/try_flags.hpp"
#include "formats/print/tuning/try.hpp"
#include "formats/store/files/folder_update.hpp"
#include "probes/lookups/lookup_shape.hpp"
#include "tuning/kernel/headers.hpp"
#include "tuning/kernel/running_program.hpp"
#include "wording/text.hpp"

namespace cacheprobe::cli {
namespace {

// With no GPU to ask, a file is still compiled, for the oldest architecture that has every placement.
constexpr const char* arch_without_gpu = "sm_80";

struct TryArguments {
  JobFlags job{};
  int device = 0;
  bool all = false;
  std::string format = "text";
  // The rest are for FILE.cu.
  std::string file{};
  std::vector<std::string> nvcc_flags{};
  std::string l2{};
  std::string tolerance{};
  std::string nvcc{};
  std::string program_arguments{};  // not a list option, which would swallow a following FILE.cu or --
  std::string header_folder{};
  bool move_aside = false;
};

int try_placements(const TryArguments& arguments) {
  const Format format = parse_format(arguments.format);
  if (arguments.job.table.empty()) throw InputError{"--table is required, or a FILE.cu; see `cacheprobe try --help`"};
  require_device_number(arguments.device);
  std::vector<std::uint32_t> indices;
  const Job job = job_of(arguments.job, indices);
  const auto gpu = open_gpu(arguments.device, memory_needed(job.lookups));
  const Benchmark result = run_benchmark(*gpu, job);
  print(tuning::render(result.ranking, tuning::words_of(result), format, arguments.all));
  return result.ranking.any_failed() ? 1 : 0;
}

kernel::SearchOptions search_options(const TryArguments& arguments) {
  if (!arguments.l2.empty() && arguments.l2 != "warm" && arguments.l2 != "flushed") {
    throw InputError{"--l2 takes warm or flushed, not '" + arguments.l2 + "'"};
  }
  return {.flush_l2 = arguments.l2 == "flushed", .tolerance = tolerance_of(arguments.tolerance)};
}

std::string nvcc_of(const TryArguments& arguments) {
  if (!arguments.nvcc.empty()) return arguments.nvcc;
  const char* const named = std::getenv("NVCC");
  return named == nullptr || *named == 0 ? "nvcc" : named;
}

GpuSummary gpu_numbered(int device) {
  const std::vector<GpuSummary> gpus = list_gpus();
  if (static_cast<std::size_t>(device) < gpus.size()) return gpus[static_cast<std::size_t>(device)];
  throw NoGpuError{"there is no GPU " + std::to_string(device) + ": `cacheprobe devices` lists them"};
}

int try_kernel(const TryArguments& arguments) {
  const Format format = parse_format(arguments.format);
  require_device_number(arguments.device);
  const kernel::SearchOptions options = search_options(arguments);
  GpuSummary gpu{.arch = arch_without_gpu};
  std::string no_gpu;
  try {
    gpu = gpu_numbered(arguments.device);
  } catch (const NoGpuError& error) {
    no_gpu = error.what();
  }

  catch_interrupts();  // so that the temporary folder goes too
  kernel::Compiler compiler{{.source = arguments.file,
                             .nvcc = nvcc_of(arguments),
                             .arch = gpu.arch,
                             .flags = arguments.nvcc_flags,
                             .tell = tell,
                             .stop = interrupted}};
  const std::filesystem::path file = compiler.compile();
  if (!no_gpu.empty()) throw NoGpuError{arguments.file + " compiles, but cannot be timed: " + no_gpu};

  kernel::RunningProgram program{
      compiler, file, {arguments.device, parts_of(arguments.program_arguments, ','), interrupted}};
  kernel::Results results = kernel::search(program, options);
  program.finish();
  results.under_mps = gpu.under_mps;
  const tuning::KernelRun run{gpu.name, arguments.file, compiler.seconds()};
  print(tuning::render(results.ranking, tuning::words_of(results, run), format, arguments.all));
  return results.ranking.any_failed() ? 1 : 0;
}

void save_headers(const std::filesystem::path& folder, bool move_aside) {
  // The manifest goes with the headers, since `folder` is usually the user's own include folder.
  FolderUpdate update({folder / "cacheprobe", move_aside});
  for (const kernel::HeaderFile& header : kernel::placement_headers())
    update.write(std::filesystem::path(header.path).lexically_relative("cacheprobe"), header.text);
  update.remove_stale(
      [](const std::filesystem::path& name) { return name.extension() == ".cuh" || name.extension() == ".hpp"; });
  update.commit();
  tell("Wrote " + (folder / "cacheprobe/placement.cuh").string() + " and its parts; compile with -I " +
       folder.string());
}

void check_form(const TryArguments& arguments) {
  if (arguments.file.empty()) {
    if ((arguments.l2 + arguments.tolerance + arguments.nvcc + arguments.program_arguments).empty()) return;
    throw InputError{"--l2, --tolerance, --nvcc and --args are for `try FILE.cu`"};
  }
  if (const std::string flag = first_flag_given(arguments.job); !flag.empty()) {
    throw InputError{flag + " describes a kernel by flags, so it cannot be combined with the kernel file '" +
                     arguments.file + "': give one or the other"};
  }
}

int run_try(const TryArguments& arguments) {
  if (!arguments.header_folder.empty()) {
    save_headers(arguments.header_folder, arguments.move_aside);
    if (arguments.file.empty()) return 0;
  }
  check_form(arguments);
  return arguments.file.empty() ? try_placements(arguments) : try_kernel(arguments);
}

}  // namespace

Command try_command() {
  const auto arguments = std::make_shared<TryArguments>();
  std::vector<Option> options = job_options(arguments->job);
  options.insert(
      options.end(),
      {{"--device", "N", "Which GPU (default 0)", &arguments->device},
       {"--all", "", "Show every placement, and why any was not timed", &arguments->all},
       format_option(arguments->format),
       {"FILE.cu", "", "Time your own kernel, written with cacheprobe/placement.cuh, instead of --table",
        &arguments->file},
       {"NVCC_FLAGS", "", "After --: flags for nvcc", &arguments->nvcc_flags},
       {"--l2", "STATE", "For FILE.cu: L2's state at each launch, warm (the default) or flushed", &arguments->l2},
       {"--tolerance", "X", "For FILE.cu: the relative difference allowed in outputs (default 1e-5; 0 for integers)",
        &arguments->tolerance},
       {"--nvcc", "PATH", "For FILE.cu: the compiler (default: $NVCC, or nvcc)", &arguments->nvcc},
       {"--args", "A,B", "For FILE.cu: arguments for its main()", &arguments->program_arguments},
       {"--save-header", "DIR", "Write cacheprobe/placement.cuh under DIR, for your own build",
        &arguments->header_folder},
       move_aside_option(arguments->move_aside)});
  return {.name = "try",
          .summary = "Time each place that a lookup table can live, such as constant or shared memory",
          .example = "cacheprobe try --table 16MiB --distinct 4 --stream 1GiB",
          .options = options,
          .run = [arguments] { return run_try(*arguments); }};
}

}  // namespace cacheprobe::cli
