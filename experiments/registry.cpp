#include "experiments/registry.hpp"

#include <array>

#include "cacheprobe/probes.hpp"

// One line for each experiment, by the name of its namespace.
#define CACHEPROBE_EXPERIMENTS(EACH) \
  EACH(constant)                     \
  EACH(l1)                           \
  EACH(read_only)                    \
  EACH(texture)                      \
  EACH(shared)                       \
  EACH(l2)                           \
  EACH(fills)                        \
  EACH(constant_fetch)               \
  EACH(carveouts)                    \
  EACH(persisting)                   \
  EACH(sharing)                      \
  EACH(bandwidth)                    \
  EACH(banks)                        \
  EACH(constant_banks)               \
  EACH(eviction_sets)                \
  EACH(ways)                         \
  EACH(replacement)                  \
  EACH(stores)                       \
  EACH(l2_map)                       \
  EACH(l2_all_sms)                   \
  EACH(l2_partitions)                \
  EACH(instruction_caches)           \
  EACH(tlb)                          \
  EACH(dram_access)                  \
  EACH(cluster_shared)               \
  EACH(async_copies)                 \
  EACH(atomics)                      \
  EACH(host_memory)                  \
  EACH(divergence)                   \
  EACH(first_touch)                  \
  EACH(streams)                      \
  EACH(persisting_routes)            \
  EACH(set_aside_cost)               \
  EACH(beyond_constant)              \
  EACH(coefficients)

#define CACHEPROBE_DECLARE(name)      \
  namespace name {                    \
  extern const Experiment experiment; \
  }
#define CACHEPROBE_ADDRESS(name) &name::experiment,  // NOLINT(bugprone-macro-parentheses): a namespace

namespace cacheprobe {
namespace experiments {

CACHEPROBE_EXPERIMENTS(CACHEPROBE_DECLARE)

std::span<const Experiment* const> registry() {
  static constexpr std::array all{CACHEPROBE_EXPERIMENTS(CACHEPROBE_ADDRESS)};
  return all;
}

}  // namespace experiments

std::vector<ExperimentSummary> list_experiments() {
  std::vector<ExperimentSummary> summaries;
  for (const experiments::Experiment* experiment : experiments::registry()) {
    summaries.push_back({std::string{experiment->name}, std::string{experiment->summary}});
  }
  return summaries;
}

}  // namespace cacheprobe
