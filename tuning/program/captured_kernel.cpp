#include "tuning/program/captured_kernel.hpp"

#include <fmt/format.h>

#include <chrono>

namespace cacheprobe::tune {
namespace {

using tuning::Candidate;
using tuning::Fate;
using tuning::Outcome;

// Nanoseconds. The GPU has idled while the variants were assembled.
constexpr double clock_warm_up = 10e6;
constexpr double time_around_a_sample = 50e3;

}  // namespace

CapturedKernel::CapturedKernel(const Study& study, replay::Replay& replay, PtxFiles& files)
    : study_(&study), replay_(&replay), files_(&files), alternatives_(alternatives_for(study)) {}

std::vector<tuning::Choice> CapturedKernel::choices() const {
  std::vector<tuning::Choice> choices;
  for (const auto& [name, changes] : alternatives_) {
    tuning::Choice& choice = choices.emplace_back(tuning::Choice{name, {{"unchanged"}}});
    for (const Change& change : changes) {
      const bool is_window = std::holds_alternative<capture::Window>(change.what);
      choice.options.push_back({is_window ? study_->buffers[*change.buffer].name.label : change.name, change.effort});
    }
  }
  return choices;
}

// With the start of the replay and the assembling, a kernel of a millisecond is then judged in three seconds.
tuning::Plan CapturedKernel::plan() const {
  return {.conditions = {tuning::Condition::warm, tuning::Condition::flushed},
          .resolution = 300,
          .singles_budget = 700e6,
          .combining_budget = 200e6,
          .finals_budget = 200e6,
          .most_budget_growth = 100,
          .most_stages = 2};
}

std::vector<Change> CapturedKernel::changes_of(const Candidate& candidate) const {
  std::vector<Change> changes;
  for (std::size_t i = 0; i < candidate.size(); ++i) {
    if (candidate[i] != 0) changes.push_back(alternatives_[i].changes[candidate[i] - 1]);
  }
  return changes;
}

bool CapturedKernel::changes_order(const Candidate& candidate) const {
  return std::ranges::any_of(changes_of(candidate),
                             [](const Change& change) { return std::holds_alternative<ptx::BlockOrder>(change.what); });
}

// If the order matters, one that gave the right result did so by luck.
std::string CapturedKernel::obstacle(const Candidate& candidate) const {
  if (misordered_ && candidate != *misordered_ && changes_order(candidate))
    return "another order of the blocks went wrong, so none is trusted";
  return obstacle_to(changes_of(candidate), *study_);
}

// Several streams evict a reused buffer until all of them give way, and several tables may be needed at once. So the
// same change is also made wherever it can be: a hint to all that is read once, and a move to all the tables.
std::vector<Candidate> CapturedKernel::combinations(std::span<const tuning::Entry> /*singles*/) const {
  std::vector<Candidate> together;
  for (const std::string_view name : {"cs", "evict_first", "shared", "constant", "shared_replicated"}) {
    Candidate candidate(alternatives_.size());
    for (std::size_t i = 0; i < alternatives_.size(); ++i) {
      const std::vector<Change>& changes = alternatives_[i].changes;
      const auto change = std::ranges::find(changes, name, &Change::name);
      if (change == changes.end() || !change->obstacle.empty()) continue;
      const bool is_hint = std::holds_alternative<Hinting>(change->what);
      if (is_hint && study_->buffers[*change->buffer].requests_per_sector() >= 2) continue;
      candidate[i] = static_cast<std::size_t>(change - changes.begin()) + 1;
      if (!obstacle(candidate).empty()) candidate[i] = 0;
    }
    if (changes_of(candidate).size() > 1) together.push_back(candidate);
  }
  return together;
}

void CapturedKernel::prepare(std::span<const Candidate> stage) {
  std::vector<Candidate> rewritten;
  std::vector<std::string> files;
  for (const Candidate& candidate : stage) {
    if (variants_.contains(candidate)) continue;
    std::optional<ptx::Draft> draft;
    replay::Variant& variant = variants_[candidate] = apply(changes_of(candidate), *study_, draft);
    if (!draft) continue;
    variant.ptx = files.emplace_back(files_->save(*draft));
    rewritten.push_back(candidate);
  }
  const std::vector<std::string> complaints = replay_->assemble(files);
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!complaints[i].empty()) complaints_[rewritten[i]] = complaints[i];
  }
  const double once = replay_->time(study_->baseline, {}).front() + time_around_a_sample;
  replay_->time(study_->baseline, {.samples = static_cast<int>(clock_warm_up / once)});
}

template <class Run>
Outcome CapturedKernel::attempt(const Candidate& candidate, const Run& run) {
  if (const auto complaint = complaints_.find(candidate); complaint != complaints_.end()) {
    return {Fate::skipped, "the driver did not assemble it: " + complaint->second};
  }
  if (std::string reason = obstacle(candidate); !reason.empty()) return {Fate::skipped, std::move(reason)};
  Outcome outcome;
  try {
    const auto start = std::chrono::steady_clock::now();
    outcome = run(variants_.at(candidate));
    spent_ += std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
  } catch (const replay::Refused& error) {
    return {Fate::skipped, error.what()};
  } catch (const replay::Crashed& error) {
    outcome = {Fate::failed, error.what()};
  }
  if (outcome.fate != Fate::timed && changes_order(candidate)) misordered_ = candidate;
  return outcome;
}

Outcome CapturedKernel::check(const Candidate& candidate) {
  return attempt(candidate, [&](const replay::Variant& variant) -> Outcome {
    const auto [difference, time] = replay_->check(variant);
    // Where launches differ by themselves, only the launch is changed, which has no say in what a kernel computes.
    if (!study_->is_repeatable || changes_of(candidate).empty()) return {Fate::timed, "", {time}};
    if (difference.in_bytes) return {Fate::differs, "it leaves other bytes in memory", {time}};
    if (difference.in_reals <= study_->tolerance) return {Fate::timed, "", {time}};
    return {Fate::differs,
            fmt::format("an output is off by {:.1e} of its largest value, where {:.1e} is allowed", difference.in_reals,
                        study_->tolerance),
            {time}};
  });
}

Outcome CapturedKernel::time(const Candidate& candidate, tuning::Condition condition, int samples) {
  return attempt(candidate, [&](const replay::Variant& variant) -> Outcome {
    return {Fate::timed, "", replay_->time(variant, {condition == tuning::Condition::flushed, samples})};
  });
}

}  // namespace cacheprobe::tune
