#include "tuning/kernel/subject.hpp"

#include <algorithm>
#include <stdexcept>

#include "analysis/transformed.hpp"
#include "tuning/search/search.hpp"

namespace cacheprobe::kernel {
namespace {

using tuning::Candidate;
using tuning::Fate;
using tuning::Outcome;

// Nanoseconds. The GPU has idled while nvcc ran, and its clock must come up.
constexpr double warm_up_length = 30e6;
constexpr double shortest_sample = 0.4e6;  // the program puts that many short launches into one
// Enough to see whether the output varies from run to run.
constexpr int plain_checks = 4;
// Each stage may take a compilation: one to combine what gained, and one to drop what then adds nothing.
constexpr int compiled_stages = 2;

class KernelSubject final : public tuning::Subject {
 public:
  KernelSubject(Program& program, Results& results) : program_(&program), results_(&results) {}

  [[nodiscard]] std::vector<tuning::Choice> choices() const override { return choices_of(about()); }

  [[nodiscard]] tuning::Plan plan() const override {
    return {.conditions = {results_->options.flush_l2 ? tuning::Condition::flushed : tuning::Condition::warm},
            .most_stages = compiled_stages};
  }

  [[nodiscard]] std::string obstacle(const Candidate& candidate) const override { return why_not(candidate, about()); }

  [[nodiscard]] std::vector<Candidate> combinations(std::span<const tuning::Entry> /*singles*/) const override {
    std::vector<Candidate> all = likely_combinations(about(), results_->options.flush_l2);
    // One that the first compilation lacks is not worth another by itself.
    std::erase_if(all, [&](const Candidate& candidate) { return !build_for(candidate); });
    return all;
  }

  void prepare(std::span<const Candidate> stage) override {
    const bool first = results_->resources.empty();
    // The first compilation gave every single change a build, unless it was of the plain one alone.
    if (first ? about().builds.size() > 1
              : std::ranges::all_of(stage, [&](const auto& c) { return build_for(c).has_value(); }))
      return;
    std::vector<Candidate> wanted{stage.begin(), stage.end()};
    if (first) std::ranges::move(likely_combinations(about(), results_->options.flush_l2), std::back_inserter(wanted));
    try {
      program_->compile(transformed(wanted, [&](const Candidate& each) { return variant_of(each, about()); }));
    } catch (const CompileFailure& error) {
      if (first) throw;
      results_->compile_error = error.what();
    }
    if (!first) warm_up();
  }

  Outcome check(const Candidate& candidate) override {
    if (results_->resources.empty()) return check_baseline(candidate);
    const std::optional<Selection> selection = build_for(candidate);
    if (!selection) return {Fate::skipped, "it did not compile"};
    const Reply reply = program_->check(*selection);
    if (reply.fate != Fate::timed) return {reply.fate, reply.reason};
    results_->resources[candidate] = reply.resources;
    const std::string reason = disagreement(about(), results_->outputs, reply.differences);
    return {reason.empty() ? Fate::timed : Fate::differs, reason, reply.times};
  }

  Outcome time(const Candidate& candidate, tuning::Condition condition, int samples) override {
    const Reply reply = program_->time(build_for(candidate).value(), samples, condition == tuning::Condition::flushed);
    return {reply.fate, reply.reason, reply.times};
  }

  [[nodiscard]] double spent() const override { return program_->spent(); }

 private:
  [[nodiscard]] const Description& about() const { return program_->description(); }
  [[nodiscard]] std::optional<Selection> build_for(const Candidate& candidate) const {
    return selection_for(candidate, about());
  }

  Outcome check_baseline(const Candidate& baseline) {
    std::vector<Reply> runs;
    for (int i = 0; i < plain_checks; ++i) {
      const Reply& reply = runs.emplace_back(program_->check({}));
      if (reply.fate != Fate::timed) return {reply.fate, reply.reason};
    }
    results_->outputs = plan_checks(about(), results_->options.tolerance, runs);
    results_->resources[baseline] = runs.back().resources;
    plain_time_ = runs.back().times.front();
    warm_up();
    return {.times = {plain_time_}};
  }

  void warm_up() {
    const auto samples = static_cast<int>(warm_up_length / std::max(plain_time_, shortest_sample));
    if (samples == 0) return;
    if (const Reply reply = program_->time({}, samples, false); reply.fate != Fate::timed) {
      throw tuning::BaselineFailure{reply.reason};
    }
  }

  Program* program_;
  Results* results_;
  double plain_time_ = 0;
};

}  // namespace

Results search(Program& program, const SearchOptions& options) {
  Results results{.options = options};
  KernelSubject subject{program, results};
  try {
    results.ranking = tuning::search(subject);
  } catch (const tuning::BaselineFailure& failure) {
    throw std::runtime_error{std::string{"with the placement global, "} + failure.what() +
                             ". The others are compared with that one, so fix this first"};
  }
  results.program = program.description();
  return results;
}

}  // namespace cacheprobe::kernel
