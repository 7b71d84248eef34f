#include "experiments/registry.hpp"

#include <algorithm>
#include <array>
#include <random>

// One line for each experiment, by the name of its namespace, with the topic that the report shows it under.
#define CACHEPROBE_EXPERIMENTS(EACH)  \
  EACH(constant, sizes)               \
  EACH(l1, sizes)                     \
  EACH(read_only, sizes)              \
  EACH(texture, sizes)                \
  EACH(shared, sizes)                 \
  EACH(l2, sizes)                     \
  EACH(fills, sizes)                  \
  EACH(constant_fetch, sizes)         \
  EACH(carveouts, sizes)              \
  EACH(persisting, placement)         \
  EACH(sharing, structure)            \
  EACH(bandwidth, throughput)         \
  EACH(banks, structure)              \
  EACH(gpcs, structure)               \
  EACH(constant_banks, sizes)         \
  EACH(eviction_sets, structure)      \
  EACH(ways, structure)               \
  EACH(constant_ways, structure)      \
  EACH(replacement, structure)        \
  EACH(stores, structure)             \
  EACH(l2_map, structure)             \
  EACH(l2_all_sms, sizes)             \
  EACH(l2_partitions, structure)      \
  EACH(l2_slices, structure)          \
  EACH(l2_sets, structure)            \
  EACH(instruction_caches, structure) \
  EACH(tlb, sizes)                    \
  EACH(dram_access, throughput)       \
  EACH(gather, throughput)            \
  EACH(cluster_shared, paths)         \
  EACH(async_copies, paths)           \
  EACH(atomics, paths)                \
  EACH(host_memory, paths)            \
  EACH(divergence, throughput)        \
  EACH(first_touch, placement)        \
  EACH(streams, placement)            \
  EACH(mixed_stream, placement)       \
  EACH(persisting_routes, placement)  \
  EACH(set_aside_cost, placement)     \
  EACH(beyond_constant, placement)    \
  EACH(coefficients, placement)

#define CACHEPROBE_DECLARE(name, topic) \
  namespace name {                      \
  extern const Experiment experiment;   \
  }
// NOLINTBEGIN(bugprone-macro-parentheses): a namespace and a variable
#define CACHEPROBE_ADDRESS(name, topic) &name::experiment,
#define CACHEPROBE_FILE_UNDER(name, topic) topic.experiments.push_back(&name::experiment);
// NOLINTEND(bugprone-macro-parentheses)

#include "analysis/transformed.hpp"
#include "cacheprobe/errors.hpp"
#include "wording/phrases.hpp"
#include "wording/suggestion.hpp"

namespace cacheprobe {
namespace experiments {
namespace {

const Experiment* experiment_named(std::string name) {
  name = lower_case(name);
  std::ranges::replace(name, '-', '_');
  std::vector<std::string> names;
  for (const Experiment* experiment : registry()) {
    if (experiment->name == name) return experiment;
    names.emplace_back(experiment->name);
  }
  throw InputError{"there is no experiment '" + name + "'" + suggestion(name, names) + "choose from " +
                   list_text(names, "or")};
}

void add_after_its_needs(const Experiment* experiment, std::vector<const Experiment*>& selected) {
  if (std::ranges::count(selected, experiment) > 0) return;
  for (const Experiment* need : experiment->needs) add_after_its_needs(need, selected);
  selected.push_back(experiment);
}

}  // namespace

CACHEPROBE_EXPERIMENTS(CACHEPROBE_DECLARE)

std::span<const Experiment* const> registry() {
  static constexpr std::array all{CACHEPROBE_EXPERIMENTS(CACHEPROBE_ADDRESS)};
  return all;
}

std::vector<Topic> topics() {
  Topic sizes{"sizes", "Sizes and latencies", "How much each level holds, and how long a load from it takes."};
  Topic throughput{"throughput", "Throughput", "How fast the whole GPU moves data on each path."};
  Topic placement{"placement", "Placing your data",
                  "What constant memory, cache hints and persisting L2 gain and cost."};
  Topic structure{"structure", "Structure", "How the caches are built, and which of them are shared."};
  Topic paths{"paths", "Copies, clusters, atomics and host memory",
              "The latency and rate of the paths beside ordinary loads."};
  CACHEPROBE_EXPERIMENTS(CACHEPROBE_FILE_UNDER)
  return {sizes, throughput, placement, structure, paths};
}

std::vector<const Experiment*> select_experiments(const ProbeOptions& options) {
  const std::vector<const Experiment*> named = transformed(options.only, experiment_named);
  std::vector<const Experiment*> wanted;
  for (const Experiment* experiment : registry()) {
    if (named.empty() || std::ranges::count(named, experiment) > 0) wanted.push_back(experiment);
  }
  if (options.shuffle) std::ranges::shuffle(wanted, std::mt19937{options.seed});
  std::vector<const Experiment*> selected;
  for (const Experiment* experiment : wanted) add_after_its_needs(experiment, selected);
  return selected;
}

}  // namespace experiments

std::vector<ExperimentSummary> list_experiments() {
  return transformed(experiments::registry(), [](const experiments::Experiment* experiment) {
    return ExperimentSummary{std::string{experiment->name}, std::string{experiment->summary}};
  });
}

void check_options(const ProbeOptions& options) { experiments::select_experiments(options); }

}  // namespace cacheprobe
