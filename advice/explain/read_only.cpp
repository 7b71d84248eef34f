#include <fmt/format.h>

#include <algorithm>

#include "advice/explain/questions.hpp"
#include "experiments/sizes/l1.hpp"
#include "experiments/sizes/read_only.hpp"
#include "experiments/structure/sharing.hpp"
#include "experiments/throughput/divergence.hpp"

namespace cacheprobe::advice {
namespace {

using experiments::divergence::lookups_at_reuse;
using experiments::divergence::reuses;

std::string read_only_advice(Evidence& evidence) {
  std::vector<std::string> wins;
  std::vector<std::string> losses;
  double best_gain = 1;
  for (const std::uint32_t reuse : reuses) {
    const Figure read_only = evidence[lookups_at_reuse(reuse, Placement::read_only)];
    const Figure plain = evidence[lookups_at_reuse(reuse, Placement::global)];
    const std::weak_ordering order = compare(read_only, plain);
    if (order == 0) continue;
    (order > 0 ? wins : losses).push_back(std::to_string(reuse));
    best_gain = std::max(best_gain, read_only.value / plain.value);
  }
  const auto times = [](const std::vector<std::string>& counts) {
    return counts == std::vector<std::string>{"1"} ? "once" : list_text(counts, "or") + " times";
  };
  const std::string loss = losses.empty() ? "" : ", and it is slower on data read " + times(losses);
  if (wins.empty())
    return fmt::format("Keep your plain loads: __ldg is never faster on this GPU{}.",
                       loss.empty() ? ", however often the data is read" : loss);
  return fmt::format("Use __ldg for read-only data that is read {}: it is up to {} as fast as a plain load{}.",
                     times(wins), times_text(best_gain), loss);
}

std::string read_only_storage(Evidence& evidence) {
  const auto& read_only = experiments::read_only::cache;
  if (evidence[experiments::sharing::same_storage(experiments::l1::cache, read_only)].value > 0) {
    return "Plain loads and __ldg share one cache here, so the read-only path adds no room.";
  }
  return fmt::format("Plain loads and __ldg have separate caches here, so the read-only path adds {} of room.",
                     with_unit(evidence[read_only.capacity()]));
}

std::string read_only_background(Evidence& /*evidence*/) {
  return "The reputation of __ldg for speed comes from GPUs older than Volta, where plain loads often skip L1 and "
         "__ldg does not. const __restrict__ was not timed by itself. It lets the compiler use the same load as __ldg, "
         "but it also rules out aliasing, so the compiler can reorder loads and keep values in registers. That can pay "
         "on any GPU, so keep const __restrict__ wherever the data really is read-only and unaliased.";
}

AnswerTable read_only_table(Evidence& evidence) {
  AnswerTable table{"The whole GPU's rate of coalesced reads, and one thread's latency",
                    {"Data", "Plain load", "__ldg"}};
  for (const std::uint32_t reuse : reuses) {
    table.rows.push_back({reuse == 1 ? "Read once" : fmt::format("Read {} times", reuse),
                          cell(evidence, lookups_at_reuse(reuse, Placement::global)),
                          cell(evidence, lookups_at_reuse(reuse, Placement::read_only))});
  }
  table.rows.push_back({"Latency of a hit", cell(evidence, experiments::l1::cache.latency()),
                        cell(evidence, experiments::read_only::cache.latency())});
  return table;
}

}  // namespace

const Question read_only_question{.number = 6,
                                  .text = "When does __ldg or const __restrict__ beat a plain load?",
                                  .advice = {"whether __ldg is faster", read_only_advice},
                                  .reasons = {{"whether it has a cache of its own", read_only_storage},
                                              {"what const __restrict__ adds", read_only_background}},
                                  .table = read_only_table};

}  // namespace cacheprobe::advice
