#include <fmt/format.h>

#include "advice/explain/broadcast.hpp"
#include "advice/explain/questions.hpp"
#include "experiments/placement/first_touch.hpp"
#include "experiments/sizes/constant.hpp"
#include "experiments/sizes/l1.hpp"
#include "experiments/sizes/shared.hpp"

namespace cacheprobe::advice {
namespace {

namespace constant = experiments::constant;
namespace first_touch = experiments::first_touch;

std::string single_read_advice(Evidence& evidence) {
  const Figure from_constant = evidence[first_touch::after_launch(Path::constant)];
  const Figure plain = evidence[first_touch::after_launch(Path::l1)];
  return fmt::format(
      "{} for a value that each warp reads once: a kernel's first read takes {} from constant memory and {} from "
      "global memory.",
      compare(from_constant, plain) < 0 ? "Use constant memory" : "Use a plain load", with_unit(from_constant),
      amount(plain));
}

std::string why_one_read(Evidence& evidence) {
  const bool cached = source_of(evidence, evidence[first_touch::after_launch(Path::constant)],
                                evidence[first_touch::warm(Path::constant)]) == Source::sm;
  return fmt::format(
      "When all threads of a warp read the same address, a plain load is also one access, broadcast to all {} threads, "
      "so constant memory saves no traffic. {}",
      warp_lanes,
      cached ? "But its cache stays warm from one launch to the next."
             : "The constant cache also starts each launch cold.");
}

std::string break_even(Evidence& evidence) {
  const Figure plain = evidence[experiments::l1::cache.latency()];
  if (compare(evidence[constant::l1.latency()], plain) >= 0)
    return "Rereading does not put constant memory ahead, since its hits are no quicker than L1's.";
  const bool only_small = compare(evidence[constant::l15.latency()], plain) >= 0;
  return fmt::format(
      "For a value that is reread, constant memory has a lower total latency than plain loads after {} reads{} the "
      "constants in use fit in {}.",
      amount(evidence[first_touch::constant_beats_global]), only_small ? ", but only while" : " if",
      with_unit(evidence.or_bound(constant::l1.capacity())));
}

std::string against_shared(Evidence& evidence) {
  const Figure indexed = evidence[broadcast(small_table, Placement::constant)];
  const Figure uniform = evidence[broadcast(small_table, Placement::constant_uniform)];
  const bool uniform_wins = uniform.value > indexed.value;
  constexpr const char* uniform_index = "uniform";
  constexpr const char* other_index = "not known to be uniform";
  return fmt::format(
      "At one random address per warp in a {} table, constant memory is {} if the index is {}. Constant memory does no "
      "better if the index is {}. For coefficients read in order, see question {}.",
      size_text(small_table.table),
      speed_against(uniform_wins ? uniform : indexed, evidence[broadcast(small_table, Placement::shared)],
                    "shared memory"),
      uniform_wins ? uniform_index : other_index, uniform_wins ? other_index : uniform_index,
      constant_choice_question.number);
}

AnswerTable uniform_read_table(Evidence& evidence) {
  const auto first_level = evidence.find(constant::l1.capacity());
  const std::string limit = first_level ? with_unit(*first_level) : "the first level";
  const std::string plain_hit = bare_cell(evidence, experiments::l1::cache.latency());
  const std::string shared_hit = bare_cell(evidence, experiments::shared::memory.latency());
  const std::string lookups = "Lookups/ns in " + size_text(small_table.table);
  const auto rate = [&](Placement placement) { return bare_cell(evidence, broadcast(small_table, placement)); };
  return {"Reads of one address per warp",
          {"What", "Constant", "Plain load", "Shared"},
          {{"Cycles, a kernel's first read", bare_cell(evidence, first_touch::after_launch(Path::constant)),
            bare_cell(evidence, first_touch::after_launch(Path::l1)), no_value},
           {"Cycles, rereading within " + limit, bare_cell(evidence, constant::l1.latency()), plain_hit, shared_hit},
           {"Cycles, rereading past " + limit, bare_cell(evidence, constant::l15.latency()), plain_hit, shared_hit},
           {lookups + ", index not known uniform", rate(Placement::constant), rate(Placement::global),
            rate(Placement::shared)},
           {lookups + ", uniform index", rate(Placement::constant_uniform), no_value, no_value}}};
}

}  // namespace

const Question uniform_read_question{.number = 7,
                                     .text =
                                         "A whole warp reads one row pointer, once. Why is constant memory no faster "
                                         "than a plain load? Is it as fast as shared memory?",
                                     .advice = {"which is faster for one read", single_read_advice},
                                     .reasons = {{"why", why_one_read},
                                                 {"when constant memory breaks even", break_even},
                                                 {"how it compares with shared memory", against_shared}},
                                     .table = uniform_read_table};

}  // namespace cacheprobe::advice
