#include "tuning/program/judgement.hpp"

#include <fmt/format.h>

#include "tuning/capture/names.hpp"
#include "tuning/capture/plain_files.hpp"
#include "tuning/capture/tally.hpp"
#include "tuning/program/captured_kernel.hpp"
#include "tuning/search/search.hpp"
#include "wording/text.hpp"

namespace cacheprobe::tune {
namespace {

std::string why_not_captured(const capture::KernelSummary& kernel, const capture::Request& request) {
  if (!kernel.obstacle.empty()) return kernel.obstacle;
  if (kernel.outside_graphs == 0)
    return "it was launched only inside a CUDA graph: run the program with graphs turned off";
  if (kernel.outside_graphs < request.launch) {
    return fmt::format("it has no launch {}, only {} outside graphs: give a lower --launch", request.launch,
                       kernel.outside_graphs);
  }
  return "other kernels had used up the room or the time for capturing: name this one alone with --kernel";
}

// The replay's times are promised only as far as they are the program's own. Events add a little to CUPTI's times.
void note_other_time(double in_program, Findings& findings) {
  constexpr double agreeing = 1.05;
  constexpr double around_a_launch = 5e3;
  const auto [least, most] = std::ranges::minmax(findings.ranking.baseline().timings, {}, &tuning::Timing::time);
  if (in_program == 0 || (least.time <= agreeing * in_program + around_a_launch && in_program <= agreeing * most.time))
    return;
  findings.study.notes.push_back(fmt::format(
      "In the program this launch took {} microseconds, so trust the gains here more than the times. A long "
      "replay can reach the card's power limit, and a program's other work can share the card.",
      number_text(in_program / 1e3)));
}

}  // namespace

std::vector<Judgement> choose_kernels(const std::vector<capture::KernelSummary>& kernels,
                                      const capture::Request& request) {
  double total = 0;
  for (const capture::KernelSummary& kernel : kernels) total += kernel.time;
  const capture::NamePattern pattern{request.kernel};
  std::vector<Judgement> chosen;
  for (const capture::KernelSummary& kernel : kernels) {
    const double share = kernel.time / std::max(total, 1.0);
    const bool is_costly = capture::Standing{chosen.size(), share}.is_costly();
    if (!(request.kernel.empty() ? is_costly : pattern.matches(kernel.symbol))) continue;
    chosen.push_back({kernel, share, {}, kernel.launch_file.empty() ? why_not_captured(kernel, request) : ""});
  }
  return chosen;
}

void judge(Judgement& judgement, replay::Replay& replay, std::optional<double> tolerance) {
  const std::string& file = judgement.kernel.launch_file;
  PtxFiles files{file};
  try {
    Findings findings{
        study_launch(wire::Reader{capture::load_file(file)}.take<capture::Launch>(), replay, files, tolerance)};
    CapturedKernel subject{findings.study, replay, files};
    findings.ranking = tuning::search(subject);
    note_other_time(judgement.kernel.launch_time, findings);
    findings.edits = edits_for(subject.changes_of(findings.ranking.choice().candidate), findings.study);
    findings.needs = measure_needs(findings.study, findings.ranking.baseline().time(), replay, files);
    judgement.findings = std::move(findings);
  } catch (const process::Stopped&) {
    throw;
  } catch (const Unsupported& error) {
    judgement.reason = error.what();
  } catch (const replay::Crashed& error) {
    judgement.reason = fmt::format(
        "replayed alone, {}. It may use host or managed memory, a texture or function pointers, "
        "or wait for other work: tune a version without them",
        error.what());
  } catch (const std::exception& error) {
    judgement.reason = error.what();
  }
}

}  // namespace cacheprobe::tune
