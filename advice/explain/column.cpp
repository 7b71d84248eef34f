#include <fmt/format.h>

#include "advice/explain/questions.hpp"
#include "experiments/throughput/divergence.hpp"

namespace cacheprobe::advice {
namespace {

using experiments::divergence::distinct_counts;

constexpr FigureKey down_column(Placement placement, std::uint32_t distinct = warp_lanes) {
  return experiments::divergence::lookups(experiments::divergence::column, placement, distinct);
}

std::string column_advice(Evidence& evidence) {
  const Figure texture = evidence[down_column(Placement::texture_2d)];
  const Figure constant = evidence[down_column(Placement::constant)];
  const Figure plain = evidence[down_column(Placement::global)];
  const auto padded = evidence.find(down_column(Placement::shared_padded));
  const auto against_both = [&](const Figure& rate) {
    return speed_against(rate, texture, "a 2D texture") + " and " + speed_against(rate, constant, "constant memory");
  };
  const auto beats = [&](const Figure& rate) { return compare(rate, texture) > 0 && compare(rate, constant) > 0; };
  if (padded && beats(*padded) && compare(*padded, plain) > 0) {
    return fmt::format(
        "If the matrix fits in shared memory and is reused, copy it there and pad each row by one element: down a "
        "column, that is {}.",
        against_both(*padded));
  }
  if (compare(plain, texture) >= 0 && compare(plain, constant) >= 0) {
    return fmt::format("Use neither: down a column, plain loads from global memory are {}.", against_both(plain));
  }
  if (compare(constant, texture) >= 0) {
    return fmt::format("Of the two, use constant memory: down a column, it is {}.",
                       speed_against(constant, texture, "a 2D texture"));
  }
  return fmt::format("Of the two, use a 2D texture over a CUDA array: down a column, it is {}.",
                     speed_against(texture, constant, "constant memory"));
}

std::string cost_of_addresses(Evidence& evidence) {
  const auto slows = [&](Placement placement) {
    return compare(evidence[down_column(placement)], evidence[down_column(placement, 1)]) < 0;
  };
  return fmt::format("{}, and a 2D texture {} as a warp reads more rows.",
                     slows(Placement::constant) ? "Constant memory serves a warp's distinct addresses one after another"
                                                : "Constant memory keeps its rate",
                     slows(Placement::texture_2d) ? "slows down" : "keeps its rate");
}

std::string bank_conflicts(Evidence& evidence) {
  if (compare(evidence[down_column(Placement::shared)], evidence[down_column(Placement::shared, 1)]) >= 0) {
    return "Shared memory keeps its rate even without padding.";
  }
  return std::string{"Unpadded shared memory is slow because a whole column lies in one bank, a 32-way bank conflict"} +
         (evidence.find(down_column(Placement::shared_padded))
              ? "."
              : ". Padding each row by one element removes the conflict; this run did not time that, so try it before "
                "you settle on a texture or constant memory.");
}

std::string crossover(Evidence& evidence) {
  std::uint32_t from = 0;
  for (const std::uint32_t distinct : distinct_counts) {
    const bool ahead = compare(evidence[down_column(Placement::texture_2d, distinct)],
                               evidence[down_column(Placement::global, distinct)]) > 0;
    from = !ahead ? 0 : from == 0 ? distinct : from;
  }
  if (from == 0) return "The 2D texture does not overtake plain loads.";
  if (from == 1) return "The 2D texture beats plain loads even at one address per warp.";
  return fmt::format("The 2D texture beats plain loads only when a warp reads {} or more distinct addresses.", from);
}

AnswerTable column_table(Evidence& evidence) {
  AnswerTable table{fmt::format("The whole GPU's lookups/ns down a column of a {} matrix with rows of 128 bytes",
                                size_text(experiments::divergence::column.table)),
                    {"Addresses per warp"}};
  for (const std::uint32_t distinct : distinct_counts) table.columns.push_back(std::to_string(distinct));
  const auto add = [&](const char* what, Placement placement) {
    std::vector<std::string>& row = table.rows.emplace_back(1, what);
    for (const std::uint32_t distinct : distinct_counts)
      row.push_back(bare_cell(evidence, down_column(placement, distinct)));
  };
  add("Constant", Placement::constant);
  add("2D texture", Placement::texture_2d);
  add("Linear texture", Placement::texture);
  add("Plain loads", Placement::global);
  add("Shared, unpadded", Placement::shared);
  add("Shared, padded", Placement::shared_padded);
  return table;
}

}  // namespace

const Question column_question{
    .number = 10,
    .text = "Constant or texture, when a warp reads down a column of a 2D matrix and few threads share an address?",
    .advice = {"which is faster", column_advice},
    .reasons = {{"what more addresses cost", cost_of_addresses},
                {"how shared memory does", bank_conflicts},
                {"where a texture overtakes plain loads", crossover}},
    .table = column_table};

}  // namespace cacheprobe::advice
