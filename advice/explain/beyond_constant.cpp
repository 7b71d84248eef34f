#include <fmt/format.h>

#include "advice/explain/broadcast.hpp"
#include "advice/explain/questions.hpp"
#include "experiments/placement/beyond_constant.hpp"

namespace cacheprobe::advice {
namespace {

namespace beyond = experiments::beyond_constant;
constexpr beyond::Size full_bank = beyond::Size::one_bank;
constexpr beyond::Size outgrown = beyond::Size::two_banks;

std::string outgrown_advice(Evidence& evidence) {
  const Figure plain = evidence[beyond::lookups(outgrown, Placement::global)];
  const Figure annotated = evidence[beyond::lookups(outgrown, Placement::annotated)];
  const std::string size = size_text(size_of(outgrown, evidence.device()));
  if (compare(annotated, plain) > 0) {
    return fmt::format(
        "For a table that is too large for constant memory, use annotated_ptr, which is {} on a {} table.",
        speed_against(annotated, plain, "plain loads"), size);
  }
  return fmt::format(
      "Use plain global loads for a table that is too large for constant memory: on a {} table, annotated_ptr is {}.",
      size, compare(annotated, plain) == 0 ? "no faster" : speed(annotated, plain));
}

std::string plain_against_constant(Evidence& evidence) {
  const auto plain_speed = [&](const InOrder& rates) { return speed(evidence[rates.plain], evidence[rates.constant]); };
  return fmt::format(
      "How plain loads compare with constant memory depends on the index. In a {} table whose index is not known to be "
      "uniform, plain loads are {}. In a {} table with a uniform index, they are {} at random addresses. If that table "
      "is read in order, they are {} in short runs of consecutive words{}.",
      size_text(size_of(full_bank, evidence.device())),
      speed(evidence[beyond::lookups(full_bank, Placement::global)],
            evidence[beyond::lookups(full_bank, Placement::constant)]),
      size_text(large_table.table),
      speed(evidence[broadcast(large_table, Placement::global)],
            evidence[broadcast(large_table, Placement::constant_uniform)]),
      plain_speed(in_short_runs()),
      in_one_loop().known(evidence) ? ", and " + plain_speed(in_one_loop()) + " in a loop over the whole table" : "");
}

std::string gain_beside_stream(Evidence& evidence) {
  const Figure plain = evidence[beyond::lookups_beside_stream(outgrown, Placement::global)];
  const Figure annotated = evidence[beyond::lookups_beside_stream(outgrown, Placement::annotated)];
  const Figure window = evidence[beyond::lookups_beside_stream(outgrown, Placement::persisting)];
  const bool by_window = window.value > annotated.value;
  const Figure& best = by_window ? window : annotated;
  if (compare(best, plain) <= 0) {
    return fmt::format(
        "Marking the {} table as persisting gains no throughput, even while the kernel streams other data.",
        size_text(size_of(outgrown, evidence.device())));
  }
  return fmt::format("If the kernel also streams other data, make the table persist: {} is then {}.",
                     by_window ? "an access-policy window" : "annotated_ptr",
                     speed_against(best, plain, "plain loads"));
}

std::string gain_after_stream(Evidence& evidence) {
  const Figure plain = evidence[beyond::latency_after_stream(outgrown, Placement::global)];
  const Figure annotated = evidence[beyond::latency_after_stream(outgrown, Placement::annotated)];
  return fmt::format(
      "Persistence acts on L2, not L1. After other data has streamed through all of L2, persistence {} the table's "
      "first read.",
      compare(annotated, plain) < 0 ? "shortens" : "does not shorten");
}

AnswerTable beyond_constant_table(Evidence& evidence) {
  AnswerTable table{
      "In every row, a warp reads one address at a time. \"Alone\" and \"Beside stream\" are the whole GPU's "
      "lookups/ns, without and with other data streaming. \"First read\" is the cycles that a first read takes after a "
      "stream",
      {"Table", "Alone", "Beside stream", "First read"}};
  const auto add = [&](beyond::Size size, Placement placement, const char* what) {
    table.rows.push_back({size_text(size_of(size, evidence.device())) + what,
                          bare_cell(evidence, beyond::lookups(size, placement)),
                          bare_cell(evidence, beyond::lookups_beside_stream(size, placement)),
                          bare_cell(evidence, beyond::latency_after_stream(size, placement))});
  };
  const auto add_uniform = [&](const FigureKey& rate, const char* what) {
    table.rows.push_back({size_text(large_table.table) + what, bare_cell(evidence, rate), no_value, no_value});
  };
  add(outgrown, Placement::global, ", plain loads");
  add(outgrown, Placement::annotated, ", annotated_ptr");
  add(outgrown, Placement::persisting, ", access-policy window");
  add(full_bank, Placement::global, ", plain loads");
  add(full_bank, Placement::annotated, ", annotated_ptr");
  add(full_bank, Placement::constant, ", constant, index not known uniform");
  add_uniform(broadcast(large_table, Placement::constant_uniform), ", constant, uniform, at random");
  add_uniform(in_short_runs().constant, ", constant, uniform, short runs");
  add_uniform(in_short_runs().plain, ", plain loads, short runs");
  if (in_one_loop().known(evidence)) {
    add_uniform(in_one_loop().constant, ", constant, uniform, in a loop");
    add_uniform(in_one_loop().plain, ", plain loads, in a loop");
  }
  return table;
}

}  // namespace

const Question beyond_constant_question{
    .number = 2,
    .text =
        "My table has outgrown the 64 KiB of constant memory. Is global memory through cuda::annotated_ptr<T, "
        "persisting> as fast as constant?",
    .advice = {"whether to use annotated_ptr", outgrown_advice},
    .reasons = {{"what persisting gains beside a stream", gain_beside_stream},
                {"what it gains after one", gain_after_stream},
                {"how plain loads compare with constant memory", plain_against_constant}},
    .table = beyond_constant_table};

}  // namespace cacheprobe::advice
