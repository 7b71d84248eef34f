#include <memory>

#include "analysis/transformed.hpp"
#include "cacheprobe/cuda.hpp"
#include "cli/command.hpp"
#include "cli/measuring.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "formats/print/tuning/judgements.hpp"
#include "formats/store/files/files.hpp"
#include "plots/pages/tune_page.hpp"
#include "tuning/capture/names.hpp"
#include "tuning/replay/remote_replay.hpp"
#include "wording/phrases.hpp"

namespace cacheprobe::cli {
namespace {

constexpr std::size_t most_kernels_suggested = 5;

struct TuneArguments {
  capture::Request request{};
  std::string launch{};
  std::string tolerance{};
  std::string out{};
  std::string format = "text";
  bool all = false;
  bool move_aside = false;
};

capture::Request request_of(const TuneArguments& arguments) {
  capture::Request request = arguments.request;
  try {
    const capture::NamePattern pattern{request.kernel};
  } catch (const std::invalid_argument& error) {
    throw InputError{"--kernel takes a POSIX extended regular expression, and '" + request.kernel +
                     "' is none: " + error.what()};
  }
  if (arguments.launch.empty()) return request;
  request.launch = number_in<std::uint64_t>(arguments.launch).value_or(0);
  if (request.launch == 0) throw InputError{"--launch counts from 1, so it cannot be '" + arguments.launch + "'"};
  return request;
}

std::string why_none(const capture::Seen& seen, const capture::Request& request) {
  if (seen.kernels.empty()) {
    if (!seen.obstacle.empty()) return "No kernel was seen, because " + seen.obstacle + ".";
    list_gpus();  // throws if that is why
    if (!seen.exit.ok()) return "It had launched no kernel by then.";
    return "The command launched no kernel on this machine. If it starts a container or clears its environment, run "
           "`cacheprobe tune` inside that.";
  }
  const std::vector<std::string> names =
      transformed(std::span{seen.kernels}.first(std::min(seen.kernels.size(), most_kernels_suggested)),
                  [](const capture::KernelSummary& kernel) { return tune::short_name(kernel.symbol); });
  return "No kernel's name matches '" + request.kernel + "'. The costliest: " + list_text(names) + ".";
}

int run_tune(const TuneArguments& arguments) {
  const Format format = parse_format(arguments.format);
  const capture::Request request = request_of(arguments);
  const std::optional<double> tolerance = tolerance_of(arguments.tolerance);
  if (!arguments.out.empty()) require_writable(arguments.out);

  catch_interrupts();  // so that the captured memory goes too
  const process::ScratchFolder folder;
  const auto rehearsal = [&](const std::filesystem::path& launch) {
    return replay::runs_alone(capture::replay_program(folder), launch, interrupted);
  };
  const capture::Seen seen = capture::run_command(request, capture::carried_tools(), folder, rehearsal, interrupted);
  if (!seen.exit.ok()) tell("The command " + seen.exit.text() + ".");
  std::vector<tune::Judgement> judgements = tune::choose_kernels(seen.kernels, request);
  if (judgements.empty()) tell(why_none(seen, request));
  if (!judgements.empty() && !seen.obstacle.empty())
    tell("Some kernels may have been missed, because " + seen.obstacle + ".");
  for (tune::Judgement& judgement : judgements) {
    const capture::KernelSummary& kernel = judgement.kernel;
    if (kernel.launch_file.empty()) continue;
    tell("Judging " + tune::short_name(kernel.symbol) + "...");
    replay::RemoteReplay replay{capture::replay_program(folder), kernel.launch_file, kernel.launch_time, interrupted};
    tune::judge(judgement, replay, tolerance);
  }
  print(tune::render(judgements, format, arguments.all));
  if (!arguments.out.empty()) {
    FolderUpdate update({arguments.out, arguments.move_aside});
    update.write("tune.json", tune::render(judgements, Format::json, true));
    const Plotted plotted = write_tune_page(judgements, update);
    tell(paragraph({"Wrote " + (update.folder() / tune_page_name).string() + ".", plotted.advice}));
  }
  const bool all_judged =
      std::ranges::all_of(judgements, [](const tune::Judgement& each) { return each.findings.has_value(); });
  return seen.exit.ok() && !judgements.empty() && all_judged ? 0 : 1;
}

}  // namespace

Command tune_command() {
  const auto arguments = std::make_shared<TuneArguments>();
  return {.name = "tune",
          .summary = "Find how an unchanged program's kernels could use the caches better",
          .example = "cacheprobe tune -- ./app input.bin",
          .options = {{"COMMAND", "", "After --: the program, and its arguments", &arguments->request.command, true},
                      {"--kernel", "REGEX",
                       "Kernels whose demangled name has a match (default: up to 3 that take the most time)",
                       &arguments->request.kernel},
                      {"--launch", "N", "Which launch of each kernel to capture, from 1 (default: a typical one)",
                       &arguments->launch},
                      {"--tolerance", "X",
                       "The difference allowed in floating-point outputs, as a share of the largest (default: none, "
                       "but 1e-5 in sums that atomics make)",
                       &arguments->tolerance},
                      {"--all", "", "List every candidate, and why any was not tried", &arguments->all},
                      {"--out", "DIR", "Also write tune.html, tune.json and the plots there", &arguments->out},
                      move_aside_option(arguments->move_aside),
                      format_option(arguments->format)},
          .run = [arguments] { return run_tune(*arguments); }};
}

}  // namespace cacheprobe::cli
