// Runs the experiments in turn, and watches the GPU between them.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iterator>

#include "cacheprobe/errors.hpp"
#include "probes/conditions.hpp"
#include "probes/experiments.hpp"

namespace cacheprobe {
namespace probes {
namespace {

// A display takes a few hundredths of the GPU's time, and a process that computes takes about half.
constexpr double busy_share = 0.2;

constexpr int most_warm_up_looks = 60;
constexpr int most_attempts = 2;
constexpr int usual_repeats = 2;
constexpr int thorough_repeats = 7;

class Supervisor {
 public:
  Supervisor(Gpu& gpu, const ProbeOptions& options) : gpu_(&gpu), options_(&options) {
    run_.device = gpu.device();
    run_.software = gpu.software();
    run_.conditions = {.gpu_memory = gpu.memory(),
                       .seed = options.seed,
                       .repeats = options.thorough ? thorough_repeats : usual_repeats,
                       .serial = options.serial,
                       .shuffled = options.shuffle,
                       .thorough = options.thorough};
  }

  Run measure() && {
    const std::vector<const Experiment*> plan = plan_experiments(*options_);
    for (const Experiment* experiment : plan) {
      const auto start = std::chrono::steady_clock::now();
      ExperimentRecord record = conduct(*experiment);
      record.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
      run_.experiments.push_back(record);
      if (options_->on_progress) options_->on_progress(record, run_.experiments.size(), plan.size());
      if (gpu_lost_ || (options_->stop_requested && options_->stop_requested())) break;
    }
    health_.throttled = throttled_;
    sum_up(run_, health_);
    return std::move(run_);
  }

 private:
  void look() {
    health_ = gpu_->health();
    throttled_ = throttled_ || health_.throttled.value_or(false);
  }

  // An idle GPU takes a moment to raise its clock.
  void warm_up() {
    constexpr double settled = 0.003;
    for (int looks = 0; looks < most_warm_up_looks; ++looks) {
      const double before = health_.sm_clock_mhz;
      look();
      if (std::abs(health_.sm_clock_mhz - before) <= settled * before) return;
    }
  }

  ExperimentRecord conduct(const Experiment& experiment) {
    for (const std::string_view name : experiment.builds_on) {
      if (run_.find_experiment(name)->ending == Ending::disturbed) {
        return {std::string{experiment.name}, Ending::disturbed, "other work on the GPU spoilt what it builds on"};
      }
    }
    for (int attempts = 1;; ++attempts) {
      Lab lab{*gpu_, *options_, run_, std::string{experiment.name}};
      ExperimentRecord record = attempt(experiment, lab);
      const bool spoilt =
          record.ending == Ending::disturbed || (record.ending == Ending::done && !record.reason.empty());
      if (spoilt && attempts < most_attempts) continue;
      std::ranges::move(lab.kept(), std::back_inserter(run_.curves));
      return record;
    }
  }

  ExperimentRecord attempt(const Experiment& experiment, Lab& lab) {
    ExperimentRecord record{std::string{experiment.name}};
    try {
      if (health_.sm_clock_mhz == 0) warm_up();
      const Health before = health_;
      experiment.measure(lab);
      look();
      record.sm_clock_mhz = (before.sm_clock_mhz + health_.sm_clock_mhz) / 2;
      if (std::max(before.stolen_share, health_.stolen_share) > busy_share) {
        throw CutShort{Ending::disturbed, "another process was using the GPU"};
      }
      if (drifted(before.sm_clock_mhz, health_.sm_clock_mhz))
        record.reason = "the SM clock drifted while it was measured";
    } catch (const CutShort& cut) {
      record.ending = cut.ending;
      record.reason = cut.what();
    } catch (const std::exception& error) {
      gpu_lost_ = dynamic_cast<const NoGpuError*>(&error) != nullptr;
      record.ending = Ending::failed;
      record.reason = error.what();
    }
    return record;
  }

  Gpu* gpu_;
  const ProbeOptions* options_;
  Run run_;
  Health health_;
  bool throttled_ = false;
  bool gpu_lost_ = false;
};

}  // namespace
}  // namespace probes

Run probe(Gpu& gpu, const ProbeOptions& options) { return probes::Supervisor{gpu, options}.measure(); }

}  // namespace cacheprobe
