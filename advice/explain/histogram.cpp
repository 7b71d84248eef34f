#include <fmt/format.h>

#include "advice/explain/questions.hpp"
#include "experiments/paths/atomics.hpp"

namespace cacheprobe::advice {
namespace {

namespace atomics = experiments::atomics;

constexpr std::uint32_t usual_counters = 256;

// Those of the measured numbers of counters at which shared memory is clearly faster.
std::vector<std::string> shared_wins(Evidence& evidence, const atomics::Kind& shared, const atomics::Kind& global) {
  std::vector<std::string> sizes;
  for (const std::uint32_t counters : atomics::histogram_sizes) {
    if (compare(evidence[atomics::rate(shared, counters)], evidence[atomics::rate(global, counters)]) > 0)
      sizes.push_back(number_text(counters));
  }
  return sizes;
}

std::string choice(Evidence& evidence, const char* counts, const atomics::Kind& shared, const atomics::Kind& global) {
  const std::vector<std::string> wins = shared_wins(evidence, shared, global);
  const std::string at_usual_size =
      fmt::format("with {} counters, shared atomics are {}", usual_counters,
                  speed_against(evidence[atomics::rate(shared, usual_counters)],
                                evidence[atomics::rate(global, usual_counters)], "global atomics"));
  if (wins.empty()) return fmt::format("For {}, use global atomics: {}.", counts, at_usual_size);
  if (wins.size() == atomics::histogram_sizes.size())
    return fmt::format("For {}, give each block its own histogram in shared memory: {}.", counts, at_usual_size);
  return fmt::format(
      "For {}, it depends on the histogram's size: shared memory wins with {} counters, and not with the other sizes "
      "in the table.",
      counts, list_text(wins, "or"));
}

std::string for_integers(Evidence& evidence) {
  return choice(evidence, "integer counts", atomics::shared_int, atomics::global_int);
}

std::string for_floats(Evidence& evidence) {
  return choice(evidence, "float sums", atomics::shared_float, atomics::global_float);
}

std::string cost_of_merging(Evidence& evidence) {
  if (shared_wins(evidence, atomics::shared_int, atomics::global_int).empty()) return {};
  return "Each block must then add its copy to the result, with one global atomic per counter, so per-block histograms "
         "pay only if a block makes many more adds than there are counters.";
}

AnswerTable histogram_table(Evidence& evidence) {
  AnswerTable table{"The whole GPU's atomic adds per nanosecond, to counters chosen at random", {"Counters"}};
  for (const std::uint32_t counters : atomics::histogram_sizes) table.columns.push_back(number_text(counters));
  for (const auto& [what, kind] : {std::pair{"Integer, shared", atomics::shared_int},
                                   {"Integer, global", atomics::global_int},
                                   {"Float, shared", atomics::shared_float},
                                   {"Float, global", atomics::global_float}}) {
    std::vector<std::string>& row = table.rows.emplace_back(1, what);
    for (const std::uint32_t counters : atomics::histogram_sizes)
      row.push_back(bare_cell(evidence, atomics::rate(kind, counters)));
  }
  return table;
}

}  // namespace

const Question histogram_question{
    .number = 13,
    .text = "Should my histogram use shared or global atomics?",
    .advice = {"which is faster for integers", for_integers},
    .reasons = {{"what merging costs", cost_of_merging}, {"which is faster for floats", for_floats}},
    .table = histogram_table};

}  // namespace cacheprobe::advice
