// Takes random GPU models through the probes and the analysis, and scores the tables against the truth.
// Usage: accuracy COUNT FIRST_SEED [misses]

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <span>
#include <thread>

#include "cacheprobe/analysis.hpp"
#include "tests/support/accuracy_score.hpp"
#include "tests/support/gpu_shapes.hpp"
#include "tests/support/ground_truth.hpp"
#include "tests/support/scored_run.hpp"

namespace cacheprobe::sim {
namespace {

Score score_models(std::uint32_t count, std::uint32_t first_seed) {
  Score score;
  std::mutex scoring;
  std::atomic<std::uint32_t> taken = 0;
  const auto work = [&] {
    for (std::uint32_t index = taken++; index < count; index = taken++) {
      const GpuModel model = random_shape(first_seed + index);
      const Table table = analyse(scored_run(model));
      const auto truth = ground_truth(model);
      const std::scoped_lock lock(scoring);
      score.add(table, truth);
    }
  };
  std::vector<std::jthread> workers(std::max(1U, std::thread::hardware_concurrency()));
  for (std::jthread& worker : workers) worker = std::jthread(work);
  workers.clear();
  return score;
}

void print_failures(const Goal& goal) {
  std::vector<std::string> failures = goal.tally.failures;
  std::ranges::sort(failures);
  for (const std::string& failure : failures) fmt::print("{}: {}\n", goal.text, failure);
}

int run(std::uint32_t count, std::uint32_t first_seed, bool list_misses) {
  const Score score = score_models(count, first_seed);
  for (const Goal* goal : score.goals()) {
    if (list_misses || !goal->met()) print_failures(*goal);
  }
  fmt::print("{} random GPU models, from seed {}\n", count, first_seed);
  for (const Goal* goal : score.goals()) {
    fmt::print("{:<30}{:>6} of {:<6}{:>7.2f}%   goal {:>3.0f}%   {}\n", goal->text, goal->tally.passed,
               goal->tally.total(), 100 * goal->tally.share(), 100 * goal->share, goal->met() ? "met" : "MISSED");
  }
  return std::ranges::all_of(score.goals(), &Goal::met) ? 0 : 1;
}

}  // namespace
}  // namespace cacheprobe::sim

int main(int argc, char** argv) {
  const std::span arguments(argv, static_cast<std::size_t>(argc));
  if (arguments.size() < 3) {
    fmt::print(stderr, "Usage: accuracy COUNT FIRST_SEED [misses]\n");
    return 2;
  }
  const auto number = [&](std::size_t index) { return static_cast<std::uint32_t>(std::stoul(arguments[index])); };
  return cacheprobe::sim::run(number(1), number(2), arguments.size() > 3);
}
